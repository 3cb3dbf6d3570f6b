/* Honest programs whose runs go different ways, because rounding decides a test. */
#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <string.h>

enum { kCells = 240 };
static int rank, ranks;

double library_dot(const double* x, const double* y, int n);

static double total(double value) {
  MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  return value;
}

#ifdef LIBRARY
double library_dot(const double* x, const double* y, int n) {
  double sum = 0;
  for (int i = 0; i < n; i++) sum += x[i] * y[i];
  return sum;
}
#else
static double dot(const double* x, const double* y, int n, int by_library) {
  if (by_library) return total(library_dot(x, y, n));
  double sum = 0;
  for (int i = 0; i < n; i++) sum += x[i] * y[i];
  return total(sum);
}

/* Conjugate gradients on a diagonal with a wide range, which magnify rounding at each step. */
static double solve(int by_library) {
  const int n = kCells / ranks;
  static double d[kCells], x[kCells], r[kCells], p[kCells], q[kCells];
  for (int i = 0; i < n; i++) {
    d[i] = pow(1e4, (rank * n + i) / (double)kCells);
    p[i] = r[i] = cos(rank * n + i);
  }
  for (double rr = dot(r, r, n, by_library); rr > 1e-26;) {
    for (int i = 0; i < n; i++) q[i] = d[i] * p[i];
    const double step = rr / dot(p, q, n, by_library), before = rr;
    for (int i = 0; i < n; i++) x[i] += step * p[i], r[i] -= step * q[i];
    rr = dot(r, r, n, by_library);
    for (int i = 0; i < n; i++) p[i] = r[i] + rr / before * p[i];
  }
  return dot(x, x, n, by_library);
}

/* The sign of a sum that should be zero picks one of two formulas with the same value. */
static double branch_on_noise(void) {
  const int n = kCells / ranks;
  double state = 0.3;
  for (int step = 1; step <= 200; step++) {
    double net = 0;
    for (int i = rank * n; i < (rank + 1) * n; i++) net += sin(step + 2 * M_PI * i / kCells);
    state = total(net) > 0 ? (state + 0.1) * (state + 0.1) : state * state + 0.2 * state + 0.01;
    state = cos(state);
  }
  return state + total(state / ranks);
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  const double result =
      strcmp(argv[1], "branch") == 0 ? branch_on_noise() : solve(strcmp(argv[1], "library") == 0);
  if (rank == 0) printf("result %.17g\n", result);
  return MPI_Finalize();
}
#endif
