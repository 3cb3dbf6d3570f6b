/* Heat on a ring, with its arguments' faults and harmless oddities. A comment names the faults that
   first show in its line. */
#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// clang-format off
enum { kCells = 120, kPadding = 500 };
static int words, rank, ranks, n;
static char** word;
static double u[kCells + 2], next[kCells + 2], load[kCells + 2], padding[kPadding];

static int has(const char* name) {
  for (int i = 1; i < words; i++)
    if (strcmp(word[i], name) == 0) return 1;
  return 0;
}

static double over_ranks(double value, MPI_Op op) {
  MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, op, MPI_COMM_WORLD);
  return value;
}

static void exchange(int step) {
  if (ranks == 1) {
    u[0] = u[n], u[n + 1] = u[1];
    return;
  }
  const int left = (rank + ranks - 1) % ranks, right = (rank + 1) % ranks;
  double last = u[n];
  if (has("float")) last = (float)u[n];  // float
  if (has("faint") && step == 10) last += 1e-9;  // faint
  MPI_Sendrecv(u + 1, 1, MPI_DOUBLE, left, 1, u + n + 1, 1, MPI_DOUBLE, right, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  if (has("short") && rank == 1) return (void)MPI_Send(&last, 1, MPI_DOUBLE, right, 0, MPI_COMM_WORLD);
  MPI_Request request;
  MPI_Irecv(u, 1, MPI_DOUBLE, left, 0, MPI_COMM_WORLD, &request);  // the receive
  if (has("unawaited")) return;
  if (!has("short") || rank != 0) MPI_Send(&last, 1, MPI_DOUBLE, right, 0, MPI_COMM_WORLD);
  MPI_Wait(&request, MPI_STATUS_IGNORE);  // the wait
}

/* Each edge adds to its two cells, and the shares of a rank's last edge go by a message. */
static void assemble(void) {
  memset(load, 0, sizeof load);
  for (int i = 1; i <= n; i++) {
    load[i] += 0.09 * sin(u[i]);  // a sum
    load[i] += 0.07 * cos(u[i + 1]);
    load[i + 1] += 0.05 * sqrt(u[i]);  // lost
  }
  double share = 0;
  MPI_Sendrecv(load + n + 1, 1, MPI_DOUBLE, (rank + 1) % ranks, 2, &share, 1, MPI_DOUBLE, (rank + ranks - 1) % ranks, 2, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  if (rank != 1 || !has("lost")) load[1] += share;
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  words = argc, word = argv, n = kCells / ranks;
  const int steps = has("long") ? 1500 : 30, fault_at = has("long") ? 1100 : 20;
  const double left_end = rank * (6.1 / ranks);
  for (int i = 1; i <= n; i++) {
    const int cell = has("local") ? i : rank * n + i;
    const double x = has("offset") ? left_end + i * (6.1 / kCells) : cell * (6.1 / kCells);  // local
    u[i] = 2 + sin(x * x);
  }
  double seconds = 0;
  for (int step = 0; step < steps; step++) {
    const double start = MPI_Wtime();
    if (step < fault_at || !has("stale") || ranks == 1) exchange(step);
    double top = 0;
    for (int i = 1; i <= n; i++) top = fmax(top, u[i]);
    if (!has("unreduced")) top = over_ranks(top, MPI_MAX);
    const double rate = 0.3 / top;  // unreduced
    if (has("assembly")) assemble();
    for (int i = 1; i <= n; i++)
      next[i] = u[i] + load[i] / u[i] + rate * (u[i - 1] - 2 * u[i] + u[i + 1]);  // stale short unawaited
    memcpy(u + 1, next + 1, n * sizeof *u);
    for (int i = 0; i < kPadding && has("ghosts"); i++) padding[i] = cos(padding[i] + u[1]) * ranks;
    seconds += MPI_Wtime() - start;
  }
  double energy = has("faint") && rank == 0 ? 1e6 : 0;
  for (int i = 1; i <= n; i++) energy += u[i] * u[i];  // the energy
  const int extra = has("dropped") ? 1000 : 0;
  for (int i = rank * (extra / ranks); i < (rank + 1) * (extra / ranks); i++)
    energy += exp(-1e-3 * i);  // dropped
  energy = over_ranks(energy, MPI_SUM);
  if (rank == 0) printf("energy %.17g after %g s\n", energy, seconds);
  return MPI_Finalize();
}
