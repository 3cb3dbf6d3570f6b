#include "src/pmpi/saving/report.hpp"

#include <unistd.h>

#include <atomic>
#include <utility>

#include "reducers/exact/default_float_environment.hpp"
#include "src/pmpi/process/conditions.hpp"
#include "src/pmpi/saving/progress_saver.hpp"
#include "src/pmpi/saving/report_process.hpp"
#include "src/pmpi/saving/result_document.hpp"

namespace redscope::pmpi {
namespace {

/// Taken by whichever of MPI_Finalize, MPI_Abort and exit comes first, so that one alone reports.
std::atomic<Session*> unreported_session = nullptr;
AddObservations add_other_observations = nullptr;
pid_t rank_process = 0;  // a forked child inherits our exit handler
std::atomic<bool> is_finalized = false;

/// Up a binomial tree, so that no rank holds more than two ranks' worth.
void merge_on_rank_zero(Observations& seen, const Group& world) {
  // A split, unlike a duplicate, runs none of the program's callbacks.
  MPI_Comm own = MPI_COMM_NULL;
  PMPI_Comm_split(MPI_COMM_WORLD, 0, 0, &own);
  for (std::size_t gap = 1; gap < world.size() && world.rank() % gap == 0; gap *= 2) {
    const auto partner = static_cast<int>(world.rank() ^ gap);
    if ((world.rank() & gap) != 0) {
      const std::vector<std::uint8_t> bytes = Document::of(seen).bytes();
      PMPI_Send(bytes.data(), static_cast<int>(bytes.size()), MPI_BYTE, partner, 0, own);
    } else if (world.rank() + gap < world.size()) {
      MPI_Status status;
      int size = 0;
      PMPI_Probe(partner, 0, own, &status);
      PMPI_Get_count(&status, MPI_BYTE, &size);
      std::vector<std::uint8_t> bytes(static_cast<std::size_t>(size));
      PMPI_Recv(bytes.data(), size, MPI_BYTE, partner, 0, own, MPI_STATUS_IGNORE);
      seen.merge(Document::from_bytes(bytes).as<Observations>());
    }
  }
  PMPI_Comm_free(&own);
}

Printed what_to_print(const Session& session, const Observations& seen) {
  if (session.settings.is_quiet) return Printed::nothing;
  if (!session.prints_only_inexact()) return Printed::report;
  if (session.world.rank() == 0 && !seen.inexact.empty()) return Printed::inexact_calls;
  return Printed::nothing;
}

void save_and_print(const Session& session, InterposedRun run,
                    const std::optional<SoftError::Flip>& flip) {
  const Printed printed = what_to_print(session, run.seen);
  deliver(result_document(session, std::move(run), flip), session.settings, printed);
}

// These two are not inlined, so that no arithmetic moves out of the DefaultFloatEnvironment.

[[gnu::noinline]] void report_all_ranks(Session& session) {
  if (session.is_rebuilt)
    session.note_runtime_doubts(session.world.greatest(session.has_reduced_floats ? 1 : 0) > 0);
  InterposedRun run;
  std::unique_lock lock(session.mutex);
  run.seen = observations_in(session.ledger, session.world.rank());
  std::optional<SoftError::Flip> flip;
  if (!session.settings.flip.empty()) flip = session.soft_error.flip();
  lock.unlock();  // the saver goes on while we wait for ranks that may never come

  add_other_observations(run.seen);
  merge_on_rank_zero(run.seen, session.world);
  ProgressSaver* const saver = ProgressSaver::current();
  if (saver != nullptr) saver->stop();
  if (flip) session.world.broadcast(*flip, static_cast<int>(session.soft_error.rank()));
  if (session.world.rank() != 0) return;
  try {
    save_and_print(session, std::move(run), flip);
    if (saver != nullptr) saver->remove_parts();
  } catch (const std::exception& error) {
    say(error.what());
  }
}

[[gnu::noinline]] void report_this_rank(Session& session) {
  ProgressSaver* const saver = ProgressSaver::current();
  const std::size_t rank = session.world.rank();
  InterposedRun run;
  run.is_unfinished = true;
  run.only_rank = rank;
  session.note_runtime_doubts(session.has_reduced_floats);
  std::unique_lock lock(session.mutex);
  // The saver has the trace in its log, and adds it below.
  run.seen = saver != nullptr ? observations_so_far(session.ledger, rank)
                              : observations_in(session.ledger, rank);
  std::optional<SoftError::Flip> flip;
  if (session.soft_error.flip().was_made) flip = session.soft_error.flip();
  lock.unlock();

  add_other_observations(run.seen);
  if (saver != nullptr) {
    saver->stop();
    saver->save_last(run);
  }
  try {
    save_and_print(session, std::move(run), flip);
  } catch (const std::exception& error) {
    say(error.what());
  }
}

/// For a program that exits without MPI_Finalize. This runs after its own exit handlers, one of
/// which may yet make that call.
[[gnu::destructor]] void report_at_exit() { report_early_end(); }

}  // namespace

void schedule_report(Session& session, AddObservations add_observations) {
  rank_process = getpid();
  add_other_observations = add_observations;
  unreported_session = &session;
}

void report_at_finalize() {
  Session* const session = unreported_session.exchange(nullptr);
  if (session == nullptr) return;
  note_final_conditions(*session);
  const DefaultFloatEnvironment environment;
  report_all_ranks(*session);
  is_finalized = true;
}

void report_early_end() {
  if (getpid() != rank_process) return;
  const ReentryGuard guard;
  if (Session* const session = unreported_session.exchange(nullptr)) {
    const DefaultFloatEnvironment environment;
    report_this_rank(*session);
  }
  await_report();
  // Rank 0 cannot remove the parts of a node that does not share its folder.
  if (is_finalized && ProgressSaver::current() != nullptr) ProgressSaver::current()->remove_parts();
}

}  // namespace redscope::pmpi
