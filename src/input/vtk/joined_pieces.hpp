#pragma once

#include "src/input/vtk/vtk_piece.hpp"

namespace redscope {

/// The pieces' arrays, each with the tuples of one piece after those of the one before. What a
/// piece lacks is the fill value.
struct JoinedPieces {
  /// Takes the arrays out of the pieces.
  explicit JoinedPieces(std::vector<VtkPiece>& pieces);

  std::vector<HeldArray> point_data;  ///< without those that mark ghosts
  std::vector<HeldArray> cell_data;
  std::vector<HeldArray> field_data;
  std::vector<std::uint64_t> field_tuples;  ///< in each piece, or 0 if the pieces differ in that
  HeldArray points;
  std::array<HeldArray, 3> axes;
  std::uint64_t point_count = 0;
  std::uint64_t cell_count = 0;
  /// Whether another piece owns it. They are empty if the file does not say.
  std::vector<bool> is_ghost_point;
  std::vector<bool> is_ghost_cell;
};

}  // namespace redscope
