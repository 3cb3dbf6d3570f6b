/* Many ways in which a C program's sum can reach MPI. */
#include <math.h>
#include <omp.h>
#include <string.h>

#include "kernels.h"
#include "share.h"

double ddot_(const int* n, const double* x, const int* incx, const double* y, const int* incy);
double cblas_dasum(int n, const double* x, int incx);
double cblas_dnrm2(int n, const double* x, int incx);

enum { kTiles = 7 };

static double global_total;

static int tile_start(int tile) { return count * tile / kTiles; }
static int tile_size(int tile) { return tile_start(tile + 1) - tile_start(tile); }

static void loops(const double* x) {
  double sum = 0;
  for (int i = 0; i < count; i++) sum += x[i];
  reduce("local", "sum", sum);

  sum = 0;
  for (int i = count - 1; i >= 0; i--) sum = sum - -x[i];
  reduce("subtracted", "sum", sum);

  sum = 0;
  for (int tile = 0; tile < kTiles; tile++) {
    for (int i = tile_start(tile); i < tile_start(tile + 1); i++) {
      if (x[i] <= 0) continue;
      sum += x[i];
    }
  }
  reduce("nested", "positive", sum);

  sum = 0;
  for (int i = 0;; i++) {
    if (i == count) break;
    sum += same(x[i]);
  }
  reduce("with_calls", "sum", sum);

  sum = 0;
  int i = 0;
  for (; i + 3 <= count; i += 3) sum = sum + x[i] + x[i + 1] + x[i + 2];
  for (; i < count; i++) sum += x[i];
  reduce("unrolled", "sum", sum);

  double positive = 0, negative = 0;
  for (i = 0; i < count; i++) {
    if (x[i] > 0) {
      positive += x[i];
    } else {
      negative -= x[i];
    }
  }
  reduce("difference", "sum", positive - negative);
  reduce("scaled", "positive*0.1", 0.1 * positive);
  reduce("mean", "positive", 0.5 * (positive + positive));

  for (i = 0; i < count; i++) global_total += x[i];
  MPI_Allreduce(MPI_IN_PLACE, &global_total, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  print_total("global", "sum", global_total);
}

static void floats(const float* x, const double* wide) {
  float sums[2] = {0, 0}, totals[2];
  for (int i = 0; i < count; i++) sums[0] += x[i];
  for (int i = 0; i < count; i++) sums[1] += wide[i]; /* NOLINT(bugprone-narrowing-conversions) */
  MPI_Allreduce(sums, totals, 2, MPI_FLOAT, MPI_SUM, MPI_COMM_WORLD);
  print_total("float", "float:floats", totals[0]);
  print_total("float_of_doubles", "float:sum", totals[1]);
}

static void across_files(const double* x) {
  reduce("returned", "sum", sum_of(x, count));
  reduce("passed_through", "sum", same(sum_of(x, count)));
  const double norm = norm_of(x, count);
  reduce("norm_squared", "squares", norm * norm);

  const int half = count / 2;
  reduce("halves", "sum", sum_of(x, half) + sum_of(x + half, count - half));

  /* Each of the others needs more than two doubles too. */
  static double others[4000];
  const double early = sum_of(x, count);
  for (int i = 0; i < 4000; i++) others[i] = sum_of(all_terms + i, 20);
  reduce("after_others", "sum", early);
  same(others[rank]);

  double sum = 0;
  add_all(&sum, x, count / 2);
  add_all(&sum, x + count / 2, count - count / 2);
  reduce("by_pointer", "sum", sum);

  const struct Totals returned = totals_of(x, count);
  reduce("in_a_struct", "squares", returned.squares);

  struct Totals totals = {0, 0, 0}, copy;
  add_all_to_members(&totals, x, count);
  copy = totals;
  double packed[2], unpacked[2];
  memcpy(packed, &copy.sum, sizeof packed);
  MPI_Reduce(packed, unpacked, 2, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);
  print_total("member", "sum", unpacked[0]);
  print_total("second_member", "squares", unpacked[1]);

  totals.sum = 0;
  for (int i = 0; i < count; i++) add_one(&totals, x[i]);
  reduce("term_by_term", "sum", totals.sum);

  const double* arrays[2] = {x, x};
  MPI_Request request;
  sum_each(packed, arrays, 2, count);
  MPI_Iallreduce(packed, unpacked, 2, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  print_total("several_at_once", "sum", unpacked[1]);
}

static void copied_twice(const double* x) {
  struct Totals totals = {0, 0, 0}, copy;
  add_all_to_members(&totals, x, count);
  copy = totals;
  double packed[2];
  memcpy(packed, &copy.sum, sizeof packed);
  reduce("copied_twice", "sum", packed[0]);
}

static void tiles(const double* x) {
  double sum = 0;
  for (int tile = 0; tile < kTiles; tile++) sum += sum_of(x + tile_start(tile), tile_size(tile));
  reduce("tiles", "sum", sum);

  sum = 0;
  for (int tile = 0; tile < kTiles; tile++) {
    double part = 0;
    for (int i = tile_start(tile); i < tile_start(tile + 1); i++) part += x[i];
    sum += part;
  }
  reduce("inner_sums", "sum", sum);

  double bins[2] = {0, 0};
  for (int i = 0; i < count; i++) bins[x[i] > 0] += x[i];
  MPI_Allreduce(MPI_IN_PLACE, bins, 2, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  print_total("bins", "positive", bins[1]);
}

/* One rank has nothing to reduce, and must see what several get. */
static void skipping(const double* x) {
  print_total("skipped_by_value", "sum", sum_unless_alone(sum_of(x, count), ranks));
  double sums[2] = {sum_of(x, count), sum_of(x, count)};
  sum_in_place_unless_alone(sums, 2, ranks);
  print_total("skipped_in_place", "sum", sums[1]);

  double sum = 0;
  for (int i = 0; i < count; i++) sum += x[i];
  if (ranks > 1) MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  print_total("skipped_here", "sum", sum);
}

static void threads(const double* x) {
  double sum = 0, squares = 0, pair[2] = {0, 0};
#pragma omp parallel for reduction(+ : sum) schedule(dynamic, 7)
  for (int i = 0; i < count; i++) sum += x[i];
  reduce("reduction", "sum", sum);

  sum = 0;
#pragma omp parallel for reduction(+ : sum, squares, pair[:2]) schedule(guided)
  for (int i = 0; i < count; i++) {
    sum += x[i];
    squares += x[i] * x[i];
    pair[x[i] > 0] += x[i];
  }
  reduce("two_reductions", "squares", squares);
  reduce("array_reduction", "positive", pair[1]);

  sum = 0;
#pragma omp parallel for simd reduction(+ : sum)
  for (int i = 0; i < count; i++) sum += x[i];
  reduce("simd", "sum", sum);

  sum = squares = 0;
#pragma omp parallel for schedule(dynamic)
  for (int i = 0; i < count; i++) {
#pragma omp atomic
    sum += x[i];
#pragma omp critical
    squares += x[i] * x[i];
  }
  reduce("atomic", "sum", sum);
  reduce("critical", "squares", squares);

  double by_thread[16] = {0};
#pragma omp parallel
  {
    double own = 0;
#pragma omp for
    for (int i = 0; i < count; i++) own += x[i];
    by_thread[omp_get_thread_num()] = own;
  }
  reduce("by_thread", "sum", sum_of(by_thread, 16));

  sum = 0;
#pragma omp parallel
  {
    double own = 0;
#pragma omp for nowait
    for (int i = 0; i < count; i++) own += x[i];
#pragma omp critical
    sum += own;
  }
  reduce("handed_in", "sum", sum);

  sum = 0;
#pragma omp parallel for reduction(+ : sum)
  for (int i = 0; i < kTerms; i++) sum += all_terms[i];
  print_total("threads_alone", "sum", sum);
}

static void blas(const double* x) {
  const int one = 1;
  reduce("ddot", "exact_squares", ddot_(&count, x, &one, x, &one));
  reduce("dasum", "absolute", cblas_dasum(count, x, 1));
  const double norm = cblas_dnrm2(count, x, 1);
  reduce("dnrm2", "exact_squares", norm * norm);
}

int main(int argc, char** argv) {
  int provided;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  read_share();
  const double* x = all_terms + first;
  loops(x);
  floats(all_floats + first, x);
  across_files(x);
  copied_twice(x);
  tiles(x);
  skipping(x);
  threads(x);
  blas(x);
  return MPI_Finalize();
}
