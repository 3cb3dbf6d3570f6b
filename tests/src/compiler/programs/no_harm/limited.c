/* limited MEGABYTES: takes that much memory, and makes a scatter-add and a shared sum in it. */
#include <stdio.h>
#include <stdlib.h>

int nodes[3];
double terms[3] = {0x1p60, 1, -0x1p60};

int main(int count, char** arguments) {
  const size_t bytes = count == 2 ? (size_t)atoi(arguments[1]) << 20 : 0;
  double* const f = calloc(bytes, 1);
  if (f == NULL) return 1;
  double sum = 0;
  for (int i = 0; i < 3; i++) f[nodes[i]] += terms[i];
#pragma omp parallel for reduction(+ : sum) num_threads(2)
  for (int i = 0; i < 3; i++) sum += terms[i];
  printf("%g %g\n", f[0], sum);
  free(f);
}
