#pragma once

#include <functional>

#include "src/pmpi/reduction.hpp"

namespace redscope::pmpi {

/// Runs a blocking call that is not covered. If it is a short allreduce or reduce that sums long
/// doubles or quadruples, checks its result too. Returns an MPI error code.
int observe_uncovered(Session& session, const Arguments& given, const std::function<int()>& native);

}  // namespace redscope::pmpi
