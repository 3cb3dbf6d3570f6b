// Code that is only compiled.

#include <algorithm>
#include <vector>

/// The stores lie on the way out of a loop, so their addresses move though no loop holds them.
void move_first_positive(double* x, int count, int shift) {
  for (int i = 0; i < count; ++i) {
    if (x[i] > 0) {
      const double first = x[0];
      x[i] = x[shift];
      x[shift + i] = first;
      return;
    }
  }
}

void reorder(std::vector<double>& x, int middle) {
  std::next_permutation(x.begin(), x.end());
  std::rotate(x.begin(), x.begin() + middle, x.end());
}

// A sanitizer adds internal calls to these, which have no type.

double gathered_sum(const double* x, const int* at, int count) {
  double sum = 0;
  for (int i = 0; i < count; ++i) sum += x[at[i]];
  return sum;
}

void scatter(double* totals, const double* x, const int* at, int count) {
  for (int i = 0; i < count; ++i) totals[at[i]] += x[i];
}

double threaded_sum(const double* x, int count) {
  double sum = 0;
#pragma omp parallel for reduction(+ : sum)
  for (int i = 0; i < count; ++i) sum += x[i];
  return sum;
}
