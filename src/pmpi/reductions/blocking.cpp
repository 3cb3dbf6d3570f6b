#include "src/pmpi/reductions/blocking.hpp"

#include <fmt/core.h>

#include "src/pmpi/host/program_exception.hpp"
#include "src/pmpi/reductions/observer.hpp"
#include "src/pmpi/reductions/program_rounding.hpp"
#include "src/pmpi/reductions/rebuilt_sums.hpp"
#include "support/user_error.hpp"

namespace redscope::pmpi {
namespace {

/// Runs the call under a reducer in place of the library's own order.
int replace_blocking(Reduction& reduction, const std::function<int()>& native) {
  if (reduction.is_rebuilt_sum()) {
    exchange_rebuilt_sums(reduction);
    reduction.finish_replaced();
    return MPI_SUCCESS;
  }
  const Session& session = reduction.session;
  int vote = static_cast<int>(reduction.choice);
  if (session.settings.names_sites()) {
    check_mpi(
        PMPI_Allreduce(MPI_IN_PLACE, &vote, 1, MPI_INT, MPI_MIN, reduction.group().communicator()));
  }
  const auto choice = static_cast<ReducerChoice>(vote);
  if (session.reducer(choice).kind() == Reducer::Kind::native) return native();
  const InProgramRounding rounded(reduction.call, session.reducer(choice));
  reduction.collectives(choice).run(rounded.call, reduction.trial);
  reduction.finish_replaced();
  return MPI_SUCCESS;
}

int run_or_abort(Session& session, const Arguments& arguments, const std::function<int()>& native) {
  const ReentryGuard guard;
  try {
    std::optional<Reduction> reduction = Reduction::enter(session, arguments);
    if (!reduction) return native();
    if (reduction->is_only_observed()) return observe_blocking(*reduction, native);
    const auto replace = [&] { return replace_blocking(*reduction, native); };
    return reduction->is_measured() ? observe_blocking(*reduction, replace) : replace();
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
