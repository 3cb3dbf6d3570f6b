/* Adds each list in terms.bin in several ways, with traps on. Prints the flags and the sums. */
#define _GNU_SOURCE
#include <fenv.h>
#include <mpi.h>
#include <stdio.h>

#ifdef __SSE__
#include <xmmintrin.h>
#endif

#define APART __attribute__((noipa))
#define TYPE (sizeof(real) == 4 ? MPI_FLOAT : MPI_DOUBLE)

typedef REAL real;

enum { kMostTerms = 6000, kWays = 7 };

/* Not static, or the optimiser would know them. */
real terms[kMostTerms], ones[2] = {1, 1};
int zeros[kMostTerms], start[2];

APART static void scatter(real* f, int n) {
  for (int i = 0; i < n; i++) f[zeros[i]] += terms[i];
}

APART static void atomics(real* f, int n) {
  for (int i = 0; i < n; i++) {
#pragma omp atomic
    f[zeros[i]] += terms[i];
  }
}

APART static void rows(real* y, int count) {
  for (int row = 0; row < count; row++) {
    real sum = 0;
    for (int k = start[row]; k < start[row + 1]; k++) sum += terms[k] * ones[zeros[k]];
    y[row] = sum;
  }
}

APART static real sum_of(int n) {
  real sum = 0;
  for (int i = 0; i < n; i++) sum += terms[i];
  return sum;
}

APART static void add(real* total, real term) { *total += term; }

APART static real reduced(real part) {
  MPI_Allreduce(MPI_IN_PLACE, &part, 1, TYPE, MPI_SUM, MPI_COMM_SELF);
  return part;
}

APART static real reduced_here(int n) {
  real sum = 0;
  for (int i = 0; i < n; i++) sum += terms[i];
  MPI_Allreduce(MPI_IN_PLACE, &sum, 1, TYPE, MPI_SUM, MPI_COMM_SELF);
  return sum;
}

APART static void add_in_every_way(real* results, int n) {
  start[1] = n;
  scatter(results, n);
  atomics(results + 1, n);
  rows(results + 2, 1);
  results[3] = reduced(sum_of(n));
  results[4] = reduced_here(n);
  for (int i = 0; i < n; i++) add(results + 5, terms[i]);
  results[5] = reduced(results[5]);
  results[6] = reduced(results[0]);
}

int main(void) {
  MPI_Init(NULL, NULL);
  FILE* file = fopen("terms.bin", "rb");
  int head[2]; /* the number of terms, and whether their sums are exact */
  while (file != NULL && fread(head, sizeof head, 1, file) &&
         fread(terms, sizeof *terms, (size_t)head[0], file)) {
    real results[kWays] = {0};
    fenv_t before;
    feholdexcept(&before);
    feenableexcept(head[1] ? FE_ALL_EXCEPT : FE_ALL_EXCEPT & ~FE_INEXACT);
#ifdef __SSE__
    _mm_setcsr(_mm_getcsr() & ~_MM_MASK_DENORM);
#endif
    add_in_every_way(results, head[0]);
    const int flags = fetestexcept(FE_ALL_EXCEPT & ~FE_INEXACT);
    fesetenv(&before);
    printf("%d", flags);
    for (int way = 0; way < kWays; way++) printf(" %.17g", (double)results[way]);
    printf("\n");
    fflush(stdout);
  }
  return MPI_Finalize();
}
