#pragma once

#include <array>
#include <cstddef>

#include "experiments/cg/gauss_lobatto.hpp"
#include "experiments/cg/mesh.hpp"

namespace redscope::cg {

/// The symmetric matrix G at a point: rr, rs, rt, ss, st and tt.
using Factors = std::array<double, 6>;

/// A matrix M with M[n-1-i][n-1-j] = -M[i][j], as it acts on the sums and on the differences of
/// mirrored values. That halves the multiplications (Solomonoff 1992).
struct FoldedMatrix {
  static constexpr std::size_t kHalf = kMostPoints / 2;
  std::array<std::array<double, kHalf>, kHalf> on_sums{};
  std::array<std::array<double, kHalf>, kHalf> on_differences{};
};

/// The operator Σ Dᵀ G D of each of a rank's elements, without a matrix.
class Stiffness {
 public:
  explicit Stiffness(const Mesh& mesh);

  [[nodiscard]] const GaussLobatto& rule() const { return rule_; }

  /// `index` is the point's index in a field.
  void set_factors(std::size_t index, const Factors& factors);
  [[nodiscard]] Factors factors(std::size_t index) const;

  /// w = Σ Dᵀ G D u on the batch that starts at `first`, with the same bits at every vector width.
  void apply(std::size_t first, const Field& u, Field& w);

  [[nodiscard]] Field diagonal(const Mesh& mesh) const;

 private:
  GaussLobatto rule_;
  FoldedMatrix derivative_;
  FoldedMatrix transposed_;
  Field factors_;  // all six of a point lie together
  Field scratch_;
};

}  // namespace redscope::cg
