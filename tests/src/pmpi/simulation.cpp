// A program with two sums that move its output, among several that do not. On 3 ranks, the drift is
// 0 or 1 by the order. `simulation crash` and `simulation hang` do that if it is not as in rank
// order. `simulation one_sided` also makes a sum that redscope does not cover.

#include <mpi.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <string>

namespace {

int rank = 0;

double sum(double value) {
  MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  return value;
}

double cancelling() { return rank == 0 ? 1 : rank == 1 ? 1e16 : rank == 2 ? -1e16 : 0; }

[[gnu::noinline]] double find_drift() { return sum(cancelling()) + 0.0; }
[[gnu::noinline]] double find_energy() { return sum(0.1 * (rank + 1)) + 0.0; }
[[gnu::noinline]] double count_atoms() { return sum(100) + 0.0; }
[[gnu::noinline]] double find_rough_mass() { return sum(0.1 * (rank + 1)) + 1.0; }
[[gnu::noinline]] double find_unused() { return sum(cancelling()) + 1.0; }

}  // namespace

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  const std::string mishap = argc > 1 ? argv[1] : "";
  const double start = MPI_Wtime();
  const double atoms = count_atoms();
  const double energy = find_energy();
  const double unused = find_unused();
  const double drift = find_drift();
  const double mass = find_rough_mass() + 0 * unused;
  if (mishap == "one_sided") {
    const double share = cancelling();
    double* total = nullptr;
    MPI_Win window = MPI_WIN_NULL;
    MPI_Win_allocate(sizeof *total, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &total, &window);
    *total = 0;
    MPI_Win_fence(0, window);
    MPI_Accumulate(&share, 1, MPI_DOUBLE, 0, 0, 1, MPI_DOUBLE, MPI_SUM, window);
    MPI_Win_fence(0, window);
    MPI_Win_free(&window);
  }
  if (rank == 0) {
    std::printf("atoms %g, mass %.3f\n", atoms, mass);
    for (int step = 0; step < (drift == 0 ? 2 : 3); ++step)
      std::printf("step %d residual %g\n", step, 1.0 / (step + 1));
    std::printf("energy %.17g after %.9f s\n", energy, MPI_Wtime() - start);
    std::fflush(stdout);
    if (drift != 0 && mishap == "crash") std::abort();
    if (drift != 0 && mishap == "hang") pause();
    std::printf("drift %g\n", drift);
  }
  MPI_Finalize();
}
