#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "support/files.hpp"

namespace redscope::pmpi {

/// A new file whose bytes outlive the process as soon as they are written. Failures throw.
class LogFile {
 public:
  explicit LogFile(const std::string& path);
  ~LogFile();
  LogFile(const LogFile&) = delete;
  LogFile& operator=(const LogFile&) = delete;

  /// With a system call.
  void append(std::span<const std::byte> bytes);

  /// Writes a word and then the bytes. If the file is mapped, that seldom takes a system call, and
  /// zeros may follow them.
  void append(std::uint64_t word, std::span<const std::byte> bytes);

  [[nodiscard]] bool is_mapped() const { return can_map_; }

  /// What is appended next overwrites the file from its start.
  void rewind() { length_ = 0; }

 private:
  void write_at(std::size_t place, std::span<const std::byte> bytes) const;
  void map_at_least(std::size_t bytes);

  const Descriptor file_;
  const bool can_map_;
  std::size_t length_ = 0;
  std::span<std::byte> mapping_;
  std::vector<std::byte> unmapped_;
};

}  // namespace redscope::pmpi
