#include "src/pmpi/process/threads.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <atomic>

#include "src/pmpi/process/environment.hpp"

namespace redscope::pmpi {
namespace {

using SetThreads = void (*)(int);

struct ThreadRuntime {
  const char* set;
  const char* get;
};

/// The wheels of NumPy and SciPy rename OpenBLAS's functions.
constexpr ThreadRuntime kThreadRuntimes[]{
    {"omp_set_num_threads", "omp_get_max_threads"},
    {"openblas_set_num_threads", "openblas_get_num_threads"},
    {"openblas_set_num_threads64_", "openblas_get_num_threads64_"},
    {"scipy_openblas_set_num_threads", "scipy_openblas_get_num_threads"},
    {"scipy_openblas_set_num_threads64_", "scipy_openblas_get_num_threads64_"},
    {"MKL_Set_Num_Threads", "MKL_Get_Max_Threads"}};

constinit std::atomic<SetThreads> set_open_mp_threads = nullptr;

}  // namespace

void ask_for_one_thread() {
  for (const char* const name :
       {"OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "GOTO_NUM_THREADS", "MKL_NUM_THREADS",
        "BLIS_NUM_THREADS", "NUMEXPR_NUM_THREADS", "NUMBA_NUM_THREADS"}) {
    set_variable(name, "1");
  }
}

void set_one_thread(Modules among) {
  for (const ThreadRuntime& runtime : kThreadRuntimes) {
    for (void* const set : other_definitions(runtime.set, among))
      reinterpret_cast<SetThreads>(set)(1);
  }
  set_open_mp_threads = reinterpret_cast<SetThreads>(dlsym(RTLD_DEFAULT, "omp_set_num_threads"));
  dlerror();
}

void keep_one_thread() {
  if (const SetThreads set = set_open_mp_threads) set(1);
}

std::uint64_t most_threads(Modules among) {
  int most = 1;
  for (const ThreadRuntime& runtime : kThreadRuntimes) {
    for (void* const get : other_definitions(runtime.get, among))
      most = std::max(most, reinterpret_cast<int (*)()>(get)());
  }
  return static_cast<std::uint64_t>(most);
}

}  // namespace redscope::pmpi
