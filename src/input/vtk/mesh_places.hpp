#pragma once

#include "src/input/fields/held_fields.hpp"
#include "src/input/vtk/joined_pieces.hpp"
#include "src/input/vtk/point_groups.hpp"

namespace redscope {

/// Puts the points and cells of an unstructured mesh in an order that does not depend on how ranks
/// shared them: points by global id, or else by position, and cells by their points.
class MeshPlaces {
 public:
  /// Takes the cells out of the pieces. With `keeps_order`, nothing is sorted, and only ghosts and
  /// the copies of what an earlier piece has are left out.
  MeshPlaces(std::vector<VtkPiece>& pieces, const JoinedPieces& joined, bool keeps_order);

  /// Takes the order of the reference's points, if each has a partner here.
  void match(const MeshPlaces& reference);

  std::shared_ptr<const Places> points;
  std::shared_ptr<const Places> cells;
  std::uint64_t topology = 0;   ///< a digest of the cells, but for those that are only vertices
  std::string points_obstacle;  ///< why `match` failed
  std::string cells_obstacle;

 private:
  void find_ghosts(const JoinedPieces& joined);
  void find_ids(const JoinedPieces& joined, const std::string& marked);
  [[nodiscard]] Grouping by_position() const;
  /// Gives the groups that have a point of their own a number, and leaves out the ghosts.
  [[nodiscard]] Grouping without_ghosts(Grouping all) const;
  void settle(Grouping grouping);
  void restore_order();

  [[nodiscard]] std::vector<double> positions() const;  ///< of the places
  [[nodiscard]] bool has_ids_of(const MeshPlaces& reference) const;
  [[nodiscard]] bool match_by_position(const MeshPlaces& reference, const std::vector<double>& ours,
                                       const std::vector<double>& theirs);
  [[nodiscard]] bool match_in_order(const MeshPlaces& reference);

  std::vector<double> xyz_;
  double relative_tolerance_ = 0;
  std::vector<double> ids_;  // empty unless they name the points
  VtkCells cells_;
  std::vector<std::uint32_t> first_points_{0};  // of each piece, and of the one after the last
  std::vector<bool> is_ghost_point_;
  std::vector<bool> is_ghost_cell_;
  Grouping point_groups_;  // with a number for each corner of a cell, even if it is a ghost
  std::uint64_t cell_digest_ = 0;
};

}  // namespace redscope
