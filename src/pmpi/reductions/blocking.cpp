#include "src/pmpi/reductions/blocking.hpp"

#include <fmt/core.h>

#include "src/pmpi/host/program_exception.hpp"
#include "src/pmpi/reductions/observer.hpp"
#include "src/pmpi/reductions/program_rounding.hpp"
#include "src/pmpi/reductions/rebuilt_sums.hpp"
#include "support/user_error.hpp"

namespace redscope::pmpi {
namespace {

int run_rebuilt_sum(Reduction& reduction) {
  exchange_rebuilt_sums(reduction);
  return MPI_SUCCESS;
}

/// Runs the call under the reducer that the ranks vote for.
int run_reducer(const Reduction& reduction, const std::function<int()>& native) {
  const Session& session = reduction.session;
  int vote = static_cast<int>(reduction.choice);
  if (session.settings.names_sites()) {
    check_mpi(
        PMPI_Allreduce(MPI_IN_PLACE, &vote, 1, MPI_INT, MPI_MIN, reduction.group().communicator()));
  }
  const auto choice = static_cast<ReducerChoice>(vote);
  if (session.reducer(choice).kind() == Reducer::Kind::native) return native();
  const InProgramRounding rounded(reduction.call, session.reducer(choice));
  reduction.collectives(choice).run(rounded.call(), reduction.trial);
  reduction.deliver_results();
  reduction.count_as_changed();
  return MPI_SUCCESS;
}

/// Calls `reduce`, under the observer if the run is observed or traced.
template <class Reduce>
int run_and_measure(const Reduction& reduction, const Reduce& reduce) {
  return reduction.is_measured() ? observe_blocking(reduction, reduce) : reduce();
}

int follow_strategy(Reduction& reduction, const std::function<int()>& native) {
  switch (reduction.plan.strategy) {
    case Strategy::library: break;
    case Strategy::observe: return observe_blocking(reduction, native);
    case Strategy::reducer:
      return run_and_measure(reduction, [&] { return run_reducer(reduction, native); });
    case Strategy::rebuilt_sum:
      return run_and_measure(reduction, [&] { return run_rebuilt_sum(reduction); });
  }
  return native();
}

int run_or_abort(Session& session, const Arguments& arguments, const std::function<int()>& native) {
  const ReentryGuard guard;
  try {
    RecordedCall recorded(session, arguments);
    recorded.note_operands();
    std::optional<Reduction> reduction = Reduction::enter(session, arguments);
    const int code = reduction ? follow_strategy(*reduction, native) : native();
    if (code == MPI_SUCCESS) recorded.note_results();
    if (reduction) reduction->start_rounding_if_due();
    return code;
  } catch (const UserError& error) {  // on every rank, so the program may carry on
    say(fmt::format("{}: {}", arguments.name, error.what()));
    PMPI_Comm_call_errhandler(arguments.comm, MPI_ERR_ARG);
    return MPI_ERR_ARG;
  } catch (const std::exception& error) {
    abort_job(fmt::format("{}: {}", arguments.name, error.what()));
  }
}

}  // namespace

int run_blocking(Session& session, const Arguments& arguments, const std::function<int()>& native) {
  ProgramException thrown;
  const auto call = [&] { return thrown.catch_from(native); };
  return thrown.pass_on(run_or_abort(session, arguments, std::ref(call)));
}

}  // namespace redscope::pmpi
