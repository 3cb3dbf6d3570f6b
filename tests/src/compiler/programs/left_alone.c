/* Sums that must keep the plain build's bits. Each comment is what --list says of its line. */

#include <complex.h>
#include <math.h>
#include <setjmp.h>
#include <stdio.h>

#define APART __attribute__((noipa))

// clang-format off
enum { kSide = 40, kTerms = kSide * kSide };
double x[kTerms], out[kTerms];
int columns[kTerms];
jmp_buf landing;

APART void prefix(int n) {
  double sum = 0;
  for (int i = 0; i < n; i++) {
    sum += x[i];  // left alone: the loop reads its running sum
    out[i] = sum;
  }
}

APART void kahan(int n) {
  double sum = 0, error = 0;
  for (int i = 0; i < n; i++) {
    const double term = x[i] - error;
    const double next = sum + term;  // left alone: the loop reads its running sum
    error = (next - sum) - term;
    sum = next;
  }
  out[0] = sum, out[1] = error;
}

APART void neumaier(int n) {
  double sum = 0, error = 0;
  for (int i = 0; i < n; i++) {
    const double next = sum + x[i];  // left alone: the loop reads its running sum
    const double lost = fabs(sum) >= fabs(x[i]) ? (sum - next) + x[i] : (x[i] - next) + sum;
    error += lost;  // left alone: its terms come from another running sum, as a compensation's do
    sum = next;
  }
  out[0] = sum, out[1] = error;
}

APART void two_sum(double* sum, double* error, double term) {
  const double old = *sum;
  const double next = old + term;  // left alone: the program computes its rounding error
  const double part = next - old;
  *error = (old - (next - part)) + (term - part);
  *sum = next;
}

APART void by_two_sum(int n) {
  for (int i = 0; i < n; i++) two_sum(out, out + 1, x[i]);
}

APART void restart(int n) {
  double sum = 0;
  for (int i = 0; i < n; i++) {
    if (i == n / 2) sum = 0;
    sum += x[i];  // left alone: the loop restarts its sum, or keeps an earlier value of it
  }
  out[0] = sum;
}

APART void round_on_purpose(int n) {
  double sum = 0;
  for (int i = 0; i < n; i++)
    sum = (sum + x[i] + 0x1.8p52) - 0x1.8p52;  // left alone: it adds a number and takes it back, to round on purpose
  out[0] = sum;
}

APART void narrowed(int n) {
  double sum = 0;
  for (int i = 0; i < n; i++) sum = (float)(sum + x[i]);  // left alone: it rounds a double to float on purpose
  out[0] = sum;
}

APART void sweep(int n) {
  for (int step = 0; step < n / kSide; step++)
    for (int i = 0; i < n; i++) out[i] += 0.1 * x[i];  // left alone: it updates each element once in a sweep
}

APART void stencil(int n) {
  for (int i = 0; i < n - 27; i++) {
    double sum = 0;
    for (int j = 0; j < 27; j++) sum += x[i + j];  // left alone: it is a stencil
    out[i] = sum;
  }
}

APART void matrix_product(int n) {
  const int side = n / kSide;
  for (int i = 0; i < side; i++) {
    for (int j = 0; j < side; j++) {
      double sum = 0;
      for (int k = 0; k < side; k++)
        sum += x[i * side + k] * x[k * side + j];  // left alone: it makes one element of a matrix or a grid
      out[i * side + j] = sum;
    }
  }
}

APART void short_vector(int n) {
  double sum = 0;
  for (int i = 0; i < 5; i++) sum += x[i] * x[n - 1 - i];  // left alone: it has a few terms, and always the same number
  out[0] = sum;
}

APART void listed_cells(int n) {
  for (int step = 0; step < n / kSide; step++)
    for (int i = 0; i < n; i++) out[columns[i]] += 0.1 * x[columns[i]];  // left alone: it updates each element once in a sweep
}

APART void relaxation(int n) {
  for (int i = 0; i < n; i++)
    out[columns[i] / 2] += 0.3 * (x[i] - out[columns[i] / 2]);  // left alone: the program computes with it as it grows
}

struct Block { int width; double* cells; };

APART struct Block* block_at(int i) {
  static struct Block block;
  block = (struct Block){kSide, out + i};
  return &block;
}

APART void diagonals(int n) {
  for (int b = 0; b < n / kSide; b++) {
    const struct Block* block = block_at(b);
    for (int i = 0; i < n / kSide - 1; i++)
      block->cells[i * (block->width + 1)] += 0.1 * b;  // left alone: it updates each element once in a sweep
  }
}

APART void only_compared(int n) {
  double sum = 0;
  for (int i = 0; i < n; i++) sum += x[i];  // left alone: it stays within the function
  out[0] = sum > 1;
}

APART void fused(int n) {
  double sum = 0;
  for (int i = 0; i < n; i++) sum = fma(x[i], x[n - 1 - i], sum);  // left alone: it adds by fma
  out[0] = sum;
}

APART void in_volatile(int n) {
  volatile double sum = 0;
  for (int i = 0; i < n; i++) sum += x[i];  // left alone: it is volatile
  out[0] = sum;
}

APART void in_long_double(int n) {
  long double sum = 0;
  for (int i = 0; i < n; i++) sum += x[i];  // left alone: it is neither float nor double
  out[0] = (double)sum;
}

APART void in_complex(int n) {
  double complex sum = 0;
  for (int i = 1; i < n; i++) sum += CMPLX(x[i], x[i - 1]);  // left alone: it is neither float nor double
  out[0] = creal(sum), out[1] = cimag(sum);
}

APART void jump_back(void) { longjmp(landing, 1); }

APART void with_setjmp(int n) {
  if (setjmp(landing) != 0) return;
  double sum = 0;
  for (int i = 0; i < n; i++) sum += x[i];  // left alone: the function uses setjmp, or a jump like it
  out[0] = sum;
  jump_back();
}

int main(void) {
  void (*const kinds[])(int) = {prefix, kahan, neumaier, by_two_sum, restart, round_on_purpose,
      sweep, stencil, matrix_product, short_vector, listed_cells, fused, in_volatile, in_long_double,
      in_complex, with_setjmp, narrowed, only_compared, relaxation, diagonals};
  for (int i = 0; i < kTerms; i++) x[i] = ldexp(sin(i), i * 7 % 40), columns[i] = i * 37 % kTerms;
  for (size_t kind = 0; kind < sizeof kinds / sizeof *kinds; kind++) {
    kinds[kind](kTerms);
    for (int i = 0; i < kTerms; i++) printf("%zu %a\n", kind, out[i]);
  }
}
