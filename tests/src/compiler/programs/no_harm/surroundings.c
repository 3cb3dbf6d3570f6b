/* Linked into a serial program, it makes the process one in which every sum is followed. */
#include <stdlib.h>

#ifdef WITH_MPI
#include <mpi.h>

static void finish(void) { MPI_Finalize(); }
#endif

int surrounding_nodes[3] = {0, 1, 0};
double surrounding_terms[3] = {0.1, 0.2, 0.3}, surrounding_totals[3];

__attribute__((constructor)) static void start(void) {
#ifdef WITH_MPI
  MPI_Init(NULL, NULL);
  atexit(finish);
#endif
  double sum = 0;
#pragma omp parallel for reduction(+ : sum) num_threads(2)
  for (int i = 0; i < 3; i++) sum += surrounding_terms[i];
  surrounding_totals[2] = sum;
  for (int i = 0; i < 3; i++) surrounding_totals[surrounding_nodes[i]] += surrounding_terms[i];
}
