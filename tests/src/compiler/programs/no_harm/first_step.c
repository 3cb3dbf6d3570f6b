/* Serial pair forces, before and after the process has first shared a sum among threads. A restart
   makes any step the first one, so both must have the same bits. */
#include <math.h>
#include <stdio.h>

#define APART __attribute__((noipa))

enum { kAtoms = 60 };

static double x[kAtoms], f[kAtoms];

APART static void forces(int n) {
  for (int i = 0; i < n; i++) f[i] = 0;
  for (int i = 0; i < n; i++) {
    for (int j = i + 1; j < n; j++) {
      const double r = x[i] - x[j], force = r / (r * r + 0.1);
      f[i] += force;
      f[j] -= force;
    }
  }
}

APART static double spread(int n) {
  double sum = 0;
#pragma omp parallel for reduction(+ : sum)
  for (int i = 0; i < n; i++) sum += x[i] * x[i];
  return sum;
}

int main(void) {
  for (int i = 0; i < kAtoms; i++) x[i] = 9 * sin(1.3 * i);
  for (int step = 0; step < 2; step++) {
    forces(kAtoms);
    for (int i = 0; i < kAtoms; i++) printf("%a ", f[i]);
    printf("%a\n", spread(kAtoms));
  }
}
