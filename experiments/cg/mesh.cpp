#include "experiments/cg/mesh.hpp"

#include <fmt/core.h>

#include <tuple>

#include "reducers/blocks.hpp"
#include "support/user_error.hpp"

namespace redscope::cg {
namespace {

std::size_t number_of(const Triple& at, const Triple& sides) {
  return at[0] + sides[0] * (at[1] + sides[1] * at[2]);
}

Triple place_of(std::size_t number, const Triple& sides) {
  return {number % sides[0], number / sides[0] % sides[1], number / sides[0] / sides[1]};
}

Triple divided(const Triple& a, const Triple& b) { return {a[0] / b[0], a[1] / b[1], a[2] / b[2]}; }

/// The grid of ranks whose parts have the least surface. Ties go to the grid nearest to a cube.
std::optional<Triple> grid_of_ranks(const Triple& elements, std::size_t ranks) {
  const auto cost = [&](const Triple& grid) {
    const Triple part = divided(elements, grid);
    return std::tuple(part[0] * part[1] + part[1] * part[2] + part[2] * part[0],
                      grid[0] + grid[1] + grid[2]);
  };
  std::optional<Triple> best;
  for (std::size_t z = 1; z <= ranks; ++z) {
    for (std::size_t y = 1; ranks % z == 0 && y * z <= ranks; ++y) {
      const Triple grid{ranks / (y * z), y, z};
      const bool fits = volume(grid) * volume(divided(elements, grid)) == volume(elements);
      if (volume(grid) == ranks && fits && (!best || cost(grid) < cost(*best))) best = grid;
    }
  }
  return best;
}

}  // namespace

Mesh::Mesh(Triple elements, std::size_t points, std::size_t rank, std::size_t ranks)
    : elements_(elements),
      points_(points),
      rank_(rank),
      ranks_(ranks),
      own_(Blocks{volume(elements), ranks}.size(rank)),
      grid_(grid_of_ranks(elements, ranks)) {
  if (ranks > volume(elements)) {
    throw UserError(
        fmt::format("{} ranks need an element each, and the mesh has {}; give more "
                    "--elements or fewer ranks",
                    ranks, volume(elements)));
  }
}

Triple Mesh::position(std::size_t element) const {
  if (!grid_) return place_of(Blocks{volume(elements_), ranks_}.start(rank_) + element, elements_);
  const Triple part = divided(elements_, *grid_);
  const Triple corner = place_of(rank_, *grid_);
  Triple at = place_of(element, part);
  for (std::size_t axis = 0; axis < 3; ++axis) at[axis] += corner[axis] * part[axis];
  return at;
}

Mesh::Owner Mesh::owner(const Triple& position) const {
  if (!grid_) {
    const Blocks runs{volume(elements_), ranks_};
    const std::size_t number = number_of(position, elements_);
    return {runs.holding(number), number - runs.start(runs.holding(number))};
  }
  const Triple part = divided(elements_, *grid_);
  return {number_of(divided(position, part), *grid_),
          number_of({position[0] % part[0], position[1] % part[1], position[2] % part[2]}, part)};
}

std::vector<Face> Mesh::outer_faces(std::size_t count) const {
  std::vector<Face> faces;
  for (std::size_t element = 0; element < count; ++element) {
    const Triple at = position(element);
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if (at[axis] == 0) faces.push_back(face(element, axis, false));
      if (at[axis] + 1 == elements_[axis]) faces.push_back(face(element, axis, true));
    }
  }
  return faces;
}

}  // namespace redscope::cg
