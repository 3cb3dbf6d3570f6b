/* elsewhere.c, once built without the plugin as plain_*, and once with it as rebuilt_*. */
#pragma once

struct Pair {
  double first, second;
};

struct Big {
  double values[9];
};

void rebuilt_set(double* place, double value);
void rebuilt_add(double* total, double term);
double rebuilt_peek(double* place);
double rebuilt_peek_pair(struct Pair* pair);

double plain_read(const double* place);
double plain_same(double value);
void plain_fill(double* first, int count, double value);
struct Pair plain_pair(double value);
struct Big plain_big(double value);
void plain_call(void (*callback)(double), double value);
double plain_apply(double (*callback)(double), double value);
