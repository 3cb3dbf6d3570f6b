// `sudden_end STEPS [HOW RANK]` makes a sum in each step, and then that rank ends it in that way.
// NUDGE names a step at which the last rank's operand is another. With WORKERS, rank 0 makes no
// sum.

#define _POSIX_C_SOURCE 200809L

#include <mpi.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void end_by(const char* how) {
  if (strcmp(how, "kill") == 0) raise(SIGKILL);
  if (strcmp(how, "segv") == 0) raise(SIGSEGV);
  if (strcmp(how, "term") == 0) raise(SIGTERM);
  if (strcmp(how, "abort") == 0) MPI_Abort(MPI_COMM_WORLD, 7);
  if (strcmp(how, "exit") == 0) exit(7);
  if (strcmp(how, "_exit") == 0) _exit(7);
  if (strcmp(how, "hang") == 0) pause();
}

/// Each signal that has a handler or is blocked.
static void print_signals(void) {
  sigset_t blocked;
  sigprocmask(SIG_BLOCK, NULL, &blocked);
  for (int number = 1; number < 32; ++number) {
    struct sigaction action;
    sigaction(number, NULL, &action);
    if (action.sa_handler != SIG_DFL || sigismember(&blocked, number)) printf("%d ", number);
  }
  printf("\n");
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  const char* const how = argc > 3 ? argv[2] : "";
  const char* const nudge = getenv("NUDGE");
  const int nudged_step = nudge != NULL && rank == ranks - 1 ? atoi(nudge) : -1;
  const int is_idle = getenv("WORKERS") != NULL && rank == 0;
  MPI_Comm comm = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, is_idle, 0, &comm);
  const int steps = is_idle ? 0 : atoi(argv[1]);
  for (int step = 0; step < steps; ++step) {
    double parts[2] = {0.1 * (rank + 1) + step, step == nudged_step ? 2 : 1};
    MPI_Allreduce(MPI_IN_PLACE, parts, 2, MPI_DOUBLE, MPI_SUM, comm);
  }
  MPI_Barrier(MPI_COMM_WORLD);
  if (rank == 0) {
    if (strcmp(how, "signals") == 0) print_signals();
    printf("done %d\n", (int)getpid());
    fflush(stdout);
  }
  if (argc > 3 && rank == atoi(argv[3])) end_by(how);
  if (*how != '\0' && strcmp(how, "hang") != 0 && strcmp(how, "signals") != 0) pause();
  MPI_Finalize();
}
