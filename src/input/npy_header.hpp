#pragma once

#include <cstddef>
#include <string>

#include "src/input/byte_source.hpp"
#include "src/input/fields/stored_array.hpp"

namespace redscope {

/// All that a .npy file says of its array. The elements follow it, with no gaps.
struct NpyHeader {
  StoredType type;
  std::string dtype;  ///< for messages: as the file spells it, or "structured"
  bool fortran_order;
  Shape64 shape;
  std::size_t size;  ///< in bytes

  /// A double, since a damaged shape may pass 2^64.
  [[nodiscard]] double elements() const;

  /// Throws a UserError unless a file of this size holds the array and nothing more.
  void require_file_size(std::uint64_t file_size, const ByteSource& bytes) const;
};

/// Consumes the header of a .npy file.
NpyHeader read_npy_header(ByteSource& bytes);

}  // namespace redscope
