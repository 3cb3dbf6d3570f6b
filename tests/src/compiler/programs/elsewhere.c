#include "elsewhere.h"

#ifdef PLAIN
double plain_read(const double* place) { return *place; }
double plain_same(double value) { return value; }

void plain_fill(double* first, int count, double value) {
  for (int i = 0; i < count; i++) first[i] = value;
}

struct Pair plain_pair(double value) {
  return (struct Pair){value, value};
}
struct Big plain_big(double value) {
  return (struct Big){{value}};
}
void plain_call(void (*callback)(double), double value) { callback(value); }
double plain_apply(double (*callback)(double), double value) { return callback(value); }
#else
void rebuilt_set(double* place, double value) { *place = value; }
void rebuilt_add(double* total, double term) { *total += term; }
double rebuilt_peek(double* place) { return *place; }
double rebuilt_peek_pair(struct Pair* pair) { return pair->first; }
#endif
