/* Terms that another function computes from a sum. Each line has the terms as the program saw
   them, and then their reduced sum. */
#include <mpi.h>
#include <stdio.h>

#define APART __attribute__((noipa))

static double x[] = {0.1, 0.2};
static volatile int count = 2, terms = 3;

APART static double total(void) {
  double sum = 0;
  for (int i = 0, n = count; i < n; i++) sum += x[i];
  return sum;
}

APART static double lost_as_float(void) {
  const double sum = total();
  return sum - (float)sum;
}

APART static double excess(void) {
  const double over = total() - (x[0] + x[1]);
  return over >= 0 ? over : 0;
}

APART static void show(double (*term)(void)) {
  double sum = 0;
  for (int i = 0; i < terms; i++) printf("%a ", term());
  for (int i = 0; i < terms; i++) sum += term();
  MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  printf("%a\n", sum);
}

int main(void) {
  MPI_Init(NULL, NULL);
  show(lost_as_float);
  show(excess);
  return MPI_Finalize();
}
