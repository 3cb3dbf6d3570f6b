/* In a shared library of their own, so that no compiler sees them beside their callers. */
#pragma once

struct Totals {
  int calls;
  double sum, squares;
};

double sum_of(const double* x, int n);
double norm_of(const double* x, int n);
struct Totals totals_of(const double* x, int n);
void add_all(double* total, const double* x, int n);
void add_all_to_members(struct Totals* totals, const double* x, int n);
void add_one(struct Totals* totals, double term);
void sum_each(double* sums, const double* const* arrays, int arrays_count, int n);
double same(double x);
double sum_unless_alone(double part, int ranks);
void sum_in_place_unless_alone(double* sums, int n, int ranks);
