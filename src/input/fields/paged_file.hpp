#pragma once

#include <optional>
#include <span>

#include "src/input/byte_source.hpp"
#include "src/input/fields/stored_array.hpp"
#include "support/files.hpp"

namespace redscope {

/// Reads from anywhere in a file. Short reads that lie close together share a system call. What
/// comes through a pipe or gzip is held in memory.
class PagedFile {
 public:
  explicit PagedFile(ByteSource& bytes);

  [[nodiscard]] std::uint64_t size() const { return size_; }

  /// A UserError has only the cause.
  void read(std::uint64_t at, std::span<char> bytes);

 private:
  void read_directly(std::uint64_t at, std::span<char> bytes) const;

  std::optional<Descriptor> file_;
  std::uint64_t size_ = 0;
  std::string page_;
  std::uint64_t page_start_ = 0;
};

/// Sets `load` for an array whose elements follow each other. `read` counts bytes from the first.
void load_densely(StoredArray& array, std::function<void(std::uint64_t, std::span<char>)> read);

}  // namespace redscope
