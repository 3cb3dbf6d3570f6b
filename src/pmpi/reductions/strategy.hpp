#pragma once

#include "reducers/numbers/join.hpp"
#include "src/pmpi/host/session.hpp"

namespace redscope::pmpi {

/// Who computes the results of a covered reduction.
enum class Strategy : std::uint8_t {
  library,  ///< the MPI library, and the interposer does nothing
  observe,  ///< the MPI library, and the interposer measures them
  /// The reducer that the ranks' sites vote for: a tree, the exact sum or the library after all.
  reducer,
  /// The interposer, from the exact sums that `redscope compile` keeps behind the operands.
  rebuilt_sum,
};

/// How the interposer treats a call. All ranks of a legal call have the same plan.
struct Plan {
  Strategy strategy = Strategy::library;
  /// Why a rebuilt job lists the call among those that are not exact; null if it does not.
  const char* why_inexact = nullptr;
};

/// The one place that chooses a strategy.
Plan plan_for(const Session& session, const Join& join);

}  // namespace redscope::pmpi
