#include "kernels.h"

#include <math.h>
#include <mpi.h>

double sum_of(const double* x, int n) {
  double sum = 0;
  for (int i = 0; i < n; i++) sum += x[i];
  return sum;
}

double norm_of(const double* x, int n) {
  double sum = 0;
  for (int i = 0; i < n; i++) sum += x[i] * x[i];
  return sqrt(sum);
}

struct Totals totals_of(const double* x, int n) {
  struct Totals totals = {1, 0, 0};
  for (int i = 0; i < n; i++) {
    totals.sum += x[i];
    totals.squares += x[i] * x[i];
  }
  return totals;
}

void add_all(double* total, const double* x, int n) {
  for (int i = 0; i < n; i++) *total += x[i];
}

void add_all_to_members(struct Totals* totals, const double* x, int n) {
  for (int i = 0; i < n; i++) {
    totals->sum += x[i];
    if (x[i] != 0) totals->squares += x[i] * x[i];
  }
}

void add_one(struct Totals* totals, double term) { totals->sum += term; }

void sum_each(double* sums, const double* const* arrays, int arrays_count, int n) {
  for (int k = 0; k < arrays_count; k++) {
    double sum = 0;
    for (int i = 0; i < n; i++) sum += arrays[k][i];
    sums[k] = sum;
  }
}

double same(double x) { return x; }

double sum_unless_alone(double part, int ranks) {
  if (ranks == 1) return part;
  double total = 0;
  MPI_Allreduce(&part, &total, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  return total;
}

void sum_in_place_unless_alone(double* sums, int n, int ranks) {
  if (ranks > 1) MPI_Allreduce(MPI_IN_PLACE, sums, n, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
}
