#pragma once

#include <span>
#include <vector>

namespace redscope {

/// What rounding to a multiple of `grid`, a power of two, adds to x.
double residue(double x, double grid);

/// Totals of the operands' residues on one grid. A tie is a residue of half the grid.
struct ResidueTotals {
  double others = 0;  ///< of those that are no ties
  double of_ties = 0;
  double ties = 0;     ///< their count
  double squares = 0;  ///< of all
};

/// Of the finite operands times `scale`, for each grid. Each grid has a vector lane of its own, and
/// adds in the operands' order, so the bits do not depend on the processor.
std::vector<ResidueTotals> total_residues(std::span<const double> operands, double scale,
                                          std::span<const double> grids);

}  // namespace redscope
