#pragma once

enum { kKernels = 10, kRowLength = 27, kLongest = 2700000 };

struct Problem {
  int n;
  double *x, *y, *z;
  int *row_starts, *columns;
};

struct Kernel {
  const char* name;
  int terms;
  double (*run)(const struct Problem*);
};

extern const struct Kernel plain[kKernels], rebuilt[kKernels];
