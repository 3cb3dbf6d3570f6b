#pragma once

#include <functional>

#include "reducers/mpi/rows.hpp"
#include "src/pmpi/reductions/rank_records.hpp"

namespace redscope::pmpi {

/// Has `reduce` write the results to the program's own buffer, and measures what every rank got: at
/// once if the call is long, and else in a batch.
int observe_blocking(const Reduction& reduction, const std::function<int()>& reduce);

/// Measures this rank's own results of a non-blocking call.
void observe_gathered(const Reduction& reduction, const RankRecords& records);

}  // namespace redscope::pmpi
