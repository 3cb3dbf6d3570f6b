#include "src/pmpi/process/conditions.hpp"

#include <algorithm>

#include "src/pmpi/host/mpi_sessions.hpp"
#include "src/pmpi/process/environment.hpp"
#include "src/pmpi/process/process_settings.hpp"
#include "src/pmpi/process/rounding.hpp"
#include "src/pmpi/process/threads.hpp"

namespace redscope::pmpi {
namespace {

void note_threads(Session& session) {
  const std::uint64_t most = most_threads(Modules::all);
  const std::lock_guard lock(session.mutex);
  std::uint64_t& threads = session.ledger.conditions.threads;
  threads = std::max(threads, most);
}

}  // namespace

void impose_first_conditions() {
  static constinit std::atomic_flag was_called;
  if (was_called.test_and_set()) return;
  const ProcessSettings& settings = process_settings();
  if (settings.has_one_thread) ask_for_one_thread();
  if (settings.rounding == RoundingMode::nearest) return;
  set_variable("PYTHONDONTWRITEBYTECODE", "1");  // its constants would be rounded in this mode
  if (!settings.is_rounding_late) impose_rounding(settings.rounding);
}

void impose_conditions(Session& session) {
  const InterposerSettings& settings = session.settings;
  session.ledger.conditions.rounding = settings.rounding;
  note_conditions(session);
  // The mode is not in force yet in redscope's own MPI commands, or if the program has set another.
  if (settings.rounding != RoundingMode::nearest && settings.rounding_after == 0 &&
      (!is_rounding_imposed() || !is_in_force(settings.rounding))) {
    impose_rounding_on_team(settings.rounding);
  }
  if (settings.has_one_thread) set_one_thread(Modules::all);
  note_threads(session);
}

bool note_conditions(Session& session) {
  if (is_in_force(imposed_rounding.load(std::memory_order_relaxed)))
    return session.settings.rounding == RoundingMode::nearest;
  const std::lock_guard lock(session.mutex);
  session.ledger.conditions.has_own_rounding = true;
  return false;
}

void note_final_conditions(Session& session) {
  note_open_mpi_sessions(session);
  note_conditions(session);
  note_threads(session);
}

bool rounds_to_nearest(const Session& session) {
  return session.settings.rounding == RoundingMode::nearest && is_in_force(RoundingMode::nearest);
}

}  // namespace redscope::pmpi
