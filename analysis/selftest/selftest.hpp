#pragma once

#include <vector>

#include "analysis/selftest/selftest_result.hpp"
#include "reducers/mpi/group.hpp"

namespace redscope {

// Both are collective, and every rank gets the same checks.

/// Each predefined op on each type it is defined for, through each call and at several counts,
/// on operands whose result does not depend on the order.
std::vector<Check> check_known_answers(const Group& group, std::uint64_t seed);

/// What becomes of rounding, NaNs and signed zeros, where there is no one right answer.
std::vector<Check> check_floating_point(const Group& group, std::uint64_t seed);

}  // namespace redscope
