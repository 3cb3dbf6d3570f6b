// The residuals of the arrays that gfortran's library packs, reads and writes.

#include "src/compiler/runtime/memory.hpp"

namespace redscope::compiled {
namespace {

constexpr std::size_t kMostDimensions = 15;

/// gfortran's since version 8.
struct Descriptor {
  struct Dimension {
    std::size_t stride;  ///< in elements
    std::ptrdiff_t first;
    std::ptrdiff_t last;
  };

  Address elements;
  std::size_t offset;
  std::size_t element_bytes;
  int version;
  std::uint8_t rank;
  std::uint8_t type;
  std::int16_t attribute;
  std::ptrdiff_t span;
  std::array<Dimension, kMostDimensions> dimensions;  ///< only `rank` of them exist
};

/// Calls `visit(first, count, stride)` for each line of elements, in the array's order.
template <class Visit>
void for_each_line(const Descriptor& array, std::size_t rank, Address first, const Visit& visit) {
  if (rank == 0) return visit(first, 1, 0);
  const Descriptor::Dimension& dimension = array.dimensions[rank - 1];
  if (dimension.last < dimension.first) return;
  const auto count = static_cast<std::size_t>(dimension.last - dimension.first + 1);
  const std::size_t stride = dimension.stride * array.element_bytes;
  if (rank == 1) return visit(first, count, stride);
  for (std::size_t i = 0; i < count; ++i) for_each_line(array, rank - 1, first + i * stride, visit);
}

/// By the flags with which a statement's record starts: a list, a format or a namelist.
bool is_formatted(const void* statement) {
  constexpr std::uint32_t kFormats = 1 << 7 | 1 << 12 | 1 << 15;
  return (*static_cast<const std::uint32_t*>(statement) & kFormats) != 0;
}

}  // namespace

void redscope_compile_follow_packing(const void* descriptor, Address packed, std::size_t unpacks) {
  const auto& array = *static_cast<const Descriptor*>(descriptor);
  if (packed == 0 || packed == array.elements) return;
  const std::size_t bytes = array.element_bytes;
  for_each_line(array, array.rank, array.elements,
                [&](Address first, std::size_t count, std::size_t stride) {
                  unpacks != 0 ? redscope_compile_copy(first, packed, bytes, count, stride, bytes)
                               : redscope_compile_copy(packed, first, bytes, count, bytes, stride);
                  packed += count * bytes;
                });
}

void redscope_compile_follow_transfer(const void* statement, const void* item, std::size_t bytes) {
  if (is_formatted(statement)) return;
  if (bytes != 0) return memory::forget(item, bytes);
  const auto& array = *static_cast<const Descriptor*>(item);
  for_each_line(array, array.rank, array.elements,
                [&](Address first, std::size_t count, std::size_t stride) {
                  redscope_compile_forget(first, array.element_bytes, count, stride);
                });
}

}  // namespace redscope::compiled
