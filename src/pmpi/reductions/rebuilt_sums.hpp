#pragma once

#include "src/pmpi/reductions/rank_records.hpp"

namespace redscope::pmpi {

// The floating-point sums of a rebuilt job. A part that has an exact sum behind it on any rank is
// added up as ExactSums, and the others as `fix` does. Both functions deliver the call's results
// and, if it is measured, fill in its `exact_totals`.

/// Collective, for a blocking call.
void exchange_rebuilt_sums(Reduction& reduction);

/// Once the records of all ranks are here, with their sums.
void combine_rebuilt_sums(Reduction& reduction, const RankRecords& records);

/// For results that are in the call's output already.
void deliver_rebuilt_sums(const Reduction& reduction);

/// Makes the datatype and the op of ExactSums ahead of their use; see `prepare_handshakes`.
void prepare_rebuilt_sums();

}  // namespace redscope::pmpi
