/* Totals that two doubles cannot hold, and that must outlast many others of their kind. Each part
 * prints how many of its totals are wrong. The argument is the length of the arrays. */
#include <math.h>
#include <mpi.h>
#include <omp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <time.h>

enum { kHalf = 6000, kMost = 70000, kShort = 8 };

static const double kLeft = 0x1.8p-90;
static double terms[2 * kHalf], totals[kMost], copies[kMost], reduced[kMost];
static double busy;

static void report(const char* part, double* sums, int count) {
  MPI_Allreduce(sums, reduced, count, MPI_DOUBLE, MPI_SUM, MPI_COMM_SELF);
  int wrong = 0;
  for (int i = 0; i < count; i++) wrong += reduced[i] != kLeft;
  printf("%s %d\n", part, wrong);
}

static void add_under_lock(double* total, int first, int end) {
#pragma omp parallel for schedule(dynamic)
  for (int i = first; i < end; i++) {
#pragma omp critical
    *total += terms[i];
  }
}

static void resting_under_a_lock(void) {
  totals[0] = kLeft;
  add_under_lock(totals, 0, kHalf);
  add_under_lock(&busy, 0, kHalf);
  add_under_lock(totals, kHalf, 2 * kHalf);
  report("locked", totals, 1);
}

__attribute__((noipa)) static void add_term(double* total, double term) { *total += term; }

__attribute__((noipa)) static void add_row(double* total, const double* row, int length) {
  for (int i = 0; i < length; i++) *total += row[i];
}

static void add_by_terms(double* sums, int count, int first) {
  for (int i = 0; i < kShort; i++)
    for (int row = 0; row < count; row++) add_term(&sums[row], terms[first + row % 5000 + i]);
}

static void add_by_rows(double* sums, int count, int first) {
  for (int row = 0; row < count; row++) add_row(&sums[row], &terms[first + row % 5000], kShort);
}

static void arrays(const char* part, void (*add)(double*, int, int), int count) {
  for (int i = 0; i < count; i++) totals[i] = kLeft;
  add(totals, count, 0);
  memcpy(copies, totals, count * sizeof(double));
  add(totals, count, kHalf);
  report(part, totals, count);
  add_under_lock(&busy, 0, kHalf);
  add(copies, count, kHalf);
  report(part, copies, count);
}

/* Dead totals at one address must not count as live. */
static void repeated(void) {
  for (int round = 0; round < kMost; round++) {
    totals[0] = kLeft;
    for (int i = 0; i < 4; i++) {
#pragma omp atomic
      totals[0] += terms[round % 5000 + i];
    }
  }
}

__attribute__((noipa)) static double term_at(int i) { return terms[i]; }

__attribute__((noipa)) static double finished(double sum) {
  for (int i = kHalf; i < 2 * kHalf; i++) sum += term_at(i);
  return sum;
}

/* Several sums go on from one that is in a register. */
static void branching(void) {
  double half = kLeft;
  for (int i = 0; i < kHalf; i++) half += term_at(i);
  double first = half, second = half;
  for (int i = kHalf; i < 2 * kHalf; i++) first += term_at(i);
  totals[0] = first;
  totals[1] = finished(half);
  for (int i = kHalf; i < 2 * kHalf; i++) second += term_at(i);
  totals[2] = second;
  report("branching", totals, 3);
}

__attribute__((noipa)) static double first_half(void) {
  double sum = kLeft;
  for (int i = 0; i < kHalf; i++) sum += terms[i];
  return sum;
}

/* One store takes a matrix's row on one branch, and a whole sum on the other. */
__attribute__((noipa)) static void store_either(double* sums, const int* starts, const int* columns,
                                                int rows) {
  for (int row = 0; row < rows; row++) {
    double sum = 0;
    if (starts[row] < 0) {
      sum = first_half();
    } else {
      for (int i = starts[row]; i < starts[row + 1]; i++) sum += 3 * terms[columns[i]];
    }
    sums[row] = sum;
  }
}

static void either(void) {
  store_either(totals, (const int[]){-1, 0, 2}, (const int[]){0, 1}, 2);
  add_under_lock(&busy, 0, kHalf);
  add_row(totals, terms + kHalf, kHalf);
  report("either", totals, 1);
}

/* The residual swings between one double and two, and begins with the same bits in both. */
static void swinging(void) {
  const double outer[] = {0x1p80, 0x1.0000000000003p-40};
  for (int i = 0; i < 2 * kHalf; i++) terms[i] = ldexp(i % 2 == 0 ? 1 : -1, -120);
  for (int i = 0; i < 2; i++) {
    terms[i] = outer[i];
    terms[2 * kHalf - 1 - i] = -outer[i];
  }
  totals[0] = 0;
  omp_set_num_threads(1);
  add_under_lock(totals, 0, 2 * kHalf);
  add_term(totals, kLeft);
  report("swinging", totals, 1);
}

static void nap(int signal) {
  (void)signal;
  nanosleep(&(struct timespec){0, 4000000}, NULL);
}

/* A thread that sleeps at any instruction stands for one that has lost its core. */
static void interrupted(void) {
  enum { kRounds = 40 };
  signal(SIGALRM, nap);
  setitimer(ITIMER_REAL, &(struct itimerval){{0, 4300}, {0, 4300}}, NULL);
  for (int round = 0; round < kRounds; round++) {
    double atomic = kLeft, private = kLeft;
#pragma omp parallel for schedule(dynamic) reduction(+ : private)
    for (int i = 0; i < 2 * kHalf; i++) {
#pragma omp atomic
      atomic += terms[i];
      private += terms[i];
#pragma omp critical
      busy += terms[i];
    }
    totals[round] = atomic;
    copies[round] = private;
  }
  setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL);
  report("atomic", totals, kRounds);
  report("reduction", copies, kRounds);
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  const int count = atoi(argv[1]);
  for (int i = 0; i < kHalf; i++) {
    terms[i] = ldexp(1 + 1.0 / (i + 3), i * 37 % 160 - 80);
    terms[kHalf + i] = -terms[i];
  }
  resting_under_a_lock();
  interrupted();
  arrays("rows", add_by_rows, count);
  arrays("terms", add_by_terms, count);
  repeated();
  branching();
  either();
  swinging();
  MPI_Finalize();
}
