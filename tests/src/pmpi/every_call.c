/* every_call COUNT: makes each reduction in each form, and writes what rank R got to results.R. */

#include <complex.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { kAllreduce, kReduce, kScatter, kScatterBlock, kScan, kExscan, kCalls };
enum { kCompletions = 9 };

static int rank, ranks, count;
static FILE* results;

static double operand(int element) { return (rank % 2 ? -1.0 : 1.0) / (3 + rank + 7 * element); }

/* Blocking if `request` is null. */
static void call(int which, const void* in, double* out, const int* shares, MPI_Request* request) {
  const MPI_Comm world = MPI_COMM_WORLD;
  const int root = ranks - 1;
#define EITHER(Blocking, NonBlocking, ...)                    \
  request ? NonBlocking(in, out, __VA_ARGS__, world, request) \
          : Blocking(in, out, __VA_ARGS__, world)
  switch (which) {
    case kAllreduce: EITHER(MPI_Allreduce, MPI_Iallreduce, count, MPI_DOUBLE, MPI_SUM); break;
    case kReduce: EITHER(MPI_Reduce, MPI_Ireduce, count, MPI_DOUBLE, MPI_SUM, root); break;
    case kScatter:
      EITHER(MPI_Reduce_scatter, MPI_Ireduce_scatter, shares, MPI_DOUBLE, MPI_SUM);
      break;
    case kScatterBlock:
      EITHER(MPI_Reduce_scatter_block, MPI_Ireduce_scatter_block, count / ranks, MPI_DOUBLE,
             MPI_SUM);
      break;
    case kScan: EITHER(MPI_Scan, MPI_Iscan, count, MPI_DOUBLE, MPI_SUM); break;
    default: EITHER(MPI_Exscan, MPI_Iexscan, count, MPI_DOUBLE, MPI_SUM);
  }
}

/* The request is the second of two. */
static void complete(int form, MPI_Request* pair) {
  int done = 0;
  int index = 0;
  while (!done) {
    switch (form) {
      case 0: done = MPI_Wait(&pair[1], MPI_STATUS_IGNORE) == MPI_SUCCESS; break;
      case 1: done = MPI_Waitall(2, pair, MPI_STATUSES_IGNORE) == MPI_SUCCESS; break;
      case 2: done = MPI_Waitany(2, pair, &index, MPI_STATUS_IGNORE) == MPI_SUCCESS; break;
      case 3: MPI_Waitsome(2, pair, &done, &index, MPI_STATUSES_IGNORE); break;
      case 4: MPI_Test(&pair[1], &done, MPI_STATUS_IGNORE); break;
      case 5: MPI_Testall(2, pair, &done, MPI_STATUSES_IGNORE); break;
      case 6: MPI_Testany(2, pair, &index, &done, MPI_STATUS_IGNORE); break;
      case 7: MPI_Testsome(2, pair, &done, &index, MPI_STATUSES_IGNORE); break;
      default: MPI_Request_get_status(pair[1], &done, MPI_STATUS_IGNORE);
    }
  }
  if ((pair[1] == MPI_REQUEST_NULL) != (form < 8)) MPI_Abort(MPI_COMM_WORLD, 9);
}

/* `form` is the way to complete a non-blocking call, or -1. */
static void run(int which, int in_place, int form) {
  double* const in = malloc(2 * (size_t)count * sizeof(double));
  double* const out = in + count;
  int* const shares = calloc((size_t)ranks, sizeof(int));
  for (int i = 0; i < count; ++i) in[i] = out[i] = operand(i);
  shares[0] = 1;
  shares[ranks - 1] += count - 1;
  const int has_result = which == kReduce ? rank == ranks - 1 : 1;
  const int length = which == kScatter        ? shares[rank]
                     : which == kScatterBlock ? count / ranks
                                              : count;

  MPI_Request pair[2] = {MPI_REQUEST_NULL, MPI_REQUEST_NULL};
  call(which, in_place && has_result ? MPI_IN_PLACE : in, has_result ? out : NULL, shares,
       form < 0 ? NULL : &pair[1]);
  if (form >= 0) complete(form, pair);
  fprintf(results, "%d", which);
  for (int i = 0; i < length && has_result; ++i) fprintf(results, " %a", out[i]);
  fprintf(results, "\n");
  MPI_Wait(&pair[1], MPI_STATUS_IGNORE);
  free(shares);
  free(in);
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  count = atoi(argv[1]);
  char name[32];
  snprintf(name, sizeof name, "results.%d", rank);
  results = fopen(name, "w");
  for (int which = 0; which < kCalls; ++which) {
    /* Not a loop, so that each of the four has a stack of its own under any compiler. */
    run(which, 0, -1);
    run(which, 0, 2 * which % kCompletions);
    run(which, 1, -1);
    run(which, 1, (2 * which + 1) % kCompletions);
  }
  fclose(results);

  float complex z = (rank == 0 ? 1.0F : rank == 1 ? 0x1p-30F : rank == 2 ? -1.0F : 0.0F) * I;
  MPI_Allreduce(MPI_IN_PLACE, &z, 1, MPI_C_FLOAT_COMPLEX, MPI_SUM, MPI_COMM_WORLD);
  if (rank == 0) printf("%a\n", cimagf(z));
  MPI_Finalize();
  return 0;
}
