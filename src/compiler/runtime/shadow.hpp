#pragma once

#include <cstddef>
#include <optional>

#include "reducers/exact/exponent_bins.hpp"

namespace redscope::compiled {

/// The exact number behind one of the program's floats or doubles.
struct Shadow {
  ExactSum sum;
  /// Set if the value is this root of the sum. Only squaring it gives the sum back.
  std::optional<double> root;

  void clear() {
    sum.clear();
    root.reset();
  }

  /// The nearest float or double, by its size in bytes.
  [[nodiscard]] double rounded(std::size_t bytes) const;
};

/// This thread's storage for the shadow of one expression. The key is an address in the stack
/// frame of the function that has the expression, so no two live ones share it.
Shadow& slot(const void* key);
ExponentBins& bins_slot(const void* key);

/// Adds `factor` times the sum. Returns false, and adds nothing, if the sum is not finite.
bool add_multiple(ExactSum& total, const ExactSum& sum, double factor);

/// Adds a term, or subtracts it: its shadow if it has one, and else its value.
void add_term(ExactSum& total, double value, const Shadow* shadow, bool is_negated);

}  // namespace redscope::compiled
