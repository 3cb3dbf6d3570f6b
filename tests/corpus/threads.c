// Sums over OpenMP threads, and then over ranks.

#include <omp.h>

#include "tests/corpus/corpus.h"

enum { kLength = 40001 };

static real x[kLength], y[kLength];

static void variance(void) {
  const int begin = first_of(kLength, rank, ranks), end = first_of(kLength, rank + 1, ranks);
  real sum = 0, squares = 0;
#pragma omp parallel for reduction(+ : sum)
  for (int i = begin; i < end; ++i) sum += x[i] = exp(noise(i));
  const real mean = global_sum(sum) / kLength;
#pragma omp parallel for reduction(+ : squares)
  for (int i = begin; i < end; ++i) squares += (x[i] - mean) * (x[i] - mean);
  show("mean", mean);
  show("variance", global_sum(squares) / kLength);
}

/// Shares out the work by hand. Each thread's sum should start from 0, and the total from size=X.
static void chunks(void) {
  const int begin = first_of(kLength, rank, ranks), n = first_of(kLength, rank + 1, ranks) - begin;
  const real start = rank == 0 ? option("size", 0) : 0;
  real total = 0;
#pragma omp parallel
  {
    const int thread = omp_get_thread_num(), threads = omp_get_num_threads();
    real mine = thread == 0 || has_bug("constant") ? start : 0;
    for (int i = first_of(n, thread, threads); i < first_of(n, thread + 1, threads); ++i)
      mine += sqrt(noise(begin + i));
#pragma omp critical
    total += mine;
  }
  show("total", global_sum(total));
}

/// Correlates a signal with its mirror image. The second loop needs all that the first wrote.
static void mirror(void) {
  const int waits = !has_bug("race");
  real sum = 0;
  for (int i = 0; i < kLength; ++i) x[i] = y[i] = noise(i + rank);
  for (int pass = 0; pass < 5; ++pass) {
#pragma omp parallel
    {
#pragma omp for schedule(static) nowait
      for (int i = 0; i < kLength; ++i) y[i] += sin(x[i]) / 100;
      if (waits) {
#pragma omp barrier
      }
#pragma omp for schedule(static) reduction(+ : sum)
      for (int i = 0; i < kLength; ++i) sum += x[i] * y[kLength - 1 - i];
    }
  }
  show("correlation", global_sum(sum));
}

int main(int argc, char** argv) {
  const Kernel kernels[] = {
      {"variance", variance}, {"chunks", chunks}, {"mirror", mirror}, {NULL, NULL}};
  return run_kernel(argc, argv, kernels);
}
