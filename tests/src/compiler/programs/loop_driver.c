/* Runs generated functions on many kinds and numbers of terms, and prints what they report.
   With REFERENCE, MPFR adds the terms that they note, and gives the results that must be exact. */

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

void report(int function, double value) {
  printf("f%d kind %d n %d: %a\n", function, kind, length, isnan(value) ? NAN : value);
}

void opaque(void) {}

#ifdef REFERENCE
#include <mpfr.h>

static mpfr_t sums[kMostSums];
static long exact_results, unlike_plain;

void note_start(int sum, double value) {
  if (mpfr_get_prec(sums[sum]) == 0) mpfr_init2(sums[sum], 2200);
  mpfr_set_d(sums[sum], value, MPFR_RNDN);
}

void note_term(int sum, double value) { mpfr_add_d(sums[sum], sums[sum], value, MPFR_RNDN); }

void report_exact(int function, int sum, int bytes, double plain) {
  const double exact =
      bytes == 4 ? mpfr_get_flt(sums[sum], MPFR_RNDN) : mpfr_get_d(sums[sum], MPFR_RNDN);
  exact_results++;
  unlike_plain += exact != plain && !isnan(exact);
  report(function, exact);
}
#endif

int main(void) {
  static const int lengths[] = {0, 1, 2, 5, 31, 32, 33, 1023, 1024, 1025, kLongest};
  static double x[kRoom];
  static float y[kRoom];
  static int k[kRoom];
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
#ifdef REFERENCE
  fprintf(stderr, "%ld %ld\n", exact_results, unlike_plain);
#endif
}
