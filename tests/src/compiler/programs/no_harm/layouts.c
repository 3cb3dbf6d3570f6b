/* But for the last reduction, each sum has the same order on any number of ranks. */
#include <math.h>
#include <mpi.h>
#include <stdio.h>

#define APART __attribute__((noipa))

enum { kCells = 42, kUnreduced = 150000 };

static double field[kCells + 2], smooth[kCells], all[kCells], unreduced[kUnreduced];
static int rank, ranks, n;
static volatile int three = 3;

APART static double series(int cell, int terms) {
  double sum = 0;
  for (int k = 1; k <= terms; k++) sum += (k % 3 == cell % 3 ? -2.1 : 1) / (cell + 0.3 * k);
  return sum;
}

APART static double total(const double* x, int count) {
  double sum = 0;
  for (int i = 0; i < count; i++) sum += x[i];
  return sum;
}

APART static void exchange(void) {
  const int left = (rank + ranks - 1) % ranks, right = (rank + 1) % ranks;
  if (ranks == 1) {
    field[0] = field[n], field[n + 1] = field[1];
    return;
  }
  MPI_Sendrecv(field + n, 1, MPI_DOUBLE, right, 0, field, 1, MPI_DOUBLE, left, 0, MPI_COMM_WORLD,
               MPI_STATUS_IGNORE);
  MPI_Sendrecv(field + 1, 1, MPI_DOUBLE, left, 1, field + n + 1, 1, MPI_DOUBLE, right, 1,
               MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

APART static void print_smooth(const char* name) {
  MPI_Gather(smooth, n, MPI_DOUBLE, all, n, MPI_DOUBLE, 0, MPI_COMM_WORLD);
  for (int i = 0; rank == 0 && i < kCells; i++) printf("%s %a\n", name, all[i]);
}

APART static void halo_of_sums(void) {
  for (int i = 0; i < n; i++) field[i + 1] = series(rank * n + i, 15 * three);
  exchange();
  for (int i = 0; i < n; i++) smooth[i] = total(field + i, three);
  print_smooth("halo_of_sums");
}

APART static void all_in_one_function(void) {
  const int width = three, left = (rank + ranks - 1) % ranks, right = (rank + 1) % ranks;
  for (int i = 0; i < n; i++) field[i + 1] = series(rank * n + i, 15 * width);
  MPI_Sendrecv(field + n, 1, MPI_DOUBLE, right, 0, field, 1, MPI_DOUBLE, left, 0, MPI_COMM_WORLD,
               MPI_STATUS_IGNORE);
  MPI_Sendrecv(field + 1, 1, MPI_DOUBLE, left, 1, field + n + 1, 1, MPI_DOUBLE, right, 1,
               MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  for (int i = 0; i < n; i++) {
    double sum = 0;
    for (int k = 0; k < width; k++) sum += field[i + k];
    smooth[i] = sum;
  }
  print_smooth("all_in_one_function");
}

/* Both ranks at a border compute its flux, and each updates only its own cell. */
APART static void face_fluxes(void) {
  for (int i = 0; i < n; i++) field[i + 1] = sin(rank * n + i);
  for (int step = 0; step < 5; step++) {
    exchange();
    double flux[kCells + 1];
    for (int i = 0; i <= n; i++) flux[i] = 0.3 * (field[i] - field[i + 1]);
    for (int i = 0; i < n; i++) field[i + 1] += flux[i] - flux[i + 1];
  }
  for (int i = 0; i < n; i++) smooth[i] = field[i + 1];
  print_smooth("face_fluxes");
}

/* The cells at a rank's edge are updated after a wait, and the others elsewhere. */
APART static void update_edge(MPI_Request* halo, int width) {
  MPI_Wait(halo, MPI_STATUS_IGNORE);
  for (int i = 0; i < width; i++) smooth[i] += field[i];
}

APART static void update_interior(int first, int end) {
  for (int i = first; i < end; i++) smooth[i] += field[i];
}

APART static void overlapped(void) {
  MPI_Request halo = MPI_REQUEST_NULL;
  for (int i = 0; i < n; i++) {
    field[i] = series(rank * n + i, 15 * three);
    smooth[i] = sin(rank * n + i);
  }
  update_interior(three, n);
  update_edge(&halo, three);
  print_smooth("overlapped");
}

/* The root adds all terms in their order. A single rank has them already. */
APART static double ordered_total(const double* terms, int count) {
  if (ranks == 1) return total(terms, count);
  MPI_Gather(terms, count, MPI_DOUBLE, all, count, MPI_DOUBLE, 0, MPI_COMM_WORLD);
  double sum = 0;
  for (int i = 0; i < count * ranks; i++) sum += all[i];
  return sum;
}

APART static void gathered(void) {
  for (int i = 0; i < n; i++) smooth[i] = ldexp(cos(rank * n + i), (rank * n + i) % 20);
  const double sum = ordered_total(smooth, n);
  if (rank == 0) printf("gathered %a\n", sum);
}

/* Many sums that nobody reduces lie between a sum and its reduction. */
APART static void crowded(void) {
  double terms[kCells], all_ranks = 0;
  for (int i = 0; i < n; i++) terms[i] = ldexp(sin(rank * n + i), (rank * n + i) % 9);
  const double part = total(terms, n);
  for (int i = 0; i < kUnreduced; i++) unreduced[i] = series(i, 3 * three);
  MPI_Allreduce(&part, &all_ranks, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  if (rank == 0) printf("crowded %a %a\n", all_ranks, unreduced[three]);
}

int main(void) {
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  n = kCells / ranks;
  halo_of_sums();
  all_in_one_function();
  face_fluxes();
  overlapped();
  gathered();
  crowded();
  return MPI_Finalize();
}
