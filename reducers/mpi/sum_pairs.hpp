#pragma once

#include "reducers/mpi/call.hpp"
#include "reducers/mpi/group.hpp"

namespace redscope {

/// An exact sum in two doubles, of which `high` is the correctly rounded one.
struct SumPair {
  double high;
  double low;  ///< NaN once anything has been lost
};

/// Needs the default floating-point environment.
SumPair sum_of_pairs(const SumPair& a, const SumPair& b);

/// The exact allreduce of doubles, as one MPI_Allreduce of SumPairs. Returns false
/// on all ranks, and leaves the output alone, if a sum does not fit its pair.
bool allreduce_as_pairs(const Group& group, const Call& call);

/// See `prepare_handshakes`.
void prepare_sum_pairs();

}  // namespace redscope
