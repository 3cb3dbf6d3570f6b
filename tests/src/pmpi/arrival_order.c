// Rank 0 adds the others' values in the order in which they arrive, and prints each step's sum.
// Arguments: the call that picks the next value, the number of steps (40), and "only-last" for a
// program in which the last rank sends all the values.

#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { kMostRanks = 16 };

static const char* form;
static int ranks;

static int is(const char* name) { return strcmp(form, name) == 0; }

/// Unlike a plain sum, this depends on the order even of two values.
static double plus(double total, double value) { return total * 1.1 + value; }

static double next_by_source(int tag) {
  MPI_Comm comm = MPI_COMM_WORLD;
  MPI_Status status;
  MPI_Message message;
  MPI_Request request;
  double value = 0;
  int flag = 0;
  if (is("Recv")) {
    MPI_Recv(&value, 1, MPI_DOUBLE, MPI_ANY_SOURCE, tag, comm, MPI_STATUS_IGNORE);
  } else if (is("Sendrecv")) {
    MPI_Sendrecv(NULL, 0, MPI_INT, MPI_PROC_NULL, 0, &value, 1, MPI_DOUBLE, MPI_ANY_SOURCE, tag,
                 comm, MPI_STATUS_IGNORE);
  } else if (is("Sendrecv_replace")) {
    MPI_Sendrecv_replace(&value, 1, MPI_DOUBLE, MPI_PROC_NULL, 0, MPI_ANY_SOURCE, tag, comm,
                         &status);
  } else if (is("Recv_init")) {
    MPI_Recv_init(&value, 1, MPI_DOUBLE, MPI_ANY_SOURCE, tag, comm, &request);
    MPI_Start(&request);
    MPI_Wait(&request, &status);
    MPI_Request_free(&request);
  } else if (is("Probe") || is("Iprobe")) {
    if (is("Probe")) MPI_Probe(MPI_ANY_SOURCE, tag, comm, &status);
    while (is("Iprobe") && !flag) MPI_Iprobe(MPI_ANY_SOURCE, tag, comm, &flag, &status);
    MPI_Recv(&value, 1, MPI_DOUBLE, status.MPI_SOURCE, tag, comm, MPI_STATUS_IGNORE);
  } else {
    if (is("Mprobe")) MPI_Mprobe(MPI_ANY_SOURCE, tag, comm, &message, MPI_STATUS_IGNORE);
    while (is("Improbe") && !flag) MPI_Improbe(MPI_ANY_SOURCE, tag, comm, &flag, &message, &status);
    MPI_Mrecv(&value, 1, MPI_DOUBLE, &message, MPI_STATUS_IGNORE);
  }
  return value;
}

/// The receives are posted before a barrier that the senders reach only once they are matched. One
/// more is cancelled.
static double sum_of_posted(int tag) {
  MPI_Request requests[kMostRanks];
  MPI_Status statuses[kMostRanks];
  double values[kMostRanks], total = 0;
  for (int i = 0; i < ranks; ++i)
    MPI_Irecv(&values[i], 1, MPI_DOUBLE, MPI_ANY_SOURCE, tag, MPI_COMM_WORLD, &requests[i]);
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Cancel(&requests[ranks - 1]);
  MPI_Waitall(ranks, requests, statuses);
  for (int i = 0, is_cancelled, count; i < ranks; ++i) {
    MPI_Test_cancelled(&statuses[i], &is_cancelled);
    if (is_cancelled != (i == ranks - 1)) MPI_Abort(MPI_COMM_WORLD, 9);
    if (is_cancelled) break;
    MPI_Get_count(&statuses[i], MPI_DOUBLE, &count);
    if (count != 1 || statuses[i].MPI_TAG != tag || (int)values[i] != statuses[i].MPI_SOURCE)
      MPI_Abort(MPI_COMM_WORLD, 9);
    total = plus(total, values[i]);
  }
  return total;
}

/// The polls that find nothing count too, as work between them would.
static double sum_by_index(int tag) {
  MPI_Request requests[kMostRanks] = {MPI_REQUEST_NULL};
  MPI_Status statuses[kMostRanks];
  double values[kMostRanks], total = 0;
  for (int i = 1; i < ranks; ++i)
    MPI_Irecv(&values[i], 1, MPI_DOUBLE, i, tag, MPI_COMM_WORLD, &requests[i]);
  for (;;) {
    int done = 1, indices[kMostRanks] = {0};
    if (is("Waitany")) MPI_Waitany(ranks, requests, indices, statuses);
    if (is("Testany")) MPI_Testany(ranks, requests, indices, &done, statuses);
    if (is("Waitsome")) MPI_Waitsome(ranks, requests, &done, indices, statuses);
    if (is("Testsome")) MPI_Testsome(ranks, requests, &done, indices, statuses);
    if (done == MPI_UNDEFINED || (done > 0 && indices[0] == MPI_UNDEFINED)) return total;
    if (done == 0) total += 1e-9;
    for (int i = 0; i < done; ++i) total = plus(total, values[indices[i]]);
  }
}

int main(int argc, char** argv) {
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  form = argv[1];
  const int steps = argc > 2 ? atoi(argv[2]) : 40;
  const int sends = argc <= 3 ? rank > 0 : rank == ranks - 1 ? ranks - 1 : 0;
  srand48(getpid());
  for (int step = 0; step < steps; ++step) {
    for (int i = 0; i < sends; ++i) {
      const double value = rank + 1.0 / (step + 3);
      usleep((useconds_t)(lrand48() % 2000));
      MPI_Ssend(&value, 1, MPI_DOUBLE, 0, step, MPI_COMM_WORLD);
    }
    if (rank == 0) {
      double total = 0;
      if (is("Irecv")) {
        total = sum_of_posted(step);
      } else if (strncmp(form, "Wait", 4) == 0 || strncmp(form, "Test", 4) == 0) {
        total = sum_by_index(step);
      } else {
        for (int i = 1; i < ranks; ++i) total = plus(total, next_by_source(step));
      }
      printf("%a\n", total);
    }
    if (rank > 0 || !is("Irecv")) MPI_Barrier(MPI_COMM_WORLD);
  }
  return MPI_Finalize();
}
