#include "src/input/fields/boxes.hpp"

namespace redscope {
namespace {

/// Cuts `whole` at multiples of `unit`, into tiles of at most `limit` elements or one unit.
void tile_box(const FieldBox& whole, const Shape64& unit, std::uint64_t limit, bool is_column_major,
              const std::function<void(const FieldBox&)>& visit) {
  const std::size_t rank = unit.size();
  Shape64 origin(rank);
  Shape64 end(rank);
  Shape64 step(rank);
  for (std::size_t axis = 0; axis < rank; ++axis) {
    origin[axis] = whole.start[axis] / unit[axis] * unit[axis];
    end[axis] = whole.start[axis] + whole.count[axis];
    step[axis] = std::min(unit[axis], end[axis] - origin[axis]);
  }
  for (std::size_t i = 0; i < rank; ++i) {  // the axis that runs fastest in the file grows first
    const std::size_t axis = is_column_major ? i : rank - 1 - i;
    const std::uint64_t times = std::max<std::uint64_t>(1, limit / element_count(step));
    step[axis] = std::min(step[axis] * times, end[axis] - origin[axis]);
  }

  FieldBox tile = whole;
  for (Shape64 corner = origin;;) {
    for (std::size_t axis = 0; axis < rank; ++axis) {
      tile.start[axis] = std::max(corner[axis], whole.start[axis]);
      tile.count[axis] = std::min(corner[axis] + step[axis], end[axis]) - tile.start[axis];
    }
    visit(tile);
    std::size_t axis = rank;
    for (; axis > 0 && (corner[axis - 1] += step[axis - 1]) >= end[axis - 1]; --axis) {
      corner[axis - 1] = origin[axis - 1];
    }
    if (axis == 0) return;
  }
}

}  // namespace

void for_each_chunk(const FieldBox& whole, const Shape64& chunk,
                    const std::function<void(const FieldBox&)>& visit) {
  tile_box(whole, chunk, 1, false, visit);
}

void cover_with_boxes(const FieldBox& whole, const Shape64& chunk, std::uint64_t limit,
                      bool is_column_major, const std::function<void(const FieldBox&)>& visit) {
  if (element_count(whole.count) == 0) return;
  const Shape64 ones(whole.count.size(), 1);
  tile_box(whole, chunk.empty() ? ones : chunk, limit, is_column_major,
           [&](const FieldBox& tile) { tile_box(tile, ones, limit, is_column_major, visit); });
}

}  // namespace redscope
