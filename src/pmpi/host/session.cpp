#include "src/pmpi/host/session.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <atomic>
#include <utility>

#include "src/pmpi/host/loaded_modules.hpp"

namespace redscope::pmpi {
namespace {

std::atomic<Session*> current_session = nullptr;

constexpr std::array kChoices{ReducerChoice::fixed, ReducerChoice::chosen,
                              ReducerChoice::elsewhere};

/// How many calls this rank traces in full. Rank 0 traces those on MPI_COMM_WORLD, and gets the
/// whole window. The others share four windows, a chosen limit on the size of the result.
std::size_t trace_window(const InterposerSettings& settings, const Group& world) {
  if (world.rank() == 0) return settings.trace_calls;
  return std::min(settings.trace_calls, 4 * settings.trace_calls / world.size());
}

/// Whether the process has loaded a GPU runtime of AMD or Intel, whose memory cannot be staged.
bool has_other_gpu_runtime() {
  for (const char* const name : {"libamdhip64.so", "libhsa-runtime64.so", "libze_loader.so"}) {
    if (void* const library = open_if_loaded(name)) {
      dlclose(library);
      return true;
    }
  }
  return false;
}

/// The program has had no time to set an attribute. A blocking call would make MPICH change its
/// algorithms earlier.
MPI_Comm duplicate_of_world() {
  MPI_Comm own = MPI_COMM_NULL;
  MPI_Request request = MPI_REQUEST_NULL;
  check_mpi(PMPI_Comm_idup(MPI_COMM_WORLD, &own, &request));
  check_mpi(PMPI_Wait(&request, MPI_STATUS_IGNORE));
  return own;
}

}  // namespace

Session::Session(InterposerSettings given, std::array<Reducer, 3> reducers, Builds builds)
    : settings(std::move(given)),
      is_rebuilt(builds.has_rebuilt),
      runtime(find_runtime()),
      is_recording(builds.has_recording),
      tracing(find_recording()),
      own_world(duplicate_of_world()),
      communicators(std::ranges::any_of(reducers, &Reducer::needs_nodes)
                        ? world.node_leaders()
                        : std::vector<std::uint32_t>{}),
      stack_depth(is_measuring() || settings.names_sites() || settings.lists_sites ? settings.depth
                                                                                   : 0),
      has_other_gpus(world.greatest(has_other_gpu_runtime() ? 1 : 0) > 0),
      reducers_(std::move(reducers)),
      chosen_(site_ids(settings.sites)),
      fixed_(site_ids(settings.fixed_sites)) {
  ledger.trace = Trace(settings.trace_from, trace_window(settings, world));
  ledger.is_rebuilt = is_rebuilt;
  if (runtime != nullptr) runtime->note_interposer();
  if (tracing != nullptr) tracing->note_rank(settings.run_id, static_cast<int>(world.rank()));
}

Session* Session::current() {
  return ReentryGuard::is_active() ? nullptr : current_session.load(std::memory_order_acquire);
}

void Session::set_current(Session* session) { current_session = session; }

ReducerChoice Session::choice_for(SiteId site) const {
  if (std::ranges::count(fixed_, site) > 0) return ReducerChoice::fixed;
  if (chosen_.empty() || std::ranges::count(chosen_, site) > 0) return ReducerChoice::chosen;
  return ReducerChoice::elsewhere;
}

bool Session::may_vote_for(ReducerChoice choice) const {
  return choice == ReducerChoice::chosen ||
         !(choice == ReducerChoice::fixed ? fixed_ : chosen_).empty();
}

bool Session::may_choose(Reducer::Kind kind) const {
  return std::ranges::any_of(kChoices, [&](ReducerChoice choice) {
    return may_vote_for(choice) && reducer(choice).kind() == kind;
  });
}

bool Session::may_choose_a_tree() const {
  return std::ranges::any_of(kChoices, [&](ReducerChoice choice) {
    const Reducer::Kind kind = reducer(choice).kind();
    return may_vote_for(choice) && kind != Reducer::Kind::exact && kind != Reducer::Kind::native;
  });
}

[[gnu::noinline]] void Session::count_uncovered(const char* call, Reason reason) {
  if (is_rebuilt && reason.can_round) count_inexact(call, reason.text);
  const std::lock_guard lock(mutex);
  ++ledger.uncovered[{call, reason}];
}

[[gnu::noinline]] void Session::count_inexact(const char* call, std::string_view reason) {
  const ReturnAddresses stack(settings.depth);
  const std::lock_guard lock(mutex);
  ++ledger.inexact_calls[{&inexact_sites.find(call, stack), reason}];
}

void Session::note_doubt(std::string_view where, std::string_view reason) {
  const std::lock_guard lock(mutex);
  ledger.doubts.emplace(where, reason);
}

void Session::note_runtime_doubts(bool is_job_summing) {
  if (runtime == nullptr) return;
  auto note = [&](const compiled::Doubt& doubt) {
    if (is_job_summing || !doubt.needs_reduction) note_doubt(doubt.where, doubt.reason);
  };
  runtime->for_each_doubt(&note, [](void* context, const compiled::Doubt& doubt) {
    (*static_cast<decltype(note)*>(context))(doubt);
  });
}

void Session::forget_sums(std::span<const std::byte> bytes) const {
  if (runtime != nullptr && !bytes.empty()) runtime->forget(bytes.data(), bytes.size());
}

const compiled::Operands* find_runtime() {
  return static_cast<const compiled::Operands*>(dlsym(RTLD_DEFAULT, compiled::kOperandsSymbol));
}

const compiled::Tracing* find_tracing() {
  return static_cast<const compiled::Tracing*>(dlsym(RTLD_DEFAULT, compiled::kTracingSymbol));
}

const compiled::Tracing* find_recording() {
  const compiled::Tracing* const tracing = find_tracing();
  return tracing != nullptr && tracing->is_on() ? tracing : nullptr;
}

}  // namespace redscope::pmpi
