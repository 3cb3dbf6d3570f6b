// Programs with wildcard receives that are hard to follow. The first argument names one.

#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { kMostRanks = 16, kSteps = 20 };

static int rank, ranks;
static double total = 0;

/// Unlike a plain sum, this depends on the order even of two values.
static void add(double value) { total = total * 0.9 + value; }

static void dawdle(void) { usleep((useconds_t)(lrand48() % 1000)); }

static void print_total(void) {
  MPI_Allreduce(MPI_IN_PLACE, &total, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  if (rank == 0) printf("%a\n", total);
}

/// No rank knows how many messages it gets: it probes until a barrier says that all were taken.
/// The polls count too, as work between them would.
static void exchange_sparsely(int tag) {
  MPI_Request sends[kMostRanks], barrier = MPI_REQUEST_NULL;
  const double mine = rank + 1.0 / 3;
  for (int to = 0; to < ranks; ++to) {
    dawdle();
    MPI_Issend(&mine, 1, MPI_DOUBLE, to, tag, MPI_COMM_WORLD, &sends[to]);
  }
  for (int are_sent = 0, is_over = 0, has_come; !is_over; total += 1e-9) {
    MPI_Status status, statuses[kMostRanks];
    MPI_Iprobe(MPI_ANY_SOURCE, tag, MPI_COMM_WORLD, &has_come, &status);
    if (has_come) {
      double theirs;
      MPI_Recv(&theirs, 1, MPI_DOUBLE, status.MPI_SOURCE, tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
      add(theirs);
    }
    MPI_Iprobe(0, tag, MPI_COMM_WORLD, &has_come, &status);
    total += 1e-6 * has_come;
    if (are_sent) {
      MPI_Test(&barrier, &is_over, MPI_STATUS_IGNORE);
    } else {
      MPI_Testall(ranks, sends, &are_sent, statuses);
      if (are_sent) MPI_Ibarrier(MPI_COMM_WORLD, &barrier);
    }
  }
  print_total();
}

/// Rank 0 waits in a barrier, which the senders reach only once its receives have matched.
static void gather_beside_window(int is_last_alone) {
  double shared = 0, values[kMostRanks];
  MPI_Win window;
  MPI_Win_create(&shared, sizeof shared, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
  const int sends = !is_last_alone ? rank > 0 : rank == ranks - 1 ? ranks - 1 : 0;
  for (int step = 0; step < kSteps; ++step) {
    MPI_Request requests[kMostRanks];
    const int receives = rank == 0 ? ranks - 1 : 0;
    const double mine = rank + 1.0 / 3;
    dawdle();
    for (int i = 0; i < sends; ++i) MPI_Ssend(&mine, 1, MPI_DOUBLE, 0, step, MPI_COMM_WORLD);
    for (int i = 0; i < receives; ++i)
      MPI_Irecv(&values[i], 1, MPI_DOUBLE, MPI_ANY_SOURCE, step, MPI_COMM_WORLD, &requests[i]);
    MPI_Barrier(MPI_COMM_WORLD);
    for (int i = 0; i < receives; ++i) {
      MPI_Wait(&requests[i], MPI_STATUS_IGNORE);
      add(values[i]);
    }
  }
  MPI_Win_free(&window);
  print_total();
}

static int errors_raised = 0;

static void count_error(MPI_Comm* comm, int* code, ...) { errors_raised += comm && code; }

static int is_class(int code, int expected) {
  MPI_Error_class(code, &code);
  return code == expected;
}

/// Prints whether each kind of wait reports a message that is too long, and who else heard of it.
static void receive_too_little(int has_own_handler) {
  MPI_Comm comm;
  MPI_Errhandler handler;
  MPI_Comm_dup(MPI_COMM_WORLD, &comm);
  MPI_Comm_create_errhandler(count_error, &handler);
  MPI_Comm_set_errhandler(comm, has_own_handler ? handler : MPI_ERRORS_RETURN);
  MPI_Errhandler_free(&handler);
#ifdef OPEN_MPI
  const int forms = 4;
#else
  const int forms = 2;  // MPICH raises the errors of the others on MPI_COMM_WORLD
#endif
  for (int form = 0; form < forms; ++form) {
    int pair[2] = {0}, code = MPI_SUCCESS, flag = 0;
    MPI_Request request;
    MPI_Status status;
    if (rank == 1) MPI_Send(pair, 2, MPI_INT, 0, form, comm);
    if (rank != 0) continue;
    MPI_Irecv(pair, 1, MPI_INT, MPI_ANY_SOURCE, form, comm, &request);
    if (form == 0) code = MPI_Wait(&request, &status);
    if (form == 2) code = MPI_Waitany(1, &request, &flag, &status);
    while (form == 1 && !flag && code == MPI_SUCCESS) code = MPI_Test(&request, &flag, &status);
    if (form == 3 && is_class(MPI_Waitall(1, &request, &status), MPI_ERR_IN_STATUS))
      code = status.MPI_ERROR;
    printf("%d ", is_class(code, MPI_ERR_TRUNCATE));
  }
  MPI_Comm_get_errhandler(MPI_COMM_WORLD, &handler);
  if (rank == 0) printf("raised %d, fatal %d\n", errors_raised, handler == MPI_ERRORS_ARE_FATAL);
  MPI_Errhandler_free(&handler);
  MPI_Comm_free(&comm);
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  srand48(getpid());
  if (strcmp(argv[1], "sparse") == 0) {
    for (int step = 0; step < kSteps; ++step) exchange_sparsely(step / 2);
  }
  if (strcmp(argv[1], "window") == 0) gather_beside_window(argc > 2);
  if (strcmp(argv[1], "truncated") == 0) receive_too_little(argc > 2);
  return MPI_Finalize();
}
