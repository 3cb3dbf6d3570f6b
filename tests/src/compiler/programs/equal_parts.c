/* Every tile's sum rounds to 1 or -1, and each has its own small remainder. */

#include <mpi.h>
#include <stdio.h>

enum { kTiles = 600, kTerms = 40 };

static double terms[kTiles][kTerms], parts[kTiles], totals[kTiles];
static volatile int length = kTerms;

__attribute__((noipa)) static double sum_of(const double* x, int n) {
  double sum = 0;
  for (int i = 0; i < n; i++) sum += x[i];
  return sum;
}

static void reduce(int rank, double part) {
  MPI_Allreduce(MPI_IN_PLACE, &part, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  if (rank == 0) printf("%a\n", part);
}

int main(void) {
  int rank, ranks, n = length;
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  FILE* file = fopen("terms.bin", "rb");
  if (file == NULL || fread(terms, sizeof terms, 1, file) != 1) return 1;
  const int first = kTiles * rank / ranks, end = kTiles * (rank + 1) / ranks;

  double by_reduction = 0, by_atomic = 0, by_critical = 0;
#pragma omp parallel for schedule(dynamic) reduction(+ : by_reduction)
  for (int tile = first; tile < end; tile++) {
    parts[tile] = sum_of(terms[tile], n);
    by_reduction += sum_of(terms[tile], n);
#pragma omp atomic
    by_atomic += sum_of(terms[tile], n);
#pragma omp critical
    by_critical += parts[tile];
  }
  reduce(rank, by_reduction);
  reduce(rank, by_atomic);
  reduce(rank, by_critical);

  /* Rank 0 has each tile, and rank 1 takes its rounded sum away, which leaves the remainders. */
  for (int tile = 0; tile < kTiles; tile++)
    parts[tile] = rank == 0 ? sum_of(terms[tile], n) : rank == 1 ? -terms[tile][0] : 0;
  MPI_Allreduce(parts, totals, kTiles, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  for (int tile = 0; tile < kTiles && rank == 0; tile++) printf("%a\n", totals[tile]);
  MPI_Finalize();
}
