/* Unusual C and OpenMP. The terms are 2^60, some ones and -2^60, so a plain sum loses the ones. */

#include <omp.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>

#define APART __attribute__((noipa))

enum { kTerms = 102 };
double x[kTerms], shared_total;
pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

APART double with_varargs(int n, ...) {
  va_list terms;
  va_start(terms, n);
  double sum = 0;
  for (int i = 0; i < n; i++) sum += va_arg(terms, double);
  va_end(terms);
  return sum;
}

APART double with_nested_function(int n) {
  APART double term(int i) { return x[i % n]; }
  APART double add_up(void) {
    double sum = 0;
    for (int i = 0; i < n; i++) sum += term(i);
    return sum;
  }
  return add_up();
}

APART double with_variable_array(int n) {
  double sum = 0;
  for (int i = 0; i < n; i++) {
    volatile double copies[i + 1];
    copies[i] = x[i];
    sum += copies[i];
  }
  return sum;
}

APART double in_packed_member(int n) {
  static struct __attribute__((packed)) {
    char tag;
    double sum;
  } box;
  for (int i = 0; i < n; i++) box.sum += x[i];
  return box.sum;
}

/* The usual 8 MB of stack would not hold a long buffer in each frame. */
APART double with_deep_recursion(int n, int depth) {
  double sum = 0;
  for (int i = 0; i < n; i++) sum += x[i];
  return depth == 0 || with_deep_recursion(n, depth - 1) == sum ? sum : -1;
}

APART double with_simd(int n) {
  double sum = 0;
#pragma omp parallel for simd reduction(+ : sum)
  for (int i = 0; i < n; i++) sum += x[i];
  return sum;
}

APART double with_atomic_tasks(int n) {
  double sum = 0;
#pragma omp parallel
#pragma omp single
  for (int i = 0; i < n; i++) {
#pragma omp task shared(sum)
#pragma omp atomic
    sum += x[i];
  }
  return sum;
}

APART double with_target(int n) {
  double sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum) map(to : x) map(tofrom : sum)
  for (int i = 0; i < n; i++) sum += x[i];
  return sum;
}

APART double with_doacross(int n) {
  double sum = 0;
#pragma omp parallel for ordered(1) reduction(+ : sum)
  for (int i = 0; i < n; i++) {
#pragma omp ordered depend(sink : i - 1)
    sum += x[i];
#pragma omp ordered depend(source)
  }
  return sum;
}

APART double with_array_section(int n) {
  double sums[2] = {0, 0};
#pragma omp parallel for reduction(+ : sums[:2])
  for (int i = 0; i < n; i++) sums[1] += x[i];
  return sums[1];
}

APART double with_sections(int n) {
  double sum = 0;
#pragma omp parallel sections reduction(+ : sum)
  {
#pragma omp section
    for (int i = 0; i < n / 2; i++) sum += x[i];
#pragma omp section
    for (int i = n / 2; i < n; i++) sum += x[i];
  }
  return sum;
}

APART double with_locks(int n) {
  double sum = 0;
  omp_lock_t lock;
  omp_init_lock(&lock);
#pragma omp parallel for
  for (int i = 0; i < n; i++) {
    omp_set_lock(&lock);
    sum += x[i];
    omp_unset_lock(&lock);
  }
  omp_destroy_lock(&lock);
  return sum;
}

APART double with_own_slots(int n) {
  double slots[8][16] = {{0}}, sum = 0;
#pragma omp parallel for
  for (int i = 0; i < n; i++) slots[omp_get_thread_num()][0] += x[i];
  for (int thread = 0; thread < omp_get_max_threads(); thread++) sum += slots[thread][0];
  return sum;
}

APART void* add_under_mutex(void* term) {
  pthread_mutex_lock(&mutex);
  shared_total += *(double*)term;
  pthread_mutex_unlock(&mutex);
  return NULL;
}

APART double with_pthreads(int n) {
  pthread_t threads[kTerms];
  for (int i = 0; i < n; i++) pthread_create(threads + i, NULL, add_under_mutex, x + i);
  for (int i = 0; i < n; i++) pthread_join(threads[i], NULL);
  return shared_total;
}

/* An update outside a loop keeps its plain value, which is here narrowed. */
APART void add_as_float(double* total, double term) { *total = (float)(*total + term); }

APART double with_narrowing(void) {
  double total = 0;
  add_as_float(&total, 100 + 0x1p-30);
  return total;
}

#define SHOW(call) printf("%s: %.17g\n", #call, call)

int main(void) {
  for (int i = 0; i < kTerms; i++) x[i] = i == 0 ? 0x1p60 : i == kTerms - 1 ? -0x1p60 : 1;
  SHOW(with_varargs(3, 0x1p60, 100.0, -0x1p60));
  SHOW(with_nested_function(kTerms));
  SHOW(with_variable_array(kTerms));
  SHOW(in_packed_member(kTerms));
  SHOW(with_deep_recursion(kTerms, 5000));
  SHOW(with_simd(kTerms));
  SHOW(with_atomic_tasks(kTerms));
  SHOW(with_target(kTerms));
  SHOW(with_doacross(kTerms));
  SHOW(with_array_section(kTerms));
  SHOW(with_sections(kTerms));
  SHOW(with_locks(kTerms));
  SHOW(with_own_slots(kTerms));
  SHOW(with_pthreads(kTerms));
  SHOW(with_narrowing());
}
