#include "src/pmpi/start_up.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <cstdlib>
#include <filesystem>

#include "analysis/trees/reducer_file.hpp"
#include "reducers/exact/default_float_environment.hpp"
#include "reducers/mpi/fixed_collective.hpp"
#include "src/launch/start_signs.hpp"
#include "src/pmpi/arrivals/posted_receives.hpp"
#include "src/pmpi/clock/controlled_clock.hpp"
#include "src/pmpi/host/loaded_modules.hpp"
#include "src/pmpi/host/mpi_sessions.hpp"
#include "src/pmpi/host/other_tools.hpp"
#include "src/pmpi/host/spawned_job.hpp"
#include "src/pmpi/messages/transport.hpp"
#include "src/pmpi/process/conditions.hpp"
#include "src/pmpi/process/rounding.hpp"
#include "src/pmpi/process_life.hpp"
#include "src/pmpi/reductions/background.hpp"
#include "src/pmpi/reductions/non_blocking.hpp"
#include "src/pmpi/reductions/rebuilt_sums.hpp"
#include "src/pmpi/reductions/short_calls.hpp"
#include "src/pmpi/saving/progress_saver.hpp"
#include "src/pmpi/saving/report.hpp"
#include "src/pmpi/saving/result_document.hpp"
#include "support/whole_file.hpp"

