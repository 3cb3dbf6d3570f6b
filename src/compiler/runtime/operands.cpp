// The runtime's start and end, and what it offers the interposer.

#include "src/compiler/runtime/operands.hpp"

#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "src/compiler/runtime/doubts.hpp"
#include "src/compiler/runtime/memory.hpp"
#include "src/compiler/runtime/wide_residuals.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): it is null unless the process has MPI
extern "C" [[gnu::weak, gnu::visibility("default")]] int PMPI_Initialized(int* flag);

namespace redscope::compiled {
namespace {

std::atomic<bool> has_interposer;
pid_t first_process = 0;

bool add_sum_behind(const void* address, std::size_t bytes, ExactSum& total) {
  const double value = memory::load(address, bytes);
  const double residual = redscope_compile_find(memory::address_of(address), value, bytes);
  if (!is_sum(residual)) return false;
  total += value;
  add_residual(total, residual);
  return true;
}

void note_mpi() {
  redscope_compile_flags.is_parallel = redscope_compile_flags.has_layouts = ~Address{0};
}

void note_interposer() {
  has_interposer = true;
  note_mpi();
}

[[gnu::constructor]] void look_for_mpi() {
  first_process = getpid();
  if (PMPI_Initialized != nullptr) note_mpi();
}

[[gnu::destructor]] void say_what_may_differ() {
  if (has_interposer || redscope_compile_flags.is_parallel == 0 || getpid() != first_process)
    return;
  int used_mpi = 0;
  if (PMPI_Initialized != nullptr && PMPI_Initialized(&used_mpi) == 0 && used_mpi != 0) {
    std::fputs(
        "redscope: the exact sums did not reach MPI (link with redscope compile, or run under "
        "redscope fix), so results may depend on the ranks and threads\n",
        stderr);
    return;
  }
  const char* const quiet = std::getenv("REDSCOPE_QUIET");
  if (quiet == nullptr || std::string_view(quiet) != "1") print_doubts();
}

}  // namespace

Flags redscope_compile_flags{};

void redscope_compile_note_threads() { redscope_compile_flags.has_layouts = ~Address{0}; }
void redscope_compile_note_merges() { redscope_compile_flags.merges_arrays = ~Address{0}; }

extern "C" [[gnu::visibility("default")]] const Operands redscope_compile_operands{
    memory::may_have, add_sum_behind, memory::forget, memory::for_each_residual,
    memory::keep,     for_each_doubt, note_interposer};

}  // namespace redscope::compiled
