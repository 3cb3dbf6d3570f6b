#pragma once

#include <array>
#include <span>

#include "experiments/cg/mesh.hpp"

/// Loops over pieces of fields: aligned, and whole multiples of kBatch. The bits are the same at
/// every vector width, and an output may be one of the inputs.
namespace redscope::cg {

using Piece = std::span<double>;
using ReadPiece = std::span<const double>;

/// out = x + a·y
void add_multiple(Piece out, ReadPiece x, double a, ReadPiece y);

/// out = x·y, point by point
void multiply(Piece out, ReadPiece x, ReadPiece y);

/// Adds Σ c·x·y to kBatch partial sums, one for each element of a batch.
void add_weighted_products(Piece sums, ReadPiece c, ReadPiece x, ReadPiece y);

struct CompensatedSums {
  std::array<double, kBatch> sums{};
  std::array<double, kBatch> errors{};  ///< the rounding errors of products and sums
  std::array<double, kBatch> sizes{};   ///< Σ |c·x·y|
};

/// Adds Σ c·x·y in twice the precision. That needs a fused multiply-add: without one, it makes the
/// sizes infinite, so that the error bound decides nothing.
void add_compensated(CompensatedSums& lanes, ReadPiece c, ReadPiece x, ReadPiece y);

}  // namespace redscope::cg
