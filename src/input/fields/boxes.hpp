#pragma once

#include <functional>

#include "src/input/fields/stored_array.hpp"

namespace redscope {

/// The most elements in one of FieldFile's boxes.
inline constexpr std::uint64_t kBoxElements = 1 << 20;

inline FieldBox whole_box(const Shape64& shape) { return {Shape64(shape.size()), shape}; }

/// Visits boxes of at most `limit` elements that cover `whole` once. Each is made of whole chunks,
/// as far as `whole` allows, or else lies in one chunk; the boxes of one chunk come in a row.
void cover_with_boxes(const FieldBox& whole, const Shape64& chunk, std::uint64_t limit,
                      bool is_column_major, const std::function<void(const FieldBox&)>& visit);

/// Visits the part of a box, which is not empty, that lies in each chunk.
void for_each_chunk(const FieldBox& whole, const Shape64& chunk,
                    const std::function<void(const FieldBox&)>& visit);

/// Walks a block through two layouts at once. Calls `visit(from, to)` with the offsets of the start
/// of each row, a row being the elements along the last axis.
template <class Visit>
void for_each_box_row(const Shape64& count, const Shape64& from_strides, const Shape64& to_strides,
                      Visit visit) {
  if (element_count(count) == 0) return;
  Shape64 index(count.empty() ? 0 : count.size() - 1);
  for (std::uint64_t from = 0, to = 0;;) {
    visit(from, to);
    std::size_t axis = index.size();
    for (; axis > 0 && index[axis - 1] + 1 == count[axis - 1]; --axis) {
      from -= index[axis - 1] * from_strides[axis - 1];
      to -= index[axis - 1] * to_strides[axis - 1];
      index[axis - 1] = 0;
    }
    if (axis-- == 0) return;
    ++index[axis];
    from += from_strides[axis];
    to += to_strides[axis];
  }
}

inline std::uint64_t offset_of(const Shape64& index, const Shape64& strides) {
  std::uint64_t offset = 0;
  for (std::size_t axis = 0; axis < index.size(); ++axis) offset += index[axis] * strides[axis];
  return offset;
}

}  // namespace redscope
