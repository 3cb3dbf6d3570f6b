/* Each rank's share of the numbers in terms.bin, and the printing of a total. */
#pragma once

#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { kTerms = 5003 };

static double all_terms[kTerms];
static float all_floats[kTerms];
static int rank, ranks, first, count;

static void read_share(void) {
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  FILE* file = fopen("terms.bin", "rb");
  if (file == NULL || fread(all_terms, sizeof(double), kTerms, file) != kTerms) abort();
  fclose(file);
  for (int i = 0; i < kTerms; i++) all_floats[i] = (float)all_terms[i];
  first = kTerms * rank / ranks;
  count = kTerms * (rank + 1) / ranks - first;
}

/* The formula tells the test which exact sum to expect. */
static void print_total(const char* route, const char* formula, double total) {
  if (rank == 0) printf("%s %s %.17g\n", route, formula, total);
}

static void reduce(const char* route, const char* formula, double part) {
  double total = 0;
  MPI_Allreduce(&part, &total, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  print_total(route, formula, total);
}
