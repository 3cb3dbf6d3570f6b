#include "analysis/observation/process_record.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <locale>
#include <optional>

namespace redscope {
namespace {

/// A file holds the numbers, and then the program's path. The zero byte shows that it is whole.
std::optional<ProcessRecord> read_process_record(const std::filesystem::path& path) {
  std::ifstream file(path);
  file.imbue(std::locale::classic());
  ProcessRecord record;
  file >> record.clock_reads >> record.threads >> record.has_own_rounding >>
      record.has_called_mpi >> record.is_traced;
  std::getline(file.ignore(), record.program, '\0');
  return file.good() ? std::optional(record) : std::nullopt;
}

}  // namespace

bool write_process_record(const std::string& folder, const ProcessRecord& record) {
  std::error_code ignored;
  std::filesystem::create_directories(folder, ignored);
  std::string path = folder + "/process-XXXXXX";  // ids repeat, from node to node
  const int file = mkstemp(path.data());
  if (file < 0) return false;
  const std::string text = fmt::format(
      "{} {} {:d} {:d} {:d} {}{}", record.clock_reads, record.threads, record.has_own_rounding,
      record.has_called_mpi, record.is_traced, record.program, '\0');
  const bool is_written = write(file, text.data(), text.size()) == std::ssize(text);
  return close(file) == 0 && is_written;
}

std::vector<ProcessRecord> read_process_records(const std::string& folder) {
  std::vector<ProcessRecord> records;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(folder, ignored)) {
    if (const auto record = read_process_record(entry.path())) records.push_back(*record);
  }
  std::sort(records.begin(), records.end());
  return records;
}

}  // namespace redscope
