#include "src/input/vtk/mesh_places.hpp"

#include <fmt/core.h>

#include <cfloat>
#include <cmath>

#include "support/characters.hpp"
#include "support/digest.hpp"
#include "support/number_words.hpp"

namespace redscope {
namespace {

constexpr std::uint32_t kNoPlace = Places::kNowhere;

/// A point may move by this share of the mean spacing, and still be told by its position.
constexpr double kMostMovement = 0.01;

bool is_named_as_ids(std::string_view name) {
  constexpr std::array<std::string_view, 14> kNames{
      "id",           "ids",           "gid",           "globalid",       "globalids",
      "globalnodeid", "globalnodeids", "globalpointid", "globalpointids", "vtkglobalpointids",
      "nodeid",       "pointid",       "particleid",    "atomid"};
  std::string letters = lower_case(name);
  std::erase_if(letters, [](char c) { return !is_letter(c); });
  return std::ranges::count(kNames, letters) > 0;
}

bool are_near(std::span<const double> a, std::span<const double> b, double distance) {
  return std::ranges::equal(a, b, [&](double x, double y) {
    return x == y || std::abs(x - y) <= distance || (std::isnan(x) && std::isnan(y));
  });
}

/// Each tuple that `is_kept` at a place of its own, in their order.
std::shared_ptr<const Places> places_of_kept(const std::vector<bool>& is_kept) {
  std::vector<std::uint32_t> places;
  std::uint32_t count = 0;
  for (const bool is_one : is_kept) places.push_back(is_one ? count++ : kNoPlace);
  return count == is_kept.size() ? std::make_shared<Places>(Shape64{count})
                                 : std::make_shared<Places>(Shape64{count}, places);
}

}  // namespace

MeshPlaces::MeshPlaces(std::vector<VtkPiece>& pieces, const JoinedPieces& joined, bool keeps_order)
    : relative_tolerance_(joined.points.type == FloatType::f32 ? 2 * FLT_EPSILON
                                                               : 2 * DBL_EPSILON) {
  for (VtkPiece& piece : pieces) {
    VtkCells own = std::move(piece.cells);
    const std::uint32_t first = first_points_.back();
    first_points_.push_back(first + static_cast<std::uint32_t>(piece.point_count));
    if (pieces.size() == 1) {
      cells_ = std::move(own);
      continue;
    }
    for (const std::uint32_t end : std::span(own.starts).subspan(1))
      cells_.starts.push_back(static_cast<std::uint32_t>(cells_.points.size()) + end);
    for (const std::uint32_t point : own.points) cells_.points.push_back(first + point);
    cells_.types.insert(cells_.types.end(), own.types.begin(), own.types.end());
  }
  if (keeps_order && pieces.size() == 1 && joined.is_ghost_point.empty() &&
      joined.is_ghost_cell.empty()) {
    points = std::make_shared<Places>(Shape64{joined.point_count});
    cells = std::make_shared<Places>(Shape64{joined.cell_count});
    return;
  }
  xyz_ = joined.points.values;
  find_ghosts(joined);
  find_ids(joined, pieces.empty() ? "" : pieces[0].global_ids);
  if (ids_.empty()) settle(without_ghosts(by_position()));
  if (keeps_order) restore_order();
}

/// A point that only ghost cells have is a ghost too, whether or not the file says so.
void MeshPlaces::find_ghosts(const JoinedPieces& joined) {
  is_ghost_point_ = joined.is_ghost_point;
  is_ghost_cell_ = joined.is_ghost_cell;
  is_ghost_point_.resize(joined.point_count);
  is_ghost_cell_.resize(joined.cell_count);
  if (!joined.is_ghost_point.empty() || joined.is_ghost_cell.empty()) return;
  for (const bool is_ghost : {true, false}) {
    for (std::size_t cell = 0; cell < cells_.size(); ++cell) {
      if (is_ghost_cell_[cell] != is_ghost) continue;
      for (const std::uint32_t point : cells_[cell]) is_ghost_point_[point] = is_ghost;
    }
  }
}

/// An array serves if all points with one id lie together, which rules out each rank's own numbers.
void MeshPlaces::find_ids(const JoinedPieces& joined, const std::string& marked) {
  auto array = std::ranges::find(joined.point_data, marked, &HeldArray::name);
  if (array == joined.point_data.end())
    array = std::ranges::find_if(joined.point_data, is_named_as_ids, &HeldArray::name);
  if (array == joined.point_data.end() || array->components != 1) return;
  std::vector<GroupKey> keys;
  for (const double id : array->values) {
    if (!(std::abs(id) <= 0x1p53) || id != std::floor(id)) return;
    keys.emplace_back(
        static_cast<std::uint64_t>(static_cast<std::int64_t>(id) + (std::int64_t{1} << 53)), 0);
  }
  settle(without_ghosts(group_by_key(keys)));
  const double distance = kMostMovement * PointSpread(xyz_).spacing;
  const auto position = [&](std::size_t point) { return std::span(xyz_).subspan(3 * point, 3); };
  for (std::size_t place = 0; place < points->count(); ++place) {
    for (std::size_t copy = 1; copy < points->copies(place); ++copy) {
      if (!are_near(position(points->tuple(place)), position(points->tuple(place, copy)), distance))
        return;
    }
  }
  ids_ = array->values;
}

Grouping MeshPlaces::by_position() const {
  constexpr double kRoundingOfMesh = 1e-13;  // of its size: a few hundred ulps
  return group_by_position(xyz_, kRoundingOfMesh * PointSpread(xyz_).size, relative_tolerance_);
}

Grouping MeshPlaces::without_ghosts(Grouping all) const {
  std::vector<bool> is_needed(all.count);
  for (std::size_t point = 0; point < all.group_of.size(); ++point) {
    if (!is_ghost_point_[point]) is_needed[all.group_of[point]] = true;
  }
  for (std::size_t cell = 0; cell < cells_.size(); ++cell) {
    if (is_ghost_cell_[cell]) continue;
    for (const std::uint32_t point : cells_[cell]) is_needed[all.group_of[point]] = true;
  }
  std::vector<std::uint32_t> numbers;
  all.count = 0;
  for (const bool is_one : is_needed) numbers.push_back(is_one ? all.count++ : kNoPlace);
  for (std::uint32_t& group : all.group_of) group = numbers[group];
  return all;
}

void MeshPlaces::settle(Grouping grouping) {
  point_groups_ = std::move(grouping);
  const std::vector<std::uint32_t>& group_of = point_groups_.group_of;
  // A cell's key is its lowest point, which keeps neighbours together, and a digest of all.
  std::vector<GroupKey> keys;
  std::vector<std::uint32_t> owned;
  std::vector<std::uint32_t> corners;
  for (std::uint32_t cell = 0; cell < cells_.size(); ++cell) {
    if (is_ghost_cell_[cell]) continue;
    corners.clear();
    for (const std::uint32_t point : cells_[cell]) corners.push_back(group_of[point]);
    std::ranges::sort(corners);
    corners.erase(std::unique(corners.begin(), corners.end()), corners.end());
    Digest digest;
    for (const std::uint32_t corner : corners) digest.add(corner);
    keys.emplace_back(corners.empty() ? 0 : corners[0], digest.add(cells_.types[cell]).value());
    owned.push_back(cell);
  }
  const Grouping cell_groups = group_by_key(keys);
  std::vector<std::uint32_t> cell_places(cells_.size(), kNoPlace);
  // Points at one position, as in a discontinuous field, are told apart by their first cells.
  std::vector<std::uint32_t> ties(group_of.size(), kNoPlace);
  std::vector<bool> is_seen(cell_groups.count);
  topology = cell_digest_ = 0;
  for (std::size_t i = 0; i < owned.size(); ++i) {
    const std::uint32_t place = cell_places[owned[i]] = cell_groups.group_of[i];
    for (const std::uint32_t point : cells_[owned[i]]) ties[point] = std::min(ties[point], place);
    if (is_seen[place]) continue;
    is_seen[place] = true;
    cell_digest_ += keys[i].second;
    if (cells_.types[owned[i]] > VtkCells::kPolyVertex) topology += keys[i].second;
  }
  cells = std::make_shared<Places>(Shape64{cell_groups.count}, cell_places);

  // A ghost stands in only for a corner that no piece here owns.
  std::vector<bool> is_owned(point_groups_.count);
  for (std::size_t point = 0; point < group_of.size(); ++point) {
    if (!is_ghost_point_[point] && group_of[point] != kNoPlace) is_owned[group_of[point]] = true;
  }
  std::vector<std::uint32_t> point_places = group_of;
  for (std::size_t point = 0; point < group_of.size(); ++point) {
    if (is_ghost_point_[point] && group_of[point] != kNoPlace && is_owned[group_of[point]])
      point_places[point] = kNoPlace;
  }
  points = std::make_shared<Places>(Shape64{point_groups_.count}, point_places, std::move(ties));
}

/// If one piece has several points at one position, they are distinct, and so are those of two
/// pieces.
void MeshPlaces::restore_order() {
  const auto piece_of = [&](std::size_t point) {
    return std::ranges::upper_bound(first_points_, point);
  };
  bool are_distinct = false;
  std::vector<bool> is_first(is_ghost_point_.size());
  for (std::size_t place = 0; place < points->count(); ++place) {
    is_first[points->tuple(place)] = !is_ghost_point_[points->tuple(place)];
    for (std::size_t copy = 1; copy < points->copies(place) && ids_.empty(); ++copy)
      are_distinct |=
          piece_of(points->tuple(place, copy)) == piece_of(points->tuple(place, copy - 1));
  }
  std::vector<bool> is_first_cell(cells_.size());
  for (std::size_t place = 0; place < cells->count(); ++place)
    is_first_cell[cells->tuple(place)] = true;
  if (are_distinct) {
    (is_first = is_ghost_point_).flip();
    (is_first_cell = is_ghost_cell_).flip();
  }
  points = places_of_kept(is_first);
  cells = places_of_kept(is_first_cell);
}

std::vector<double> MeshPlaces::positions() const {
  std::vector<double> xyz;
  for (std::size_t place = 0; place < points->count(); ++place)
    std::copy_n(&xyz_[3 * points->tuple(place)], 3, std::back_inserter(xyz));
  return xyz;
}

bool MeshPlaces::has_ids_of(const MeshPlaces& reference) const {
  if (ids_.empty() || reference.ids_.empty() || points->count() != reference.points->count())
    return false;
  for (std::size_t place = 0; place < points->count(); ++place) {
    if (ids_[points->tuple(place)] != reference.ids_[reference.points->tuple(place)]) return false;
  }
  return true;
}

/// Groups the points of both files together, ever more loosely, until each group has one of the
/// reference's and one or more of ours.
bool MeshPlaces::match_by_position(const MeshPlaces& reference, const std::vector<double>& ours,
                                   const std::vector<double>& theirs) {
  constexpr double kLooser = 30;
  const PointSpread spread(theirs);
  const std::size_t count = theirs.size() / 3;
  std::vector<double> both = theirs;
  both.insert(both.end(), ours.begin(), ours.end());
  for (double share = 1e-13; share < 1 && share * spread.size <= kMostMovement * spread.spacing;
       share *= kLooser) {
    const Grouping pairs = group_by_position(
        both, share * spread.size, std::max(relative_tolerance_, reference.relative_tolerance_));
    if (pairs.count != count) continue;
    std::vector<std::uint32_t> partners(count, kNoPlace);
    for (std::uint32_t place = 0; place < count; ++place) partners[pairs.group_of[place]] = place;
    if (std::ranges::count(partners, kNoPlace) > 0) continue;
    std::vector<std::uint32_t> moved;
    std::vector<bool> is_paired(count);
    for (const std::uint32_t group : std::span(pairs.group_of).subspan(count)) {
      moved.push_back(partners[group]);
      is_paired[group] = true;
    }
    if (std::ranges::count(is_paired, false) > 0) continue;
    Grouping grouping{point_groups_.group_of, pairs.count};
    for (std::uint32_t& group : grouping.group_of)
      group = group == kNoPlace ? kNoPlace : moved[group];
    settle(std::move(grouping));
    return true;
  }
  return false;
}

/// One piece with the same cells has the same points, however far they have moved.
bool MeshPlaces::match_in_order(const MeshPlaces& reference) {
  if (xyz_.size() != reference.xyz_.size() || cells_ != reference.cells_ ||
      is_ghost_point_ != reference.is_ghost_point_ || is_ghost_cell_ != reference.is_ghost_cell_) {
    return false;
  }
  const bool is_one_mesh =
      first_points_.size() == 2 && reference.first_points_.size() == 2 && topology != 0;
  if (!is_one_mesh && !are_near(xyz_, reference.xyz_, kMostMovement * PointSpread(xyz_).spacing))
    return false;
  settle(reference.point_groups_);
  return true;
}

void MeshPlaces::match(const MeshPlaces& reference) {
  const std::vector<double> theirs = reference.positions();
  const std::vector<double> ours = positions();
  const bool has_ids = has_ids_of(reference);
  // Ids may be numbered rank by rank. They are believed unless the positions speak against them.
  const bool is_matched =
      are_near(ours, theirs, kMostMovement * PointSpread(theirs).spacing) ||
      (ours.size() >= theirs.size() && match_by_position(reference, ours, theirs)) || has_ids ||
      match_in_order(reference);
  points_obstacle =
      is_matched ? ""
      : ours.size() == theirs.size()
          ? "impossible to match (its points lie elsewhere, and have no global ids in common)"
          : fmt::format("impossible to match ({} against {})", counted(points->count(), "point"),
                        counted(reference.points->count()));
  cells_obstacle = !is_matched || cell_digest_ == reference.cell_digest_
                       ? points_obstacle
                       : "impossible to match (the cells join other points)";
}

}  // namespace redscope
