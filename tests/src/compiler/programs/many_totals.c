/* Goes past one of the runtime's limits, and prints the last total. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

__attribute__((noipa)) static void add(double* total, double term) { *total += term; }

__attribute__((noipa)) static void put_sum(double* place, const double* terms, int n) {
  double sum = 0;
  for (int i = 0; i < n; i++) sum += terms[i];
  *place = sum;
}

int main(int argument_count, char** arguments) {
  if (argument_count != 3) return 2;
  const int count = atoi(arguments[2]);
  const double terms[] = {0x1p60, 1, -0x1p60};
  double* const totals = calloc((size_t)count, sizeof *totals);
  for (int i = 0; i < count; i++)
    strcmp(arguments[1], "add") == 0 ? add(totals + i, 1) : put_sum(totals + i, terms, 3);
  printf("%g\n", totals[count - 1]);
}
