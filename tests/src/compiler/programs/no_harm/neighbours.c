/* A scatter-add goes on after many loops have stored all round its total. It prints 1. */

#include <stdio.h>

#define APART __attribute__((noipa))

enum { kSide = 40, kTotal = 20 * kSide + 20 };

double grid[kSide * kSide], moved;

APART void scatter(const double* terms, const int* at, int n) {
  for (int i = 0; i < n; i++) grid[at[i]] += terms[i];
}

APART void fill(double* first, int n, int stride) {
  for (int i = 0; i < n; i++) first[i * stride] = i;
}

APART void move(double* to, const double* from) { *to = *from; }

int main(void) {
  const double terms[] = {0x1p60, 1, -0x1p60};
  const int at[] = {kTotal, kTotal};
  scatter(terms, at, 2);
  for (int round = 0; round < 1000; round++) {
    fill(grid + kTotal - 5, 5, 1);
    fill(grid + kTotal + 1, 5, 1);
    fill(grid + 21, kSide, kSide);
  }
  move(&moved, grid + kTotal);
  move(grid + kTotal, &moved);
  scatter(terms + 2, at, 1);
  printf("%g\n", grid[kTotal]);
}
