#pragma once

#include <stdexcept>

#include "experiments/cg/dot_products.hpp"

namespace redscope::cg {

/// A sum that rounding cannot explain. Every rank throws it, and the first rank's has the details.
struct WrongSum : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Wraps `unchecked` so that each rank's result is checked against the exact sum. The check uses a
/// gather and a broadcast, since the allreduce is what it doubts.
RankSum checked(RankSum unchecked, const Group& group);

}  // namespace redscope::cg
