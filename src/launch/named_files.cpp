#include "src/launch/named_files.hpp"

#include <unistd.h>

#include <algorithm>
#include <filesystem>

namespace redscope {
namespace {

std::vector<std::string> parts_of(const std::string& text, const char* separators) {
  std::vector<std::string> parts;
  for (std::size_t start = 0, end = 0; start <= text.size(); start = end + 1) {
    end = std::min(text.find_first_of(separators, start), text.size());
    parts.push_back(text.substr(start, end - start));
  }
  return parts;
}

bool is_program(const std::string& path) {
  std::error_code ignored;
  return std::filesystem::is_regular_file(path, ignored) && access(path.c_str(), X_OK) == 0;
}

}  // namespace

std::optional<std::string> find_program(const std::string& name) {
  if (name.find('/') != std::string::npos)
    return is_program(name) ? std::optional(name) : std::nullopt;
  const char* const path = std::getenv("PATH");
  for (const std::string& folder : parts_of(path == nullptr ? "/bin:/usr/bin" : path, ":")) {
    std::string candidate = std::filesystem::path(folder) / name;
    if (is_program(candidate)) return candidate;
  }
  return std::nullopt;
}

std::vector<std::string> paths_named_in(const std::vector<std::string>& command) {
  std::vector<std::string> paths;
  for (const std::string& word : command) {
    std::vector<std::string> names = parts_of(word, " \t\n=,:;<>|&()'\"");
    for (const std::string& quoted : parts_of(word, "='\"")) names.push_back(quoted);
    names.push_back(word);
    for (const std::string& name : names) {
      if (access(name.c_str(), F_OK) == 0) paths.push_back(name);
      if (const auto program = find_program(name)) paths.push_back(*program);
    }
  }
  std::ranges::sort(paths);
  paths.erase(std::unique(paths.begin(), paths.end()), paths.end());
  return paths;
}

}  // namespace redscope
