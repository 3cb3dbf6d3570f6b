#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "analysis/data/problem.hpp"

namespace redscope {

/// What rounding the input to its type does to the exact result, before any operation is rounded.
struct InputRounding {
  std::uint64_t changed = 0;       ///< values
  double error = 0;                ///< the exact result of the rounded input, minus the original's
  std::optional<double> relative;  ///< over the size of the original's, unless that is 0
  int digits = 0;                  ///< of the original's result that are left
};

/// `x` and `y` are the problem's numbers before they were rounded. Empty if none has changed, or
/// one is not finite.
std::optional<InputRounding> input_rounding(const Problem& problem, std::vector<double> x,
                                            std::vector<double> y = {});

struct RoundedInput {
  Problem problem;
  std::optional<InputRounding> rounding;
};

/// The problem of these numbers once they are rounded to the type.
RoundedInput round_input(Reduction reduction, FloatType type, std::vector<double> x,
                         std::vector<double> y = {});

}  // namespace redscope
