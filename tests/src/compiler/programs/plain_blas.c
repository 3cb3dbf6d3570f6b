/* BLAS as plain loops: an installed one may be missing, or round a sum right by luck. */
#include <math.h>

double ddot_(const int* n, const double* x, const int* incx, const double* y, const int* incy) {
  double sum = 0;
  for (long i = 0; i < *n; i++) sum += x[i * *incx] * y[i * *incy];
  return sum;
}

double cblas_dasum(int n, const double* x, int incx) {
  double sum = 0;
  for (long i = 0; i < n; i++) sum += fabs(x[i * incx]);
  return sum;
}

double cblas_dnrm2(int n, const double* x, int incx) { return sqrt(ddot_(&n, x, &incx, x, &incx)); }
