#include "src/pmpi/host/conditions.hpp"

#include <algorithm>
#include <cfenv>
#include <filesystem>

#include "reducers/exact/default_float_environment.hpp"
#include "src/pmpi/host/loaded_modules.hpp"
#include "src/pmpi/host/mpi_sessions.hpp"

namespace redscope::pmpi {
namespace {

bool had_threads_before_init = false;

int fenv_mode(RoundingMode mode) {
  constexpr std::array kFenvModes{FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
  return kFenvModes[static_cast<std::size_t>(mode)];
}

bool is_in_force(RoundingMode mode) {
#ifdef __x86_64__
  // fegetround reads only the x87 unit. MXCSR has the same two bits, three places higher.
  if (static_cast<int>(_MM_GET_ROUNDING_MODE() >> 3) != fenv_mode(mode)) return false;
#endif
  return std::fegetround() == fenv_mode(mode);
}

void note_rounding(Session& session, RoundingMode expected) {
  if (is_in_force(expected)) return;
  const std::lock_guard lock(session.mutex);
  session.ledger.conditions.has_own_rounding = true;
}

/// A new thread starts with its creator's mode, but OpenMP's may exist already.
void set_rounding(RoundingMode mode) {
  const auto set = [](void* wanted) { std::fesetround(*static_cast<int*>(wanted)); };
  int wanted = fenv_mode(mode);
  set(&wanted);
  if (!had_threads_before_init) return;
  // What `#pragma omp parallel` calls. The runtimes of LLVM and Intel have it too.
  using Parallel = void (*)(void (*body)(void*), void* data, unsigned threads, unsigned flags);
  for (void* const parallel : other_definitions("GOMP_parallel"))
    reinterpret_cast<Parallel>(parallel)(set, &wanted, 0, 0);
}

void set_one_thread() {
  for (const char* const name :
       {"omp_set_num_threads", "openblas_set_num_threads", "MKL_Set_Num_Threads"}) {
    for (void* const set : other_definitions(name)) reinterpret_cast<void (*)(int)>(set)(1);
  }
}

void note_threads(Session& session) {
  int most = 1;
  for (const char* const name :
       {"omp_get_max_threads", "openblas_get_num_threads", "MKL_Get_Max_Threads"}) {
    for (void* const get : other_definitions(name))
      most = std::max(most, reinterpret_cast<int (*)()>(get)());
  }
  const std::lock_guard lock(session.mutex);
  std::uint64_t& threads = session.ledger.conditions.threads;
  threads = std::max(threads, static_cast<std::uint64_t>(most));
}

}  // namespace

void note_early_threads() {
  std::error_code ignored;
  had_threads_before_init =
      std::distance(std::filesystem::directory_iterator("/proc/self/task", ignored), {}) > 1;
}

void impose_conditions(Session& session) {
  const InterposerSettings& settings = session.settings;
  session.ledger.conditions.rounding = settings.rounding;
  note_rounding(session, RoundingMode::nearest);
  if (settings.rounding != RoundingMode::nearest) set_rounding(settings.rounding);
  if (settings.has_one_thread) set_one_thread();
  note_threads(session);
}

void note_conditions(Session& session) { note_rounding(session, session.settings.rounding); }

void note_final_conditions(Session& session) {
  note_open_mpi_sessions(session);
  note_rounding(session, session.settings.rounding);
  note_threads(session);
}

bool rounds_to_nearest(const Session& session) {
  return session.settings.rounding == RoundingMode::nearest && is_in_force(RoundingMode::nearest);
}

}  // namespace redscope::pmpi
