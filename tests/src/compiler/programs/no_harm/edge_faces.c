/* Finite volumes with ghost rows. The faces at a rank's edge have routines of their own, and each
   cell gets its four fluxes in one order on any number of ranks. */
#include <math.h>
#include <mpi.h>
#include <stdio.h>

#define APART __attribute__((noipa))

enum { kWidth = 16, kHeight = 12 };

static double u[kHeight + 2][kWidth], r[kHeight + 2][kWidth], all[kHeight * kWidth];

static double flux(double a, double b) { return 0.3 * (a * a + b * b) - 0.7 * (b - a); }

APART static void x_faces(int height, int width) {
  for (int j = 1; j <= height; j++) {
    for (int i = 0; i < width - 1; i++) {
      const double f = flux(u[j][i], u[j][i + 1]);
      r[j][i] -= f;
      r[j][i + 1] += f;
    }
  }
}

APART static void y_faces(int height, int width) {
  for (int j = 1; j < height; j++) {
    for (int i = 0; i < width; i++) {
      const double f = flux(u[j][i], u[j + 1][i]);
      r[j][i] -= f;
      r[j + 1][i] += f;
    }
  }
}

APART static void south_faces(int width) {
  for (int i = 0; i < width; i++) r[1][i] += flux(u[0][i], u[1][i]);
}

APART static void north_faces(int height, int width) {
  for (int i = 0; i < width; i++) r[height][i] -= flux(u[height][i], u[height + 1][i]);
}

int main(void) {
  int rank, ranks;
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  const int height = kHeight / ranks, cells = height * kWidth;
  for (int j = 0; j < height + 2; j++) {
    const int row = rank * height + j;
    for (int i = 0; i < kWidth; i++) u[j][i] = sin(1.1 * i + 0.37 * row * row);
  }
  x_faces(height, kWidth);
  south_faces(kWidth);
  y_faces(height, kWidth);
  north_faces(height, kWidth);
  MPI_Gather(r[1], cells, MPI_DOUBLE, all, cells, MPI_DOUBLE, 0, MPI_COMM_WORLD);
  for (int i = 0; rank == 0 && i < kHeight * kWidth; i++) printf("cell %a\n", all[i]);
  return MPI_Finalize();
}
