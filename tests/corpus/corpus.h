// What the corpus's C programs share. Each runs as PROGRAM KERNEL [NAME=VALUE ...], and is correct
// unless bug=NAME switches a mistake on. digits=N shortens the printed numbers.
#pragma once

#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tgmath.h>

typedef CORPUS_REAL real;
#define REAL_TYPE \
  _Generic((real)0, float : MPI_FLOAT, double : MPI_DOUBLE, long double : MPI_LONG_DOUBLE)

static int rank, ranks, digits;
static char** arguments;

static inline const char* text_option(const char* name, const char* otherwise) {
  const size_t length = strlen(name);
  for (char** word = arguments; *word != NULL; ++word)
    if (strncmp(*word, name, length) == 0 && (*word)[length] == '=') return *word + length + 1;
  return otherwise;
}

static inline real option(const char* name, double otherwise) {
  const char* const text = text_option(name, NULL);
  return (real)(text == NULL ? otherwise : atof(text));
}

static inline int has_bug(const char* name) { return strcmp(text_option("bug", ""), name) == 0; }

/// Where a part's share of `n` items begins. It ends where the next part's begins.
static inline int first_of(int n, int part, int parts) { return (int)((long)n * part / parts); }

/// Input data in [0, 1), which depend on the index alone.
static inline real noise(int index) { return (real)(index * 7919L % 10007) / 10007; }

static inline real sum_over(MPI_Comm comm, real mine) {
  real total;
  MPI_Allreduce(&mine, &total, 1, REAL_TYPE, MPI_SUM, comm);
  return total;
}

static inline real global_sum(real mine) { return sum_over(MPI_COMM_WORLD, mine); }

static inline void show(const char* label, real value) {
  if (rank == 0) printf("%s %.*g\n", label, digits, (double)value);
}

static inline void show_step(int step, const char* label, real value) {
  if (rank == 0) printf("step %d %s %.*g\n", step, label, digits, (double)value);
}

/// Rank 0 writes the values to the file that out=FILE names, if it is given.
static inline void save(const real* values, int count) {
  const char* const path = text_option("out", NULL);
  if (rank != 0 || path == NULL) return;
  FILE* const file = fopen(path, "w");
  if (file == NULL) MPI_Abort(MPI_COMM_WORLD, 1);
  for (int i = 0; i < count; ++i) fprintf(file, "%d %.*g\n", i, digits, (double)values[i]);
  fclose(file);
}

typedef struct {
  const char* name;
  void (*run)(void);
} Kernel;

/// `kernels` ends with an empty entry. log=1 adds a banner and timings.
static inline int run_kernel(int argc, char** argv, const Kernel* kernels) {
  int provided;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  arguments = argv;
  digits = (int)option("digits", sizeof(real) == sizeof(float) ? 9 : 17);
  while (kernels->name != NULL && (argc < 2 || strcmp(kernels->name, argv[1]) != 0)) ++kernels;
  if (kernels->name == NULL) {
    fprintf(stderr, "%s: no such kernel\n", argv[0]);
    MPI_Abort(MPI_COMM_WORLD, 2);
  }
  const int logs = option("log", 0) > 0;
  if (logs && rank == 0) printf("Running %s on %d processes\n", kernels->name, ranks);
  const double start = MPI_Wtime();
  kernels->run();
  if (logs) {
    const double seconds = MPI_Wtime() - start;
    double total, longest;
    MPI_Allreduce(&seconds, &total, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    MPI_Reduce(&seconds, &longest, 1, MPI_DOUBLE, MPI_MAX, 0, MPI_COMM_WORLD);
    if (rank == 0) printf("Wall time: mean %.6f s, max %.6f s\n", total / ranks, longest);
  }
  return MPI_Finalize();
}
