#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "support/files.hpp"

namespace redscope::pmpi {

/// A new file of entries, each of which outlives the process once it is appended. After a sudden
/// end, zeros may follow the last whole entry. Failures throw.
class LogFile {
 public:
  explicit LogFile(const std::string& path);
  ~LogFile();
  LogFile(const LogFile&) = delete;
  LogFile& operator=(const LogFile&) = delete;

  /// Their first 64-bit word must not be zero.
  void append(std::string_view entries);

 private:
  void write_all(std::string_view bytes) const;
  void map_room_for(std::size_t bytes);
  void unmap();

  const Descriptor file_;
  const bool can_map_;
  std::size_t length_ = 0;
  char* mapping_ = nullptr;
  std::size_t mapped_from_ = 0;
  std::size_t mapped_to_ = 0;
};

}  // namespace redscope::pmpi
