/* Runs generated functions on many kinds and numbers of terms, and prints what they report.
   A true sum gets a second number: with REFERENCE, MPFR's sum of the terms that were noted, and
   with REDUCING, what a reduction makes of it. */

#include <float.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>

enum { kLongest = 2100, kRoom = kLongest + 512, kMostSums = 64 };
enum Kind { kWide, kNarrow, kInfinite, kBothInfinite, kNan, kZeros, kSubnormal, kHuge, kKinds };

void run_generated(int n, const double* x, const float* y, const int* k);

static int kind, length;
static uint64_t state = 88172645463325252u;

static uint64_t draw(void) {
  state ^= state << 13;
  state ^= state >> 7;
  return state ^= state << 17;
}

static double term(int is_float) {
  const double unit = (double)(int64_t)draw() * 0x1p-63;
  const int is_rare = draw() % 200 == 0;
  switch (kind) {
    case kWide: return ldexp(unit, (int)(draw() % 60) - 30);
    case kInfinite: return is_rare ? INFINITY : unit;
    case kBothInfinite: return is_rare ? unit * INFINITY : unit;
    case kNan: return is_rare ? NAN : unit;
    case kZeros: return is_rare ? 0.0 : -0.0;
    case kSubnormal: return unit * (is_float ? FLT_MIN : DBL_MIN);
    case kHuge: return unit * (is_float ? FLT_MAX : DBL_MAX) / 4;
    default: return unit;
  }
}

static void print(int function, double seen, double second) {
  printf("f%d kind %d n %d: %a %a\n", function, kind, length, isnan(seen) ? NAN : seen,
         isnan(second) ? NAN : second);
}

void report(int function, double value) { print(function, value, value); }

void opaque(void) {}

#if defined(REFERENCE)
#include <mpfr.h>

static mpfr_t sums[kMostSums];

void note_start(int slot, double value) {
  if (mpfr_get_prec(sums[slot]) == 0) mpfr_init2(sums[slot], 2200);
  mpfr_set_d(sums[slot], value, MPFR_RNDN);
}

void note_term(int slot, double value) { mpfr_add_d(sums[slot], sums[slot], value, MPFR_RNDN); }

void report_double(int function, int slot, double sum) {
  print(function, sum, mpfr_get_d(sums[slot], MPFR_RNDN));
}

void report_float(int function, int slot, float sum) {
  print(function, sum, mpfr_get_flt(sums[slot], MPFR_RNDN));
}
#elif defined(REDUCING)
#include <mpi.h>

void report_double(int function, int slot, double sum) {
  double total = 0;
  MPI_Allreduce(&sum, &total, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  print(function, sum, total);
}

void report_float(int function, int slot, float sum) {
  float total = 0;
  MPI_Allreduce(&sum, &total, 1, MPI_FLOAT, MPI_SUM, MPI_COMM_WORLD);
  print(function, sum, total);
}
#else
void report_double(int function, int slot, double sum) { report(function, sum); }
void report_float(int function, int slot, float sum) { report(function, sum); }
#endif

int main(void) {
  static const int lengths[] = {0, 1, 2, 5, 31, 32, 33, 1023, 1024, 1025, kLongest};
  static double x[kRoom];
  static float y[kRoom];
  static int k[kRoom];
#ifdef REDUCING
  MPI_Init(NULL, NULL);
#endif
  for (kind = 0; kind < kKinds; kind++) {
    for (size_t i = 0; i < sizeof lengths / sizeof *lengths; i++) {
      length = lengths[i];
      if (kind > kNarrow && length > 33 && length != 1025) continue;
      for (int j = 0; j < kRoom; j++) {
        x[j] = term(0);
        y[j] = (float)term(1);
        k[j] = (int)(draw() % 100000);
      }
      run_generated(length, x, y, k);
    }
  }
#ifdef REDUCING
  MPI_Finalize();
#endif
}
