/* Programs that rely on the plain sums. Each line of output starts with its case's name. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define APART __attribute__((noipa))

enum { kRows = 12, kLength = 4000 };

static volatile int rows = kRows, length = kLength, ten = 10;
static double x[kLength], results[kLength];

static double total(const double* terms, int n) {
  double sum = 0;
  for (int i = 0; i < n; i++) sum += terms[i];
  return sum;
}

APART static double total_apart(const double* terms, int n) { return total(terms, n); }

APART static void cost_of_narrowing(int n) {
  double lost = 0;
  for (int row = 0; row < n; row++) {
    const double wide = total_apart(x + row, n);
    lost += wide - (float)wide;
  }
  printf("cost_of_narrowing %a\n", lost);
}

/* Each term is checked, so the root exists. The exact differences would be negative. */
APART static void checked_terms(int n) {
  const double parts[] = {0.1, 0.2}, budget = parts[0] + parts[1];
  double over = 0, over_apart = 0;
  for (int round = 0; round < n; round++) {
    const double gap = total(parts, n / 5) - budget, gap_apart = total_apart(parts, n / 5) - budget;
    if (gap >= 0) over += gap;
    if (gap_apart >= 0) over_apart += gap_apart;
  }
  printf("checked_terms %a %a\n", sqrt(over), sqrt(over_apart));
}

APART static void planned_steps(int n) {
  double end = 0;
  for (int i = 0; i < n; i++) end += 0.1;
  int steps = 0;
  for (double now = 0; now < end; now += 0.1) steps++; /* NOLINT(*FloatLoopCounter,cert-flp30-c) */
  printf("planned_steps %d %a\n", steps, end);
}

/* The search repeats the total's additions, so it ends within the array. */
APART static void roulette(int n) {
  static float rates[kLength];
  for (int i = 0; i < n; i++) rates[i] = 0.7F;
  float all = 0, reached = 0;
  for (int i = 0; i < n; i++) all += rates[i];
  int chosen = 0;
  for (const float draw = nextafterf(all, 0); chosen < n; chosen++) {
    reached += rates[chosen];
    if (draw < reached) break;
  }
  printf("roulette %d %a\n", chosen, all);
}

static void add_to_edge(double* first, double* second, double term) {
  *first += term;
  *second += term;
}

APART static void fill_scratch(double* corners, double area) {
  for (int i = 0; i < 4; i++) corners[i] = 0;
  add_to_edge(corners, corners + 1, area);
  add_to_edge(corners + 1, corners + 2, area * 1.1);
  add_to_edge(corners + 2, corners + 3, area * 1.3);
  add_to_edge(corners + 3, corners, area * 1.7);
  add_to_edge(corners, corners + 2, area * 1.9);
  add_to_edge(corners + 1, corners + 3, area * 2.3);
}

APART static void scratch(int n) {
  for (int cell = 0; cell < n; cell++) {
    double corners[4];
    fill_scratch(corners, x[cell]);
    printf("scratch %a %a\n", corners[0], corners[3]);
  }
}

APART static void sums_of_sums(int n) {
  static double first[kLength];
  for (int i = 0; i < n + 2; i++) first[i] = total_apart(x + i, 50);
  for (int i = 0; i < n; i++) results[i] = total_apart(first + i, 3);
  for (int i = 0; i < n; i++) printf("sums_of_sums %a\n", results[i]);
}

APART static void time_steps(int n) {
  for (int step = 0; step < n; step++)
    for (int i = 0; i < n; i++) results[i] += 0.01 * x[i + step];
  for (int i = 0; i < n; i++) printf("time_steps %a\n", results[i]);
}

/* With two sums in each of its frames, this needs a tenth of the usual stack. */
APART static double descend(int depth, int n) {
  double before = 0, after = 0;
  for (int i = 0; i < n; i++) before += x[i];
  const double below = depth > 0 ? descend(depth - 1, n) : 0;
  for (int i = 0; i < n; i++) after += x[i] * below;
  return sin(before + after);
}

int main(void) {
  for (int i = 0; i < kLength; i++) x[i] = ldexp(sin(i + 1), i * 7 % 20);
  cost_of_narrowing(rows);
  checked_terms(ten);
  planned_steps(ten);
  roulette(length);
  scratch(rows);
  sums_of_sums(rows);
  time_steps(rows);
  printf("descend %a\n", descend(10000, 4 * ten));
}
