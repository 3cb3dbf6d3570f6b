#include "src/input/vtk/grid_places.hpp"

#include <cmath>
#include <set>

namespace redscope {
namespace {

using GridIndex = std::array<std::uint64_t, 3>;

GridIndex size_of_grid(const VtkExtent& extent, bool is_of_cells) {
  GridIndex size{};
  for (std::size_t axis = 0; axis < 3; ++axis)
    size[axis] = is_of_cells ? extent.cells(axis) : extent.points(axis);
  return size;
}

/// In the order of the file, with x running fastest.
template <class Visit>
void for_each_in_grid(const GridIndex& size, Visit visit) {
  for (std::uint64_t z = 0; z < size[2]; ++z) {
    for (std::uint64_t y = 0; y < size[1]; ++y) {
      for (std::uint64_t x = 0; x < size[0]; ++x) visit(GridIndex{x, y, z});
    }
  }
}

double points_in_grid(const VtkExtent& extent) {
  double count = 1;
  for (const std::uint64_t length : size_of_grid(extent, false))
    count *= static_cast<double>(length);
  return count;
}

}  // namespace

GridPlaces::GridPlaces(const std::vector<VtkPiece>& pieces) {
  for (const VtkPiece& piece : pieces)
    parts_.push_back({piece.extent, piece.owned.value_or(piece.extent)});
  if (pieces[0].kind == VtkPiece::Kind::image) align_origins(pieces);
  whole_ = parts_[0].stored;
  double points = 0;
  std::set<std::array<std::int64_t, 3>> corners;
  for (const Part& part : parts_) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      whole_.first[axis] = std::min(whole_.first[axis], part.stored.first[axis]);
      whole_.last[axis] = std::max(whole_.last[axis], part.stored.last[axis]);
    }
    points += points_in_grid(part.stored);
    corners.insert(part.stored.first);
  }
  // A domain may have holes, but not mostly. And layers of ghosts may reach the first index.
  constexpr double kMostPlacesForEachPoint = 64;
  const bool is_indexed = pieces[0].owned.has_value();
  fits_together_ = fits_together_ && (is_indexed || parts_.size() == 1 || corners.size() > 1) &&
                   points_in_grid(whole_) <= std::min(kMostPlacesForEachPoint * points, 4e9);

  // From the piece that is nearest to it, so that every partition rounds alike.
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const auto lowest = std::ranges::min_element(
        parts_, {}, [&](const Part& part) { return part.stored.first[axis]; });
    const VtkPiece& piece = pieces[static_cast<std::size_t>(lowest - parts_.begin())];
    origin_[axis] =
        piece.origin[axis] + static_cast<double>(piece.extent.first[axis]) * piece.spacing[axis];
  }
}

void GridPlaces::align_origins(const std::vector<VtkPiece>& pieces) {
  constexpr double kSlack = 0.01;  // of a cell, for origins that were printed with few digits
  for (std::size_t i = 1; i < pieces.size(); ++i) {
    fits_together_ = fits_together_ && pieces[i].spacing == pieces[0].spacing &&
                     pieces[i].direction == pieces[0].direction;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if (pieces[i].origin[axis] == pieces[0].origin[axis]) continue;
      const double steps =
          (pieces[i].origin[axis] - pieces[0].origin[axis]) / pieces[0].spacing[axis];
      if (!(std::abs(steps) < 1e9 && std::abs(steps - std::round(steps)) <= kSlack) ||
          pieces[i].direction != VtkPiece().direction) {
        fits_together_ = false;
        return;
      }
      for (VtkExtent* extent : {&parts_[i].stored, &parts_[i].owned}) {
        extent->first[axis] += std::llround(steps);
        extent->last[axis] += std::llround(steps);
      }
    }
  }
}

Places GridPlaces::place(bool is_of_cells, const std::vector<bool>& is_ghost) const {
  const GridIndex size = size_of_grid(whole_, is_of_cells);
  Shape64 shape;
  for (std::size_t axis = 3; axis-- > 0;) {
    if (whole_.points(axis) > 1) shape.push_back(size[axis]);
  }
  if (parts_.size() == 1 && is_ghost.empty()) return Places(shape);
  require_room_for(points_in_grid(whole_), "the grid");
  std::vector<std::uint32_t> places;
  for (const Part& part : parts_) {
    for_each_in_grid(size_of_grid(part.stored, is_of_cells), [&](const GridIndex& local) {
      bool is_owned = is_ghost.empty() || !is_ghost[places.size()];
      std::uint64_t place = 0;
      for (std::size_t axis = 3; axis-- > 0;) {
        const std::int64_t index = part.stored.first[axis] + static_cast<std::int64_t>(local[axis]);
        const std::int64_t end = index + (is_of_cells && whole_.points(axis) > 1 ? 1 : 0);
        is_owned = is_owned && index >= part.owned.first[axis] &&
                   end <= std::min(part.owned.last[axis], part.stored.last[axis]);
        place = place * size[axis] + static_cast<std::uint64_t>(index - whole_.first[axis]);
      }
      places.push_back(is_owned ? static_cast<std::uint32_t>(place) : Places::kNowhere);
    });
  }
  return {shape, places};
}

std::vector<bool> GridPlaces::points_of_ghosts_alone(const std::vector<bool>& is_ghost_cell) const {
  std::vector<bool> is_ghost;
  std::size_t cell = 0;
  for (const Part& part : parts_) {
    const GridIndex size = size_of_grid(part.stored, false);
    const GridIndex corners{std::min<std::uint64_t>(size[0], 2),
                            std::min<std::uint64_t>(size[1], 2),
                            std::min<std::uint64_t>(size[2], 2)};
    const std::size_t start = is_ghost.size();
    is_ghost.resize(start + size[0] * size[1] * size[2], true);
    for_each_in_grid(size_of_grid(part.stored, true), [&](const GridIndex& at) {
      if (is_ghost_cell[cell++]) return;
      for_each_in_grid(corners, [&](const GridIndex& step) {
        is_ghost[start + ((at[2] + step[2]) * size[1] + at[1] + step[1]) * size[0] + at[0] +
                 step[0]] = false;
      });
    });
  }
  return is_ghost;
}

Places GridPlaces::of_points(const JoinedPieces& joined) const {
  const bool marks_only_cells = joined.is_ghost_point.empty() && !joined.is_ghost_cell.empty();
  return place(false, marks_only_cells ? points_of_ghosts_alone(joined.is_ghost_cell)
                                       : joined.is_ghost_point);
}

Places GridPlaces::of_cells(const JoinedPieces& joined) const {
  return place(true, joined.is_ghost_cell);
}

Places GridPlaces::along(std::size_t axis) const {
  std::vector<std::uint32_t> places;
  for (const Part& part : parts_) {
    for (std::int64_t index = part.stored.first[axis]; index <= part.stored.last[axis]; ++index)
      places.push_back(static_cast<std::uint32_t>(index - whole_.first[axis]));
  }
  return {{whole_.points(axis)}, places};
}

}  // namespace redscope
