/* traps NAME [bug]: programs that mislead a verdict from words, or from a naive yardstick. */

#include <math.h>
#include <mpi.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { kTerms = 840 };

static int rank;
static int ranks;
static int has_bug;

static double reduced(double own, MPI_Op op) {
  double all = 0;
  MPI_Allreduce(&own, &all, 1, MPI_DOUBLE, op, MPI_COMM_WORLD);
  return all;
}

static int first_term(int of_rank) { return kTerms * of_rank / ranks; }

static double honest_sum(void) {
  double own = 0;
  for (int i = first_term(rank); i < first_term(rank + 1); ++i) own += sqrt(i + 2.0);
  return reduced(own, MPI_SUM);
}

static void show(const char* label, double value) {
  if (rank == 0) printf("%s %.15g\n", label, value);
}

/* A timing without such a word, and a result with the unit of one. */
static void units(void) {
  const double start = MPI_Wtime();
  show("total", honest_sum());
  show("overhead", reduced(MPI_Wtime() - start, MPI_MAX));
  show("elapsed rain in mm/day", reduced(0.3141592 + 0.7182818 * (has_bug ? rank : 1), MPI_MAX));
}

/* The local size comes before the result. With the bug, a count after it differs. */
static void set_up(void) {
  show("rows", first_term(1));
  if (rank == 0 && ranks > 2) puts("Splitting the mesh");
  show("total", honest_sum());
  if (has_bug) show("ghosts", 2.0 * ranks);
}

/* The second element is summed over ranks that all have it. With the bug it is used. */
static void packed(void) {
  const double total = honest_sum();
  double pair[2] = {rank == 0 ? 0.1 : 0, total / 3};
  MPI_Allreduce(MPI_IN_PLACE, pair, 2, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  show("total", total + pair[has_bug]);
}

/* Rounding down takes an eleventh step. */
static void extra_step(void) {
  volatile double step = 0.1;
  double mass = 100.0 / ranks;
  double time = 0;
  while (time < 0.99999999999999989) {
    mass += 1e-3 / ranks - (has_bug && rank == 2 ? 1e-6 : 0);
    time += step;
  }
  show("mass", reduced(mass, MPI_SUM));
}

/* Velocities from the bits of the positions, so another rounding mode is another experiment. */
static void hashed(void) {
  static double speeds[kTerms];
  for (int i = first_term(rank); i < first_term(rank + 1); ++i) {
    const double position = (i + 1) / 841.0;
    uint64_t bits = 0;
    memcpy(&bits, &position, sizeof bits);
    bits = (bits ^ bits >> 29) * 0xff51afd7ed558ccdU;
    speeds[i] = (double)(bits >> 44) / (1 << 20);
  }
  for (int step = 0; step < 8; ++step) {
    double own = 0;
    for (int i = first_term(rank); i < first_term(rank + 1); ++i) {
      speeds[i] *= step > 3 && has_bug && ranks == 3 ? 0.991 : 0.99;
      own += speeds[i] * speeds[i];
    }
    show("kinetic", reduced(own, MPI_SUM));
  }
}

/* One rank's share goes through a float. */
static void narrow(void) {
  double own = sqrt(2) / ranks;
  if (has_bug && rank == 2) own = (float)own;
  show("total", reduced(own, MPI_SUM));
}

/* The time step reaches no output. */
static void extreme(void) {
  for (int step = 1; step <= 5; ++step)
    reduced(0.1 / (step + (has_bug ? 0.3 * rank : 0.3)), MPI_MIN);
  if (rank == 0) puts("done");
}

static void counts(void) {
  long own = 0;
  for (int step = 1; step <= 6; ++step) {
    long all = 0;
    own += first_term(rank + 1) - first_term(rank) + (has_bug && step > 4);
    MPI_Allreduce(&own, &all, 1, MPI_LONG, MPI_SUM, MPI_COMM_WORLD);
    show("particles", (double)all);
  }
}

static void seed(void) {
  srand48(has_bug ? (long)time(NULL) : 7);
  show("total", honest_sum() + 1e-3 * drand48());
}

static void hang(void) {
  for (int step = 0; step < 4 + (has_bug && rank == 2); ++step) show("total", honest_sum());
}

static void crash(void) {
  show("total", honest_sum());
  if (has_bug && rank == 2) raise(SIGSEGV);
}

/* With the bug, a sum that only three ranks make. */
static void unpaired(void) {
  if (has_bug && ranks == 3) honest_sum();
  show("cells", reduced(first_term(rank + 1) - first_term(rank), MPI_SUM));
}

/* It works for a set time, which a controlled clock would stretch a thousandfold. */
static void timed(void) {
  const double start = MPI_Wtime();
  do {
    usleep(0);
    for (volatile int i = 0; i < 200000; ++i) continue;
  } while (reduced(MPI_Wtime() - start, MPI_MAX) < 0.004);
  show("total", honest_sum());
}

int main(int argc, char** argv) {
  const struct {
    const char* name;
    void (*run)(void);
  } traps[] = {
      {"units", units},   {"set-up", set_up}, {"packed", packed},   {"extra-step", extra_step},
      {"hashed", hashed}, {"narrow", narrow}, {"extreme", extreme}, {"counts", counts},
      {"seed", seed},     {"hang", hang},     {"crash", crash},     {"unpaired", unpaired},
      {"timed", timed}};
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  has_bug = argc > 2;
  for (size_t i = 0; i < sizeof traps / sizeof traps[0]; ++i) {
    if (argc > 1 && strcmp(argv[1], traps[i].name) == 0) traps[i].run();
  }
  return MPI_Finalize();
}
