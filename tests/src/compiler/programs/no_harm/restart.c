/* restart FIRST END: takes those steps, from the last run's checkpoint unless FIRST is 0. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef WITH_MPI
#include <mpi.h>
#endif

#define APART __attribute__((noipa))

typedef REAL real;

enum { kNodes = 240, kDegree = 5, kEdges = kNodes * kDegree };

static struct {
  real time, swept[kNodes], forced[kNodes], in_place[kNodes], staged[kNodes], rows[kNodes],
      series[kNodes];
} state;

static int rank, from[kEdges], to[kEdges], start[kNodes + 1];
static real weight[kEdges];
static volatile int nodes = kNodes;

APART static void sweep(real* u, const real* f, real dt, int n) {
  for (int i = 0; i < n; i++) u[i] += dt * f[i];
}

APART static void assemble(real* f, const real* u, int n) {
  for (int i = 0; i < n; i++) f[i] = 0;
  for (int e = 0; e < n * kDegree; e++) f[to[e]] += weight[e] * (u[from[e]] - u[to[e]]);
}

APART static void edge_loop(real* u, int n) {
  for (int e = 0; e < n * kDegree; e++) {
    const real flux = weight[e] * (u[from[e]] - u[to[e]]);
    u[from[e]] -= flux;
    u[to[e]] += flux;
  }
}

APART static void staged_edge_loop(real* u, int n) {
  real flux[kEdges];
  for (int e = 0; e < n * kDegree; e++) flux[e] = weight[e] * (u[from[e]] - u[to[e]]);
  for (int e = 0; e < n * kDegree; e++) {
    u[from[e]] -= flux[e];
    u[to[e]] += flux[e];
  }
}

APART static void multiply(real* y, const real* x, int n) {
  for (int i = 0; i < n; i++) {
    real sum = 0;
    for (int k = start[i]; k < start[i + 1]; k++) sum += weight[k] * x[to[k]];
    y[i] = sum;
  }
}

APART static real dot(const real* x, const real* y, int n) {
  real sum = 0;
  for (int i = 0; i < n; i++) sum += x[i] * y[i];
  return sum;
}

/* With alternating signs it cancels, so that a residual in a term would show. */
APART static void print_field(const char* name, const real* u, int n) {
  real sum = 0;
  for (int i = 0; i < n; i += 2) sum += u[i], sum -= u[i + 1];
#ifdef WITH_MPI
  MPI_Allreduce(MPI_IN_PLACE, &sum, 1, sizeof sum == 4 ? MPI_FLOAT : MPI_DOUBLE, MPI_SUM,
                MPI_COMM_WORLD);
#endif
  if (rank == 0) printf("%s %a\n", name, (double)sum);
}

APART static void step(int n) {
  print_field("swept", state.swept, n);
  print_field("forced", state.forced, n);
  print_field("rows", state.rows, n);
  print_field("series", state.series, n);
  real f[kNodes];
  state.time += (real)0.1;
  sweep(state.swept, weight, state.time, n);
  assemble(f, state.forced, n);
  sweep(state.forced, f, (real)0.3, n);
  edge_loop(state.in_place, n);
  staged_edge_loop(state.staged, n);
  multiply(state.rows, state.swept, n);
  for (int i = 0; i < n; i++) state.series[i] = dot(state.swept, weight + i, n);
}

int main(int count, char** arguments) {
  if (count != 3) return 2;
#ifdef WITH_MPI
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
#endif
  for (int e = 0; e < kEdges; e++) {
    from[e] = e / kDegree, to[e] = (from[e] + 1 + e * e % 17) % kNodes;
    weight[e] = (real)(0.03 + 0.02 * sin(e + rank)), start[from[e] + 1] = e + 1;
  }
  for (int i = 0; i < kNodes; i++)
    state.swept[i] = state.forced[i] = state.in_place[i] = state.staged[i] = (real)cos(i);

  char name[32];
  snprintf(name, sizeof name, "checkpoint.%d", rank);
  const int first = atoi(arguments[1]), end = atoi(arguments[2]);
  FILE* file = fopen(name, first == 0 ? "wb" : "r+b");
  if (file == NULL || (first > 0 && !fread(&state, sizeof state, 1, file))) abort();
  for (int done = first; done < end; done++) step(nodes);
  fseek(file, 0, SEEK_SET);
  fwrite(&state, sizeof state, 1, file);
  fclose(file);
#ifdef WITH_MPI
  MPI_Finalize();
#endif
}
