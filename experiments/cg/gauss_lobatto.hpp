#pragma once

#include <cstddef>
#include <vector>

namespace redscope::cg {

inline constexpr std::size_t kFewestPoints = 2;
inline constexpr std::size_t kMostPoints = 16;  ///< a chosen limit: a kernel is built for each

/// The Gauss-Lobatto-Legendre rule on [-1, 1]. It is exactly symmetric, and calls no function of
/// the maths library, so it has the same bits on every machine.
struct GaussLobatto {
  explicit GaussLobatto(std::size_t count);

  [[nodiscard]] std::size_t size() const { return points.size(); }

  /// The slope at point i of the Lagrange polynomial of point j.
  [[nodiscard]] double slope(std::size_t i, std::size_t j) const {
    return derivative[i * size() + j];
  }

  std::vector<double> points;
  std::vector<double> weights;
  std::vector<double> derivative;
};

}  // namespace redscope::cg
