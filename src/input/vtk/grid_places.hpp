#pragma once

#include "src/input/fields/held_fields.hpp"
#include "src/input/vtk/joined_pieces.hpp"

namespace redscope {

/// Puts the pieces of a structured grid together by their extents.
class GridPlaces {
 public:
  /// Pieces of an image may each count from an origin of their own. No piece may be empty.
  explicit GridPlaces(const std::vector<VtkPiece>& pieces);

  /// False if several pieces start at one index, as the ranks' legacy files do, or if they lie far
  /// apart.
  [[nodiscard]] bool fits_together() const { return fits_together_; }

  /// Their shapes are z, y, x, without the axes along which the grid is flat.
  [[nodiscard]] Places of_points(const JoinedPieces& joined) const;
  [[nodiscard]] Places of_cells(const JoinedPieces& joined) const;
  [[nodiscard]] Places along(std::size_t axis) const;

  /// Of an image's first point.
  [[nodiscard]] const std::array<double, 3>& origin() const { return origin_; }

 private:
  struct Part {
    VtkExtent stored;
    VtkExtent owned;
  };

  void align_origins(const std::vector<VtkPiece>& pieces);
  [[nodiscard]] Places place(bool is_of_cells, const std::vector<bool>& is_ghost) const;
  [[nodiscard]] std::vector<bool> points_of_ghosts_alone(
      const std::vector<bool>& is_ghost_cell) const;

  std::vector<Part> parts_;
  VtkExtent whole_;
  std::array<double, 3> origin_{};
  bool fits_together_ = true;
};

}  // namespace redscope
