#include "src/input/vtk/joined_pieces.hpp"

#include <fmt/core.h>

#include <map>

#include "support/characters.hpp"

namespace redscope {
namespace {

void append_array(HeldArray& whole, HeldArray part) {
  if (part.values.empty()) return;
  if (whole.values.empty()) {
    whole = std::move(part);
    return;
  }
  if (whole.components != part.components)
    throw UserError(fmt::format("the pieces differ in the components of {}", excerpt(whole.name)));
  whole.content = std::max(whole.content, part.content);
  whole.printed = {std::max(whole.printed.digits, part.printed.digits),
                   std::min(whole.printed.last_place, part.printed.last_place)};
  if (whole.type != part.type) whole.type = FloatType::f64;
  whole.values.insert(whole.values.end(), part.values.begin(), part.values.end());
}

/// `count` is null for arrays that need not have any one length.
std::vector<HeldArray> join_arrays(std::vector<VtkPiece>& pieces,
                                   std::vector<HeldArray> VtkPiece::*section,
                                   std::uint64_t VtkPiece::*count,
                                   std::vector<std::uint64_t>& lengths) {
  std::vector<HeldArray> joined;
  std::map<std::pair<std::string, std::size_t>, std::size_t>
      known;  // by name, and use of that name
  std::uint64_t tuples = 0;
  double filled = 0;
  const auto fill_up = [&](HeldArray& array) {
    if (array.tuples() >= tuples) return;
    filled += static_cast<double>(array.values_in(tuples - array.tuples()));
    require_room_for(filled, "arrays that only some pieces have");
    array.values.resize(array.values_in(tuples), std::bit_cast<double>(kFillBits));
  };
  for (VtkPiece& piece : pieces) {
    std::map<std::string, std::size_t> uses;
    for (HeldArray& part : piece.*section) {
      const auto [entry, is_new] = known.try_emplace({part.name, uses[part.name]++}, joined.size());
      if (is_new) {
        joined.push_back({part.name, part.components, part.content, part.type});
        lengths.push_back(part.tuples());
      }
      if (lengths[entry->second] != part.tuples()) lengths[entry->second] = 0;
      fill_up(joined[entry->second]);
      append_array(joined[entry->second], std::move(part));
    }
    if (count != nullptr) tuples += piece.*count;
  }
  std::ranges::for_each(joined, fill_up);
  return joined;
}

/// vtkGhostType has 1 for a duplicate among its flags. Older files count layers in vtkGhostLevels.
std::vector<bool> take_ghosts(std::vector<HeldArray>& arrays) {
  std::vector<bool> is_ghost;
  std::erase_if(arrays, [&](const HeldArray& array) {
    const bool has_flags = array.name == "vtkGhostType";
    if ((!has_flags && array.name != "vtkGhostLevels") || array.components != 1) return false;
    is_ghost.resize(array.values.size());
    for (std::size_t i = 0; i < is_ghost.size(); ++i) {
      const double mark = array.values[i];
      if (mark >= 1 && mark < 256 && (!has_flags || static_cast<int>(mark) % 2 == 1))
        is_ghost[i] = true;
    }
    return true;
  });
  return is_ghost;
}

}  // namespace

JoinedPieces::JoinedPieces(std::vector<VtkPiece>& pieces)
    : points{"points", 3}, axes(VtkPiece().axes) {
  std::uint64_t corners = 0;
  for (VtkPiece& piece : pieces) {
    point_count += piece.point_count;
    cell_count += piece.cell_count;
    corners += piece.cells.points.size();
    if (piece.point_count == 0) continue;
    append_array(points, std::move(piece.points));
    for (std::size_t axis = 0; axis < 3; ++axis)
      append_array(axes[axis], std::move(piece.axes[axis]));
  }
  if (std::max({point_count, cell_count, corners}) >= UINT32_MAX)
    throw UserError("its pieces have more than the limit of 4e9 points or corners of cells");
  std::vector<std::uint64_t> unused;
  point_data = join_arrays(pieces, &VtkPiece::point_data, &VtkPiece::point_count, unused);
  cell_data = join_arrays(pieces, &VtkPiece::cell_data, &VtkPiece::cell_count, unused);
  field_data = join_arrays(pieces, &VtkPiece::field_data, nullptr, field_tuples);
  is_ghost_point = take_ghosts(point_data);
  is_ghost_cell = take_ghosts(cell_data);
}

}  // namespace redscope
