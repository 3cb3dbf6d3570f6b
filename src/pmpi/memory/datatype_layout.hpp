#pragma once

#include <mpi.h>

#include <cstddef>
#include <cstdlib>
#include <memory>

namespace redscope::pmpi {

/// Where a datatype puts its elements. Ranks may differ in that, so elements travel packed.
class DatatypeLayout {
 public:
  /// The bytes that some elements span, counted from the address of their buffer.
  struct ByteRange {
    std::ptrdiff_t start;
    std::size_t bytes;
  };

  /// Zeroed memory for elements as the type lays them out, aligned for any type.
  struct Scratch {
    std::unique_ptr<std::byte, decltype(&std::free)> memory;
    std::byte* buffer;  ///< the address to give MPI, which may lie outside `memory`
  };

  explicit DatatypeLayout(MPI_Datatype type);

  /// Of a predefined type that is known to have no gaps. It asks the library nothing.
  DatatypeLayout(MPI_Datatype type, std::size_t bytes)
      : type_(type),
        size_(static_cast<MPI_Count>(bytes)),
        extent_(size_),
        true_extent_(size_),
        is_packed_(true) {}

  [[nodiscard]] std::size_t packed_bytes() const { return static_cast<std::size_t>(size_); }

  /// Whether the program's elements are packed already.
  [[nodiscard]] bool is_packed() const { return is_packed_; }

  /// The count must be positive.
  [[nodiscard]] ByteRange byte_range(std::size_t count) const;
  [[nodiscard]] Scratch scratch(std::size_t count) const;

  void pack(const std::byte* buffer, std::size_t count, std::byte* packed) const;
  void unpack(const std::byte* packed, std::size_t count, std::byte* buffer) const;

 private:
  template <class Copy>
  void in_pieces(std::size_t count, Copy copy) const;

  MPI_Datatype type_;
  MPI_Count size_ = 0;
  MPI_Count lower_bound_ = 0;
  MPI_Count extent_ = 0;
  MPI_Count true_lower_bound_ = 0;
  MPI_Count true_extent_ = 0;
  bool is_packed_;
};

/// Pointer arithmetic that may start from MPI_BOTTOM, or leave an array.
template <class Byte>
Byte* displaced(Byte* address, std::ptrdiff_t bytes) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return reinterpret_cast<Byte*>(reinterpret_cast<std::intptr_t>(address) + bytes);
}

}  // namespace redscope::pmpi
