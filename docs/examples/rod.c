/* The manual's example of a bug. Heat spreads along a rod, and from step 30 on the ranks stop
 * refreshing the cells that they copy from their neighbours. */

#include <mpi.h>
#include <stdio.h>

enum { kCells = 600, kSteps = 60 };

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  const int n = kCells / ranks;
  const int below = rank > 0 ? rank - 1 : MPI_PROC_NULL;
  const int above = rank + 1 < ranks ? rank + 1 : MPI_PROC_NULL;
  static double heat[kCells + 2];
  for (int i = 1; i <= n; ++i) heat[i] = 1.0 / (1 + (rank * n + i) % 17);
  double squares = 0;
  for (int step = 0; step < kSteps; ++step) {
    if (step < 30) {
      MPI_Sendrecv(&heat[n], 1, MPI_DOUBLE, above, 0, &heat[0], 1, MPI_DOUBLE, below, 0,
                   MPI_COMM_WORLD, MPI_STATUS_IGNORE);
      MPI_Sendrecv(&heat[1], 1, MPI_DOUBLE, below, 0, &heat[n + 1], 1, MPI_DOUBLE, above, 0,
                   MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
    double before = heat[0];
    squares = 0;
    for (int i = 1; i <= n; ++i) {
      const double here = heat[i];
      heat[i] += 1e-4 * (before - 2 * here + heat[i + 1]);
      squares += heat[i] * heat[i];
      before = here;
    }
    MPI_Allreduce(MPI_IN_PLACE, &squares, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  }
  if (rank == 0) printf("sum of squares %.9f\n", squares);
  MPI_Finalize();
  return 0;
}
