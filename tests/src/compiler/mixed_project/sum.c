#include <mpi.h>

/// The harmonic sum, whose terms are dealt to the ranks in turn.
double sum_in_c(void) {
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  double mine = 0;
  for (int i = rank + 1; i <= 100000; i += ranks) mine += 1.0 / i;
  double total = 0;
  MPI_Allreduce(&mine, &total, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  return total;
}
