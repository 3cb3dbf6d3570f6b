#include "src/pmpi/reductions/strategy.hpp"

namespace redscope::pmpi {

Plan plan_for(const Session& session, const Join& join) {
  // Every order gives integers the same result, so there is nothing for a reducer to change.
  // A late rounding mode has to count them.
  if (join.kind == JoinKind::integer) {
    const bool is_followed = session.is_measuring() || session.settings.rounding_after > 0;
    return {is_followed ? Strategy::observe : Strategy::library};
  }

  const Strategy of_mode = session.is_observing() ? Strategy::observe : Strategy::reducer;
  if (!session.is_rebuilt) return {of_mode};

  // A rebuilt job's sums are exact in every mode, and at every site.
  if (join.is_float_sum()) return {Strategy::rebuilt_sum};
  switch (join.kind) {
    case JoinKind::floats: return {of_mode, "a product"};
    case JoinKind::wide: return {of_mode, "another type than float or double"};
    case JoinKind::user: return {of_mode, "a user-defined op"};
    case JoinKind::extreme:
    case JoinKind::integer: break;  // these do not round
  }
  return {of_mode};
}

}  // namespace redscope::pmpi