namespace redscope::pmpi {
namespace {

constexpr int kProcessBits = 22;  // Linux has no larger process id

/// The time in the high bits, and this process's id in the low ones.
std::uint64_t new_run_id() {
  const auto now =
      std::chrono::system_clock::now().time_since_epoch() / std::chrono::microseconds(1);
  return (static_cast<std::uint64_t>(now) << kProcessBits | static_cast<std::uint64_t>(getpid())) &
         kDigestMask;
}

/// Makes the paths absolute, since the program may change its folder.
void resolve_output_paths(InterposerSettings& settings, bool is_first) {
  if (settings.json.empty() && settings.mode == Mode::observe)
    settings.json = "redscope-observe.json";
  if (std::filesystem::is_directory(settings.json)) {
    settings.json += fmt::format("/redscope-{}-{}.json", name(settings.mode),
                                 settings.run_id % (1U << kProcessBits));
  }
  const auto resolve = [&](std::string& path) {
    if (path.empty() || path == "-") return;
    if (is_first) require_writable(path);
    path = std::filesystem::absolute(path);
  };
  resolve(settings.json);
  for (std::string& picture : settings.pictures) resolve(picture);
}

/// The bitwise OR over all ranks. It aborts after a time, since a rank that lacks the interposer
/// would never answer.
void bitwise_or_with_timeout(std::span<std::uint64_t> words, const InterposerSettings& settings) {
  MPI_Request request = MPI_REQUEST_NULL;
  PMPI_Iallreduce(MPI_IN_PLACE, words.data(), static_cast<int>(words.size()), MPI_UINT64_T, MPI_BOR,
                  MPI_COMM_WORLD, &request);
  const auto deadline =
      std::chrono::steady_clock::now() + std::chrono::seconds(settings.start_seconds);
  for (int is_done = 0; is_done == 0; PMPI_Test(&request, &is_done, MPI_STATUS_IGNORE)) {
    if (std::chrono::steady_clock::now() < deadline) continue;
    abort_job(fmt::format(
        "some ranks did not answer within REDSCOPE_START_SECONDS={}. Every rank needs the "
        "interposer; {}",
        settings.start_seconds,
        find_runtime() != nullptr
            ? "link each program of the job with redscope compile, or run it under redscope fix"
            : "put redscope after the launcher, before each program of the job"));
  }
}

/// The same exchange gives every rank the id that rank 0 picked for the run.
Builds builds_of_job(InterposerSettings& settings) {
  std::array<std::uint64_t, 3> words{find_runtime() != nullptr, find_recording() != nullptr,
                                     settings.run_id};
  bitwise_or_with_timeout(words, settings);
  settings.run_id = words[2];
  return {words[0] != 0, words[1] != 0};
}

/// A rank that has other settings would hang the first reduction.
void check_all_ranks_alike(const InterposerSettings& settings) {
  Digest digest;
  digest.add(settings.mode, settings.seed, settings.keeps_one_tree).add_text(settings.flip);
  digest.add_text(settings.chosen_reducer()).add_text(settings.elsewhere);
  digest.add(settings.rounding, settings.rounding_after, settings.is_traced);
  for (const std::string& site : settings.sites) digest.add_text(site);
  for (const std::string& site : settings.fixed_sites) digest.add_text(site).add(0);
  // The OR of all digests is the complement of the OR of their complements only if all are equal.
  std::array both{digest.value(), ~digest.value()};
  bitwise_or_with_timeout(both, settings);
  if (both[0] != ~both[1]) abort_job("the ranks differ in their REDSCOPE_* variables");
}

/// MPI_Finalize deletes the attributes of MPI_COMM_SELF while collectives still work, and ours
/// last, since it was set first.
void register_finalize_callback() {
  const auto on_delete = [](MPI_Comm, int, void*, void*) {
    const ReentryGuard guard;
    Session::set_current(nullptr);
    finish_pending_calls();
    ShortCalls::close_all();
    finish_background_tasks();
    finish_posted_receives();
    Transport::finish();
    report_at_finalize();
    return MPI_SUCCESS;
  };
  int key = MPI_KEYVAL_INVALID;
  PMPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, on_delete, &key, nullptr);
  PMPI_Comm_set_attr(MPI_COMM_SELF, key, nullptr);
  PMPI_Comm_free_keyval(&key);
}

/// Null if the mode is `off`.
[[gnu::noinline]] Session* make_session() {
  const DefaultFloatEnvironment environment;
  InterposerSettings settings = InterposerSettings::from_environment();
  if (settings.mode == Mode::off) return nullptr;
  if (is_spawned()) {
    std::array<std::uint64_t, 1> first_process{};
    if (Group(MPI_COMM_WORLD).rank() == 0) first_process[0] = static_cast<std::uint64_t>(getpid());
    bitwise_or_with_timeout(first_process, settings);
    keep_apart_from_parent(settings, first_process[0]);
  }
  const Group world(MPI_COMM_WORLD);
  // This comes before the ranks last meet, after which any of them may abort and save its own view.
  const auto prepare_outputs = [&] {
    resolve_output_paths(settings, world.rank() == 0);
    if (world.rank() == 0) save_unfinished(settings, world.size());
  };
  if (world.rank() == 0) settings.run_id = new_run_id();
  const bool knows_outputs = settings.is_mode_given && world.rank() == 0;
  if (knows_outputs) prepare_outputs();
  const Builds builds = builds_of_job(settings);
  if (!settings.is_mode_given && builds.has_rebuilt) settings.mode = Mode::fix;
  if (!knows_outputs) prepare_outputs();
  std::array reducers{Reducer::named("exact"), reducer_from(settings.chosen_reducer()),
                      reducer_from(settings.elsewhere)};
  check_all_ranks_alike(settings);
  return new Session(std::move(settings), std::move(reducers), builds);
}

/// Before MPI_Init: ends the process, with a message, if the program uses another MPI library.
void check_library() {
  if (const char* const signs = std::getenv(kStartSignVariable)) remove_start_signs(signs);
  const std::vector<void*> libraries = other_definitions(kNameOnlyLibrariesHave);
  if (libraries.size() < 2) return;
  say(fmt::format(
      "this program and redscope use different MPI libraries: {} and {}. Build redscope with the "
      "program's, by cmake -DMPI_CXX_COMPILER=ITS_MPICXX",
      frame_at(libraries[0]).module, frame_at(libraries[1]).module));
  std::_Exit(2);
}

/// After MPI_Init. Collective; it does nothing the second time.
void start_session() {
  static bool was_called = false;
  if (was_called) return;
  was_called = true;
  const ReentryGuard guard;
  Session* session = nullptr;
  try {
    session = make_session();
    if (session == nullptr) return;
    schedule_report(*session, Arrivals::finish);
    Arrivals::start(*session);
    impose_conditions(*session);
    set_clock_rank(session->world.rank());
    ProgressSaver::start(*session);
  } catch (const std::exception& error) {
    abort_job(error.what());
  }
  register_finalize_callback();
  prepare_fixed_collectives();
  prepare_handshakes();
  prepare_rebuilt_sums();
  Transport::start(*session);
  Session::set_current(session);
}

/// For a second thread of ours, or a later MPI session. `provided` may be null.
int init_with_threads(int* provided) {
  int level = MPI_THREAD_SINGLE;
  return NEXT_DEFINITION(MPI_Init_thread)(nullptr, nullptr, MPI_THREAD_MULTIPLE,
                                          provided != nullptr ? provided : &level);
}

/// The library sets itself up, and starts its threads, without the imposed rounding mode.
int start_library(const std::function<int()>& init, int* provided) {
  const NearestRounding nearest;
  // A thread watches the receives that are replayed.
  return Arrivals::needs_second_thread() ? init_with_threads(provided) : init();
}

}  // namespace

int handle_init(const std::function<int()>& init, int* provided) {
  if (StartingMpi::is_active()) return init();
  if (claim_borrowed_world(provided)) return MPI_SUCCESS;
  const StartingMpi starting;
  check_library();
  join_other_tools();
  note_mpi_started();
  const int code = start_library(init, provided);
  if (code == MPI_SUCCESS) start_session();
  return code;
}

void borrow_world() {
  if (is_switched_off() || StartingMpi::is_active()) return;
  static std::mutex mutex;  // several threads may each start a session
  const std::lock_guard lock(mutex);
  int is_started = 0;
  int is_ended = 0;
  PMPI_Initialized(&is_started);
  PMPI_Finalized(&is_ended);
  if (is_ended != 0)
    say("MPI_Session_init came after MPI_Finalize; its reductions are not covered");
  if (is_started != 0 || is_ended != 0) return;
  const auto init = [] { return init_with_threads(nullptr); };
  if (handle_init(init) != MPI_SUCCESS) abort_job("cannot start MPI_COMM_WORLD for a session");
  mark_world_as_borrowed();
}

}  // namespace redscope::pmpi
