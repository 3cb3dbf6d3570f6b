/* A total grows across a checkpoint, and is reduced at the end. With an argument, this restarts. */
#include <mpi.h>
#include <stdio.h>

__attribute__((noipa)) static void add(double* total, double term) { *total += term; }

int main(int count, char** arguments) {
  MPI_Init(&count, &arguments);
  double lost = 0;
  FILE* file = fopen("checkpoint", count > 1 ? "rb" : "wb");
  if (count == 1) add(&lost, 0x1p60), add(&lost, 1), fwrite(&lost, sizeof lost, 1, file);
  if (count > 1 && fread(&lost, sizeof lost, 1, file) != 1) return 1;
  fclose(file);
  add(&lost, 2), add(&lost, -0x1p60);
  MPI_Allreduce(MPI_IN_PLACE, &lost, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  printf("%.0f\n", lost);
  return MPI_Finalize();
}
