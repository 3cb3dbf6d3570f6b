#include "src/pmpi/blocking.hpp"

#include <fmt/core.h>

#include "src/pmpi/observer.hpp"
#include "src/pmpi/wide_check.hpp"
#include "support/user_error.hpp"

namespace redscope::pmpi {
namespace {

/// Runs the call under a reducer in place of the library's own order.
int replace_blocking(const Reduction& reduction, const std::function<int()>& native) {
  const Session& session = reduction.session;
  Communicator& communicator = *reduction.communicator;
  int vote = static_cast<int>(reduction.choice);
  if (session.settings.names_sites()) {
    check_mpi(PMPI_Allreduce(MPI_IN_PLACE, &vote, 1, MPI_INT, MPI_MIN,
                             communicator.group.communicator()));
  }
  const Reducer& reducer = session.reducer(static_cast<ReducerChoice>(vote));
  if (reducer.kind() == Reducer::Kind::native) return native();
  std::optional<Collectives>& collectives =
      communicator.collectives[static_cast<std::size_t>(vote)];
  if (!collectives)
    collectives.emplace(communicator.group.communicator(), reducer)
        .set_node_leaders(communicator.node_leaders);
  collectives->run(reduction.call, reduction.trial);
  reduction.finish_replaced();
  return MPI_SUCCESS;
}

}  // namespace

int run_blocking(Session& session, const Arguments& arguments, const std::function<int()>& native) {
  const ReentryGuard guard;
  try {
    const std::optional<Reduction> reduction = Reduction::enter(session, arguments);
    if (session.is_observing()) {
      return reduction ? observe_blocking(*reduction, native)
                       : observe_uncovered(session, arguments, native);
    }
    if (!reduction) return native();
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

}  // namespace redscope::pmpi
