// gfortran's library packs a section of an array for a routine that takes plain memory, and
// unpacks it afterwards. This takes the residuals along.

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

/// Takes the lowest `rank` dimensions at one place of the others, and advances `packed`.
void follow(const Descriptor& array, std::size_t rank, Address first, Address& packed,
            bool unpacks) {
  const Descriptor::Dimension& dimension = array.dimensions[rank - 1];
  if (dimension.last < dimension.first) return;
  const auto count = static_cast<std::size_t>(dimension.last - dimension.first + 1);
  const std::size_t bytes = array.element_bytes;
  const std::size_t stride = dimension.stride * bytes;
  if (rank > 1) {
    for (std::size_t i = 0; i < count; ++i)
      follow(array, rank - 1, first + i * stride, packed, unpacks);
    return;
  }
  unpacks ? redscope_compile_copy(first, packed, bytes, count, stride, bytes)
          : redscope_compile_copy(packed, first, bytes, count, bytes, stride);
  packed += count * bytes;
}

}  // namespace

void redscope_compile_follow_packing(const void* descriptor, Address packed, std::size_t unpacks) {
  const auto& array = *static_cast<const Descriptor*>(descriptor);
  if (packed != 0 && packed != array.elements && array.rank > 0)
    follow(array, array.rank, array.elements, packed, unpacks != 0);
}

}  // namespace redscope::compiled
