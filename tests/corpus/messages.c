// Rank 0 collects the fluxes of workers that finish in no fixed order. It weights each by its
// worker's area, and the areas differ by size=X.

#include <unistd.h>

#include "tests/corpus/corpus.h"

/// bug=slot takes the k-th message to come from the k-th worker.
static real weighted(real flux, int worker, int arrival) {
  return flux * (1 + option("size", 0.1) * (real)(has_bug("slot") ? arrival : worker));
}

static real by_recv(int step) {
  real total = 0, flux;
  for (int i = 1; i < ranks; ++i) {
    MPI_Status status;
    MPI_Recv(&flux, 1, REAL_TYPE, MPI_ANY_SOURCE, step, MPI_COMM_WORLD, &status);
    total += weighted(flux, status.MPI_SOURCE, i);
  }
  return total;
}

static real by_probe(int step) {
  real total = 0, flux;
  for (int i = 1; i < ranks; ++i) {
    MPI_Status status;
    MPI_Probe(MPI_ANY_SOURCE, step, MPI_COMM_WORLD, &status);
    MPI_Recv(&flux, 1, REAL_TYPE, status.MPI_SOURCE, step, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    total += weighted(flux, status.MPI_SOURCE, i);
  }
  return total;
}

static real by_waitany(int step) {
  real total = 0, fluxes[ranks];
  MPI_Request requests[ranks];
  requests[0] = MPI_REQUEST_NULL;
  for (int i = 1; i < ranks; ++i)
    MPI_Irecv(&fluxes[i], 1, REAL_TYPE, i, step, MPI_COMM_WORLD, &requests[i]);
  for (int i = 1, worker; i < ranks; ++i) {
    MPI_Waitany(ranks, requests, &worker, MPI_STATUS_IGNORE);
    total += weighted(fluxes[worker], worker, i);
  }
  return total;
}

static void simulate(real (*collect)(int step)) {
  srand48(getpid());  // for the length of the work alone
  real level = 1;
  for (int step = 0; step < 30; ++step) {
    if (rank > 0) {
      const real flux = sin(level * (real)rank + (real)step);
      usleep((useconds_t)(lrand48() % 500));
      MPI_Send(&flux, 1, REAL_TYPE, 0, step, MPI_COMM_WORLD);
    } else {
      const real inflow = collect(step);
      show_step(step, "inflow", inflow);
      level += inflow / 50;
    }
    MPI_Bcast(&level, 1, REAL_TYPE, 0, MPI_COMM_WORLD);
  }
  show("mean level", global_sum(level) / (real)ranks);
}

static void with_recv(void) { simulate(by_recv); }
static void with_probe(void) { simulate(by_probe); }
static void with_waitany(void) { simulate(by_waitany); }

int main(int argc, char** argv) {
  const Kernel kernels[] = {
      {"recv", with_recv}, {"probe", with_probe}, {"waitany", with_waitany}, {NULL, NULL}};
  return run_kernel(argc, argv, kernels);
}
