/* Overwrites a sum with an equal number from elsewhere, and then reduces it. On two ranks the sums
   are 1 + 2^-60 and -1, so the total is 0 unless the exact sum outlived the number. */

#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "elsewhere.h"

#define APART __attribute__((noipa))

enum { kLength = 67 };

static int rank;
static volatile int three = 3, length = kLength;
static volatile double equal;
static double terms[3], equals[kLength], global;

APART static double sum(void) {
  double total = 0;
  for (int i = 0, n = three; i < n; i++) total += terms[i];
  return total;
}

APART static void reduce(const char* name, const double* part) {
  double total = 0;
  MPI_Allreduce(part, &total, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  if (rank == 0) printf("%s %a\n", name, total);
}

APART static void put_sum(double* place) { *place = sum(); }

static struct {
  const char* name;
  void (*overwrite)(double*, int);
} cases[64];
static int case_count;

/* A case gets an array of sums, of which a[6] is then reduced. Those named kept_ must spare it. */
#define CASE(name, ...)                                       \
  APART static void name(double* a, int n) { __VA_ARGS__; }   \
  __attribute__((constructor)) static void add_##name(void) { \
    cases[case_count++] = (__typeof__(*cases)){#name, name};  \
  }

CASE(kept_untouched, (void)a)
CASE(kept_beside_stride, for (int i = 1; i < n; i += 2) a[i] = equals[i])
CASE(kept_beside_wide_stride, for (int i = 1; i < n; i += 40) a[i] = equals[i])
CASE(kept_before_loop, for (int i = 7; i < n; i++) a[i] = equals[i])
CASE(kept_after_loop, for (int i = 0; i < n - 61; i++) a[i] = equals[i] + terms[2])
CASE(kept_by_condition, for (int i = 0; i < n; i++) if (equals[i] > 2) a[i] = equals[i])
CASE(kept_when_only_read, plain_read(a))
CASE(kept_by_rebuilt_reader, rebuilt_peek(a))
CASE(kept_by_rebuilt_struct, rebuilt_peek_pair((struct Pair*)(a + 6)))
CASE(
    kept_on_several_paths, a[6] = 0; for (int i = 0; i < n - 64; i++) {
      a[6] = equals[i] > 2 ? a[6] - 1 : a[6] + 4 * (i - 1);
      if (equals[i] < 2) a[6] += terms[i];
    })
CASE(constant, if (rank == 0) a[6] = 1.0)
CASE(scalar, a[6] = equal)
CASE(another_file, rebuilt_set(a + 6, equal))
CASE(vectorised, for (int i = 0; i < n; i++) a[i] = equals[i] + terms[2])
CASE(copying_loop, for (int i = 0; i < n; i++) a[i] = equals[i])
CASE(strided, for (int i = 0; i < n; i += 3) a[i] = equals[i])
CASE(wide_stride, for (int i = 6; i < n; i += 40) a[i] = equals[i])
CASE(last_of_loop, for (int i = 0; i < n - 60; i++) a[i] = equals[i] + terms[2])
CASE(conditional, for (int i = 0; i < n; i++) if (equals[i] < 2) a[i] = equals[i])
CASE(backward, for (int i = n - 1; i >= 6; i--) a[i] = equals[i] + terms[2])
CASE(
    leaving_early, for (int i = 0; i < n; i++) {
      if (equals[i] > 2) break;
      a[i] = equals[i];
    })
CASE(gathered, for (int i = 0; i < n; i++) a[i * 5 % n] = equals[i])
CASE(by_memcpy, memcpy(a, equals, (size_t)n * sizeof *a))
CASE(by_short_memcpy, memcpy(a + 6, equals, sizeof *a))
CASE(by_memmove, memmove(a, equals, (size_t)n * sizeof *a))
CASE(by_struct, *(struct Pair*)(a + 5) = (struct Pair){equal, equal})
CASE(by_struct_copy, *(struct Pair*)(a + 6) = *(struct Pair*)equals)
CASE(by_struct_result, *(struct Pair*)(a + 6) = plain_pair(equal))
CASE(by_bcast, if (rank == 1) memcpy(a, (double[7]){1, 1, 1, 1, 1, 1, 1}, 56);
     MPI_Bcast(a, 7, MPI_DOUBLE, 1, MPI_COMM_WORLD); if (rank == 1) a[6] = -1)
CASE(by_recv, MPI_Request sent; MPI_Isend(equals, n, MPI_DOUBLE, 0, 0, MPI_COMM_SELF, &sent);
     MPI_Recv(a, n, MPI_DOUBLE, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE);
     MPI_Wait(&sent, MPI_STATUS_IGNORE))
CASE(by_irecv, MPI_Request got; MPI_Irecv(a, n, MPI_DOUBLE, 0, 0, MPI_COMM_SELF, &got);
     MPI_Send(equals, n, MPI_DOUBLE, 0, 0, MPI_COMM_SELF); MPI_Wait(&got, MPI_STATUS_IGNORE))
CASE(by_reduction, MPI_Allreduce(equals, a, n, MPI_DOUBLE, MPI_MAX, MPI_COMM_SELF))
CASE(plain_file_with_other_bits, plain_fill(a, n, 3 * equal))
CASE(plain_result, a[6] = plain_same(a[6]))

APART static double same(double value) { return value; }
APART static double another_sum(double value) { return (void)value, sum(); }
APART static void store_in_global(double value) { global = value; }
APART static void reduce_parameter(const char* name, double value) { reduce(name, &value); }
APART static void reduce_member(const char* name, struct Big big) { reduce(name, big.values); }

CASE(kept_through_a_call, a[6] = same(a[6]))
CASE(callback_argument, plain_call(store_in_global, a[6]); a[6] = global)
CASE(callback_result, a[6] = plain_apply(another_sum, a[6]))
CASE(rounded_on_purpose, a[6] = (sum() + 0x1.8p52) - 0x1.8p52)

static void run(const char* name, void (*overwrite)(double*, int)) {
  double* const array = malloc(kLength * sizeof *array);
  for (int i = 0; i < kLength; i++) put_sum(array + i);
  overwrite(array, length);
  reduce(name, array + 6);
  free(array);
}

APART static void use_frame(int wants_sum) {
  double local;
  wants_sum ? put_sum(&local) : (void)(local = equal);
  reduce(wants_sum ? "kept_in_frame" : "reused_frame", &local);
}

APART static void litter_stack(void) {
  double litter[512];
  for (int i = 0; i < 512; i++) put_sum(litter + i);
}

/* The plain sum is 0 here, and the exact one is not. */
APART static void put_lost_term(double* place) {
  *place = 0;
  rebuilt_add(place, terms[0]), rebuilt_add(place, terms[1]), rebuilt_add(place, -terms[0]);
}

/* Two doubles cannot hold these partial sums, so the copy names the same exact accumulator. */
APART static void add_to_original_of_copy(double* original, double* copy) {
  const double huge = 0x1p130 * equal;
  *original = 0;
  rebuilt_add(original, huge), rebuilt_add(original, terms[0]), rebuilt_add(original, terms[1]);
  *copy = *original;
  rebuilt_add(original, 0x1p-55);
  rebuilt_add(copy, -huge);
  reduce("kept_in_copy", copy);
}

static void reuse_heap(void) {
  double* block = malloc(4096);
  put_lost_term(block + 6);
  reduce("kept_behind_zero", block + 6);
  free(block);
  reduce("by_calloc", (block = calloc(512, 8)) + 6);
  put_lost_term(block + 6);
  memset(block, 0, (size_t)length * 8);
  reduce("zeroed", block + 6);
  put_sum(block + 6);
  free(block);
  (block = malloc(4096))[6] = equal;
  reduce("by_malloc", block + 6);
  free(block);
}

int main(void) {
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  terms[0] = equal = rank == 0 ? 1 : -1;
  terms[1] = rank == 0 ? 0x1p-60 : 0;
  for (int i = 0; i < kLength; i++) equals[i] = equal;
  for (int i = 0; i < case_count; i++) run(cases[i].name, cases[i].overwrite);
  use_frame(1), use_frame(0);
  litter_stack(), reduce_parameter("by_value", equal);
  litter_stack(), reduce_member("struct_by_value", plain_big(equal));
  reuse_heap();
  add_to_original_of_copy(&(double){0}, &(double){0});
  MPI_Finalize();
}
