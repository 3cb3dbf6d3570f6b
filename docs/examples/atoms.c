/* The manual's example of a program that knows nothing of redscope. It sums the energies of some
 * made-up atoms, and the forces on them, which cancel. */

#include <mpi.h>
#include <stdio.h>

enum { kAtoms = 3000 };

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  double energy = 0;
  double force = 0;
  for (int i = 1 + rank; i <= kAtoms; i += ranks) {
    energy -= 1.0 / i;
    force += 1.0 / i - 1.0 / (kAtoms + 1 - i);
  }
  MPI_Allreduce(MPI_IN_PLACE, &energy, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  MPI_Allreduce(MPI_IN_PLACE, &force, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  if (rank == 0) printf("energy %.10f, net force %.6e\n", energy, force);
  MPI_Finalize();
  return 0;
}
