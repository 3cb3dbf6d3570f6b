/* Sums in a signal handler, in a fiber that changes threads, and in a child of a threaded process.
   The terms are whole numbers, so every total is known. */
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

#define APART __attribute__((noipa))

enum { kTerms = 70 };

static volatile int count = kTerms;
static double ones[kTerms];
int nodes[kTerms]; /* not static, or the optimiser would know that they are zero */

APART static double sum_of_ones(void) {
  double sum = 0;
  for (int i = 0, n = count; i < n; i++) sum += ones[i];
  return sum;
}

/* Adds kTerms to each of the first two totals. */
APART static void add_everything(double* totals) {
  for (int i = 0, n = count; i < n; i++) totals[nodes[i]] += ones[i];
  totals[1] += sum_of_ones();
}

static double in_handler[2];
static volatile sig_atomic_t ticks;

static _Thread_local int is_main_thread;

static void on_tick(int number) {
  (void)number;
  if (!is_main_thread) return; /* an idle one gets the signal while the main one handles another */
  add_everything(in_handler);
  ticks++;
}

static void signals(void) {
  double totals[2] = {0, 0};
  long rounds = 0;
  is_main_thread = 1;
  signal(SIGALRM, on_tick);
  setitimer(ITIMER_REAL, &(struct itimerval){{0, 200}, {0, 200}}, NULL);
  for (; ticks < 200; rounds++) {
    add_everything(totals);
    free(malloc(64 + rounds % 5000));
  }
  setitimer(ITIMER_REAL, &(struct itimerval){{0, 0}, {0, 0}}, NULL);
  signal(SIGALRM, SIG_IGN);
  printf("signals %g %g %d\n", totals[0] / (double)rounds, totals[1] / (double)rounds,
         in_handler[0] == in_handler[1] && in_handler[0] >= 200 * kTerms);
}

static ucontext_t fiber, scheduler;
static int has_ended;

APART static double pausing_term(int i) {
  if (i % 64 == 9) swapcontext(&fiber, &scheduler);
  return sum_of_ones();
}

static void run_fiber(void) {
  double sum = 0;
  for (int i = 0; i < 10 * count; i++) sum += pausing_term(i);
  printf("fibers %g\n", sum);
  has_ended = 1;
}

static void* resume(void* unused) {
  swapcontext(&scheduler, &fiber);
  return unused;
}

static void fibers(void) {
  static char stack[128 << 10];
  getcontext(&fiber);
  fiber.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
  fiber.uc_link = &scheduler;
  makecontext(&fiber, run_fiber, 0);
  for (pthread_t thread; !has_ended; pthread_join(thread, NULL))
    pthread_create(&thread, NULL, resume, NULL);
}

static double side_by_side[2][2];
static atomic_int must_stop;

static void* keep_adding(void* totals) {
  while (!must_stop) add_everything(totals);
  return NULL;
}

static void forks(void) {
  pthread_t worker;
  pthread_create(&worker, NULL, keep_adding, side_by_side[0]);
  int sound = 0;
  for (int child = 0; child < 10; child++) {
    usleep(500);
    const pid_t pid = fork();
    if (pid == 0) {
      signal(SIGALRM, SIG_DFL);
      alarm(20);
      add_everything(side_by_side[1]);
      _exit(side_by_side[1][0] != kTerms || side_by_side[1][1] != kTerms);
    }
    int status = 1;
    waitpid(pid, &status, 0);
    sound += status == 0;
  }
  must_stop = 1;
  pthread_join(worker, NULL);
  printf("forks %d\n", sound);
}

int main(void) {
  for (int i = 0; i < kTerms; i++) ones[i] = 1;
  fibers();
  forks();
  signals();
}
