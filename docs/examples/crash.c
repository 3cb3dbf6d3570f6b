// Makes 100 sums. Given a number, it crashes after that many.

#include <mpi.h>
#include <signal.h>
#include <stdlib.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (int step = 0; step < 100; ++step) {
    if (argc > 1 && step == atoi(argv[1]) && rank == 0) raise(SIGKILL);
    double energy = 1.0 / (step + rank + 1);
    MPI_Allreduce(MPI_IN_PLACE, &energy, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  }
  MPI_Finalize();
}
