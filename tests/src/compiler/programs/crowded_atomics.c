/* Atomic sums that two doubles cannot hold, by more threads than there are cores. The terms cancel
 * but for one, and each total rests while the other takes all its terms. */
#include <math.h>
#include <stdio.h>

enum { kHalf = 6000, kRounds = 20 };

static double term(int i) { return ldexp(1 + 1.0 / (i + 3), i * 37 % 160 - 80); }

int main(void) {
  for (int round = 0; round < kRounds; round++) {
    double totals[2] = {0x1p-90, 0x1p-90};
    for (int pass = 0; pass < 4; pass++) {
#pragma omp parallel for schedule(dynamic)
      for (int i = 0; i < kHalf; i++) {
#pragma omp atomic
        totals[pass % 2] += pass < 2 ? term(i) : -term(i);
      }
    }
    printf("%a %a\n", totals[0], totals[1]);
  }
}
