/* The time of each kernel as redscope compile builds it, over that of its plain build. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "rebuilt_kernels.h"

enum { kTurns = 101, kTermsPerTurn = 1000000 };

static double x[kLongest], y[kLongest], z[kLongest];
static int row_starts[kLongest / kRowLength + 1], columns[kLongest];

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return 1e9 * (double)time.tv_sec + (double)time.tv_nsec;
}

static double nanoseconds_per_term(const struct Kernel* kernel) {
  const struct Problem problem = {kernel->terms, x, y, z, row_starts, columns};
  const int repeats = kTermsPerTurn / kernel->terms + 1;
  const double start = now();
  for (int i = 0; i < repeats; i++) kernel->run(&problem);
  return (now() - start) / repeats / kernel->terms;
}

static int compare(const void* a, const void* b) {
  return (*(const double*)a > *(const double*)b) - (*(const double*)a < *(const double*)b);
}

static double median(double* values) {
  qsort(values, kTurns, sizeof *values, compare);
  return values[kTurns / 2];
}

int main(void) {
  for (int k = 0; k < kLongest; k++) {
    x[k] = drand48() - 0.5;
    y[k] = drand48() - 0.5;
    columns[k] = k / kRowLength + k % 3 + k / 3 % 3 * 40 + k / 9 % 3 * 1600;
    row_starts[k / kRowLength + 1] = k + 1;
  }
  printf("%-28s %8s %18s %8s\n", "kernel", "terms", "plain, ns a term", "ratio");
  for (int k = 0; k < kKernels; k++) {
    double times[kTurns], ratios[kTurns];
    for (int turn = 0; turn < kTurns; turn++) {
      times[turn] = nanoseconds_per_term(&plain[k]);
      ratios[turn] = nanoseconds_per_term(&rebuilt[k]) / times[turn];
    }
    printf("%-28s %8d %18.2f %8.2f\n", plain[k].name, plain[k].terms, median(times),
           median(ratios));
  }
}
