/* Compiled twice, plainly and by redscope compile, with KERNELS as the name of each set. */
#include "rebuilt_kernels.h"

static double dot(const struct Problem* problem) {
  const double *x = problem->x, *y = problem->y;
  const int n = problem->n;
  double sum = 0;
  for (int i = 0; i < n; i++) sum += x[i] * y[i];
  return problem->z[0] = sum;
}

static double sum(const struct Problem* problem) {
  double total = 0;
  for (int i = 0; i < problem->n; i++) total += problem->x[i];
  return problem->z[0] = total;
}

static double dot_in_memory(const struct Problem* problem) {
  problem->z[0] = 0;
  for (int i = 0; i < problem->n; i++) problem->z[0] += problem->x[i] * problem->y[i];
  return problem->z[0];
}

__attribute__((noinline)) static void tally(double* total, double term) { *total += term; }

static double dot_by_calls(const struct Problem* problem) {
  problem->z[0] = 0;
  for (int i = 0; i < problem->n; i++) tally(problem->z, problem->x[i] * problem->y[i]);
  return problem->z[0];
}

static double sparse_product(const struct Problem* problem) {
  for (int row = 0; row < problem->n / kRowLength; row++) {
    double sum = 0;
    for (int k = problem->row_starts[row]; k < problem->row_starts[row + 1]; k++)
      sum += problem->y[k] * problem->x[problem->columns[k]];
    problem->z[row] = sum;
  }
  return problem->z[0];
}

static double scatter_add(const struct Problem* problem) {
  for (int k = 0; k < problem->n; k++)
    problem->z[problem->columns[k]] += problem->x[k] * problem->y[k];
  return problem->z[0];
}

static double update_by_rows(const struct Problem* problem) {
  for (int row = 0; row < problem->n / kRowLength; row++) {
    for (int k = problem->row_starts[row]; k < problem->row_starts[row + 1]; k++)
      problem->z[k] = problem->x[k] + 0.5 * problem->y[k];
  }
  return problem->z[0];
}

const struct Kernel KERNELS[kKernels] = {
    {"dot", 100000, dot},
    {"dot", 1000, dot},
    {"dot", 27, dot},
    {"sum", 100000, sum},
    {"dot through a pointer", 100000, dot_in_memory},
    {"dot, a call for each term", 100000, dot_by_calls},
    {"sparse product, rows of 27", 100000, sparse_product},
    {"sparse product, rows of 27", kLongest, sparse_product},
    {"scatter-add", 100000, scatter_add},
    {"no sum, rows of 27", 100000, update_by_rows},
};
