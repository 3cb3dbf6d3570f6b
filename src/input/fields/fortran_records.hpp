#pragma once

#include <optional>

#include "src/input/fields/paged_file.hpp"

namespace redscope {

/// Stretches of a file that are read as if they followed each other.
class Stretches {
 public:
  void add(std::uint64_t start, std::uint64_t size);
  [[nodiscard]] std::uint64_t size() const { return size_; }
  void read(PagedFile& file, std::uint64_t at, std::span<char> bytes) const;

 private:
  struct Stretch {
    std::uint64_t before;  ///< the bytes of the earlier ones
    std::uint64_t start;   ///< in the file
  };

  std::vector<Stretch> stretches_;
  std::uint64_t size_ = 0;
};

/// A sequential unformatted file. Each record has its length before and after it, in 4 or 8 bytes.
/// A long record is split into parts, whose lengths are negative where it goes on.
struct FortranRecords {
  bool is_big_endian = false;
  Stretches data;                      ///< of all records, without the lengths
  std::vector<std::uint64_t> lengths;  ///< in bytes
};

/// Nothing unless the file starts with a whole record. If it does not end with one, a UserError
/// has the cause.
std::optional<FortranRecords> find_fortran_records(PagedFile& file);

}  // namespace redscope
