// Time steps on a ring of cells. A mistake sets in at the step from=N.

#include "tests/corpus/corpus.h"

enum { kMostCells = 1000, kHalo = 2 };

static real storage[kMostCells + 2 * kHalo], change[kMostCells];
static real* const u = storage + kHalo;
static int cells, own;

static void fill(int count, real mean) {
  cells = count;
  own = first_of(cells, rank + 1, ranks) - first_of(cells, rank, ranks);
  for (int i = 0; i < own; ++i) u[i] = mean + noise(first_of(cells, rank, ranks) + i);
}

static void exchange(int step) {
  const int is_due = step >= (int)option("from", 0);
  const int left = (rank + ranks - 1) % ranks, right = (rank + 1) % ranks;
  if (is_due && has_bug("stale") && step % 3 == 2) return;
  MPI_Sendrecv(u, kHalo, REAL_TYPE, left, 0, u + own, kHalo, REAL_TYPE, right, 0, MPI_COMM_WORLD,
               MPI_STATUS_IGNORE);
  if (is_due && has_bug("one-way")) return;
  MPI_Sendrecv(u + own - kHalo, kHalo, REAL_TYPE, right, 1, u - kHalo, kHalo, REAL_TYPE, left, 1,
               MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  if (is_due && has_bug("float-halo")) u[-1] = (float)u[-1], u[own] = (float)u[own];
}

static real mean_power(int exponent) {
  real sum = 0;
  for (int i = 0; i < own; ++i) sum += exponent == 1 ? u[i] : u[i] * u[i];
  return global_sum(sum) / (real)cells;
}

static void save_field(void) {
  static real all[kMostCells];
  int counts[ranks], firsts[ranks];
  for (int i = 0; i < ranks; ++i) {
    firsts[i] = first_of(cells, i, ranks);
    counts[i] = first_of(cells, i + 1, ranks) - firsts[i];
  }
  MPI_Gatherv(u, own, REAL_TYPE, all, counts, firsts, REAL_TYPE, 0, MPI_COMM_WORLD);
  save(all, cells);
}

/// Diffusion at rate=X, with a thermostat that draws the mean toward 2.
static void heat(void) {
  const real rate = option("rate", 0.2);
  fill(kMostCells, 1);
  for (int step = 0; step < 60; ++step) {
    exchange(step);
    const real heating = (2 - mean_power(1)) / 20;
    for (int i = 0; i < own; ++i) change[i] = rate * (u[i + 1] - 2 * u[i] + u[i - 1]) + heating;
    for (int i = 0; i < own; ++i) u[i] += change[i];
    if (step % 10 == 9) show_step(step, "energy", mean_power(2));
  }
  save_field();
}

/// Lorenz's chaotic model of 1996, with a forcing that depends on the mean.
static void weather(void) {
  const int steps = (int)option("steps", 4000);
  fill(40, 4);
  real forcing = 8;
  for (int step = 0; step < steps; ++step) {
    exchange(step);
    if (step % 10 == 0) forcing = 10 - mean_power(1) / 2;
    for (int i = 0; i < own; ++i) change[i] = (u[i + 1] - u[i - 2]) * u[i - 1] - u[i] + forcing;
    for (int i = 0; i < own; ++i) u[i] += change[i] / 100;
    if (step % 100 == 99) show_step(step, "energy", mean_power(2));
  }
}

int main(int argc, char** argv) {
  const Kernel kernels[] = {{"heat", heat}, {"weather", weather}, {NULL, NULL}};
  return run_kernel(argc, argv, kernels);
}
