#pragma once

#include <cstddef>
#include <optional>

#include "analysis/data/problem.hpp"
#include "analysis/errors/reference.hpp"
#include "reducers/trees/tree.hpp"

namespace redscope {

// Bounds on the absolute error of finite input, rounded upward. u is the unit roundoff, A the sum
// of the terms' sizes, and γ(k) = ku/(1 - ku). A dot product has one rounding more than a sum.

struct AnyTreeBounds {
  /// (n - 1)uA for a sum (Jeannerod and Rump 2013), and γ(n - 1) of the result for a product.
  double wilkinson = 0;
  /// What that guarantees. Empty if a tree might overflow, or a product underflow: the bound does
  /// not cover such trees.
  std::optional<int> digits;
};

AnyTreeBounds any_tree_bounds(const Problem& problem, const Reference& reference);

struct OneTreeBounds {
  double by_height = 0;  ///< γ(height)·A
  double running = 0;    ///< u times the sum of the sizes of the computed partial sums
};

/// Empty for a product, where the shape makes no difference, and for a tree that overflows.
std::optional<OneTreeBounds> one_tree_bounds(const Problem& problem, const Reference& reference,
                                             const Tree& tree);

}  // namespace redscope
