#pragma once

#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>
#include <vector>

#include "src/input/read_numbers.hpp"
#include "support/user_error.hpp"

namespace redscope {

using Values = std::vector<double>;

/// A file that lasts as long as the object.
struct ScratchFile {
  explicit ScratchFile(std::string_view bytes) { std::ofstream(path, std::ios::binary) << bytes; }
  ScratchFile(const ScratchFile&) = delete;
  ScratchFile& operator=(const ScratchFile&) = delete;
  ~ScratchFile() { unlink(path.c_str()); }

  std::string path =
      std::filesystem::temp_directory_path() / ("redscope-input-" + std::to_string(getpid()));
};

inline Numbers read_bytes(std::string_view bytes, const ReadOptions& options = {}) {
  return read_numbers(ScratchFile(bytes).path, options);
}

/// The message, or nothing if the bytes are accepted.
inline std::string refusal(std::string_view bytes, const ReadOptions& options = {}) {
  try {
    read_bytes(bytes, options);
  } catch (const UserError& error) {
    return error.what();
  }
  return "";
}

/// Options from flags such as {"--column", "energy"}.
inline ReadOptions flags(const std::vector<std::string>& words) {
  ReadOptions options;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::string& flag = words[i];
    if (flag == "--all-columns") options.all_columns = true;
    if (flag == "--dot") options.wanted = 2;
    if (flag == "--column") options.columns.push_back(words[++i]);
    if (flag == "--delimiter") options.delimiter = words[++i];
    if (flag == "--decimal") options.decimal = words[++i];
    if (flag == "--comments") options.comments = words[++i];
    if (flag == "--raw") options.raw.type = words[++i];
    if (flag == "--byte-order") options.raw.byte_order = words[++i];
    if (flag == "--skip-bytes") options.raw.skip_bytes = std::stoul(words[++i]);
    if (flag == "--skip-lines") options.skip_lines = std::stoul(words[++i]);
  }
  return options;
}

}  // namespace redscope
