/* A closing note must name the lines that are marked as noted, and no others. */
#include <stdio.h>

#ifdef WITH_MPI
#include <mpi.h>
#endif

#define APART __attribute__((noipa))

// clang-format off
enum { kTiles = 5, kLength = 40 };
double x[kTiles * kLength], parts[kTiles], f[2];
long double wide[2];
int at[kLength];

APART void scatter(int n) {
  for (int i = 0; i < n; i++) f[at[i]] += x[i];
}

APART void wide_scatter(int n) {
  for (int i = 0; i < n; i++) wide[at[i]] += x[i];  // noted
}

APART void never_runs(int n) {
  for (int i = 0; i < n; i++) wide[at[i]] -= x[i];
}

APART double threaded(int n) {
  double sum = 0;
#pragma omp parallel for reduction(+ : sum)
  for (int i = 0; i < n; i++) sum += x[i];
  return sum;
}

APART void tally(double* total, double term) { *total += term; }

APART void locked(int n) {
#pragma omp parallel for
  for (int i = 0; i < n; i++) {
#pragma omp critical
    tally(f + 1, x[i]);  // noted with OpenMP
  }
}

#ifdef WITH_MPI
APART double tile_sum(const double* terms, int n) {
  double sum = 0;
  for (int i = 0; i < n; i++) sum += terms[i];
  return sum;
}

APART void reductions(int tiles) {
  for (int tile = 0; tile < tiles; tile++) parts[tile] = tile_sum(x + tile * kLength, kLength);
  double sum = 0, product = x[1] * tiles, total;
  for (int tile = 0; tile < tiles; tile++) sum += parts[tile];  // noted with MPI: tiles
  MPI_Allreduce(&product, &total, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);  // noted with MPI
  MPI_Allreduce(&sum, &total, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  printf("%g\n", total);
}
#endif

/* The first two tiles lose their ones, and cancel but for those. */
int main(void) {
  for (int i = 0; i < kTiles * kLength; i++) x[i] = 1;
  x[0] = 0x1p60, x[kLength] = -0x1p60;
  for (int round = 0; round < 3; round++) scatter(kLength), wide_scatter(kLength);
#ifdef WITH_MPI
  MPI_Init(NULL, NULL);
  reductions(kTiles);
  MPI_Finalize();
#elif defined(_OPENMP)
  locked(kLength);
  printf("%g\n", threaded(kTiles * kLength));
#endif
}
