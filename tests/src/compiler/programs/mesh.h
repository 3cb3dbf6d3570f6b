/* The weighted edges in mesh.bin, which each run gets in another order. Build with REAL. */
#pragma once

#include <stdio.h>
#include <stdlib.h>

#define APART __attribute__((noipa))

typedef REAL real;

enum { kSide = 6, kNodes = kSide * kSide, kEdges = 900 };

/* The table has a number for each pair of nodes, and is the same in every run. */
static int from[kEdges], to[kEdges];
static real weight[kEdges], table[kNodes][kNodes];

static void read_mesh(void) {
  FILE* file = fopen("mesh.bin", "rb");
  if (file == NULL || !fread(from, sizeof from, 1, file) || !fread(to, sizeof to, 1, file) ||
      !fread(weight, sizeof weight, 1, file) || !fread(table, sizeof table, 1, file))
    abort();
  fclose(file);
}

/* The formula tells the test which exact sums to expect. */
APART static void print_nodes(const char* name, const char* formula, const real* values) {
  printf("%s %s", name, formula);
  for (int i = 0; i < kNodes; i++) printf(" %.17g", (double)values[i]);
  printf("\n");
}
