/* Scatter-adds and sparse rows within one process. Each fills f, which starts from zero. */
#include <omp.h>
#include <string.h>

#include "mesh.h"

enum { kMostThreads = 3 };

struct Node {
  int degree;
  real load;
};

struct Edge {
  struct Node *from, *to;
  real weight;
};

struct Matrix {
  int start[kNodes + 1], column[kEdges];
  real value[kEdges];
};

static volatile int edges = kEdges, nodes = kNodes;
static struct Matrix whole, own, ghost;

APART static void deposit(real* f, int n) {
  for (int e = 0; e < n; e++) f[to[e]] += weight[e];
}

APART static void fluxes(real* f, int n) {
  for (int e = 0; e < n; e++) {
    f[to[e]] += weight[e];
    f[from[e]] -= weight[e];
  }
}

APART static void in_two_calls(real* f, int n) {
  deposit(f, n / 3);
  for (int e = n / 3; e < n; e++) f[to[e]] += weight[e];
}

APART static void on_one_path(real* f, int n) {
  for (int e = 0; e < n; e++) {
    real total = f[to[e]];
    if (weight[e] > 0) total += weight[e];
    f[to[e]] = total;
  }
  for (int e = 0; e < n; e++)
    if (weight[e] <= 0) f[to[e]] += weight[e];
}

APART static void by_position(real* f, int n) {
  static double position[kEdges];
  for (int e = 0; e < n; e++) position[e] = 0.25 * to[e] + 0.1;
  for (int e = 0; e < n; e++) f[(int)(4 * position[e])] += weight[e];
}

APART static void elements(real* f, int n) {
  for (int e = 0; e < n; e++) {
    const int corners[2] = {from[e], to[e]};
    const real local[2] = {-weight[e], weight[e]};
    for (int k = 0; k < 2; k++) f[corners[k]] += local[k];
  }
}

APART static void through_links(real* f, int n) {
  static struct Node all[kNodes];
  static struct Edge links[kEdges];
  for (int e = 0; e < n; e++) links[e] = (struct Edge){all + from[e], all + to[e], weight[e]};
  for (const struct Edge* edge = links; edge < links + n; edge++) {
    edge->to->load += edge->weight;
    edge->from->load -= edge->weight;
  }
  for (int i = 0; i < kNodes; i++) f[i] = all[i].load;
}

APART static void atomics(real* f, int n) {
#pragma omp parallel for schedule(dynamic, 7)
  for (int e = 0; e < n; e++) {
#pragma omp atomic
    f[to[e]] += weight[e];
#pragma omp atomic
    f[from[e]] -= weight[e];
  }
}

APART static void under_critical(real* f, int n) {
#pragma omp parallel for schedule(dynamic, 7)
  for (int e = 0; e < n; e++) {
#pragma omp critical
    f[to[e]] += weight[e];
  }
}

APART static void array_reduction(real* f, int n) {
#pragma omp parallel for reduction(+ : f[:kNodes])
  for (int e = 0; e < n; e++) f[to[e]] += weight[e];
}

APART static void buffers_under_lock(real* f, int n) {
#pragma omp parallel
  {
    real* const mine = calloc(kNodes, sizeof *mine);
#pragma omp for nowait
    for (int e = 0; e < n; e++) mine[to[e]] += weight[e];
#pragma omp critical
    for (int i = 0; i < kNodes; i++) f[i] += mine[i];
    free(mine);
  }
}

APART static void fill_buffers(real (*buffers)[kNodes], int n) {
  memset(buffers, 0, kMostThreads * sizeof *buffers);
#pragma omp parallel for
  for (int e = 0; e < n; e++) buffers[omp_get_thread_num()][to[e]] += weight[e];
}

APART static void buffer_by_buffer(real* f, int n) {
  real buffers[kMostThreads][kNodes];
  fill_buffers(buffers, n);
  for (int thread = 0, count = omp_get_max_threads(); thread < count; thread++)
    for (int i = 0; i < kNodes; i++) f[i] += buffers[thread][i];
}

APART static void node_by_node(real* f, int n) {
  real buffers[kMostThreads][kNodes];
  fill_buffers(buffers, n);
  const int count = omp_get_max_threads();
#pragma omp parallel for
  for (int i = 0; i < kNodes; i++) {
    real sum = 0;
    for (int thread = 0; thread < count; thread++) sum += buffers[thread][i];
    f[i] = sum;
  }
}

APART static void threaded_pairs(real* f, int n) {
#pragma omp parallel for reduction(+ : f[:kNodes]) schedule(static, 1)
  for (int i = 0; i < n; i++) {
    for (int j = i + 1; j < n; j++) {
      f[i] += table[i][j];
      f[j] -= table[i][j];
    }
  }
}

/* Takes the edges that come from these nodes, each row in the order of the file. */
static void make_matrix(struct Matrix* a, int first, int end) {
  for (int i = 0, k = 0; i < kNodes; a->start[++i] = k) {
    for (int e = 0; e < kEdges; e++)
      if (to[e] == i && from[e] >= first && from[e] < end)
        a->column[k] = from[e], a->value[k++] = weight[e];
  }
}

APART static void multiply(const struct Matrix* a, const real* x, real* y, int n) {
#pragma omp parallel for
  for (int i = 0; i < n; i++) {
    real sum = 0;
    for (int k = a->start[i]; k < a->start[i + 1]; k++) sum += a->value[k] * x[a->column[k]];
    y[i] = sum;
  }
}

APART static void multiply_in_memory(const struct Matrix* a, const real* x, real* y, int n) {
  for (int i = 0; i < n; i++)
    for (int k = a->start[i]; k < a->start[i + 1]; k++) y[i] += a->value[k] * x[a->column[k]];
}

APART static void add_rows(const struct Matrix* a, const real* x, real* y, int n) {
  for (int i = 0; i < n; i++) {
    real sum = 0;
    for (int k = a->start[i]; k < a->start[i + 1]; k++) sum += a->value[k] * x[a->column[k]];
    y[i] += sum;
  }
}

APART static void go_on(const struct Matrix* a, const real* x, real* y, int n) {
  for (int i = 0; i < n; i++) {
    real sum = y[i];
    for (int k = a->start[i]; k < a->start[i + 1]; k++) sum += a->value[k] * x[a->column[k]];
    y[i] = sum;
  }
}

APART static void general(real alpha, const struct Matrix* a, const real* x, real beta, real* y,
                          int n) {
  for (int i = 0; i < n; i++) {
    real sum = 0;
    for (int k = a->start[i]; k < a->start[i + 1]; k++) sum += a->value[k] * x[a->column[k]];
    y[i] = alpha * sum + beta * y[i];
  }
}

#define CASE(name, formula, ...)               \
  do {                                         \
    real* const f = calloc(kNodes, sizeof *f); \
    __VA_ARGS__;                               \
    print_nodes(name, formula, f);             \
    free(f);                                   \
  } while (0)

int main(void) {
  read_mesh();
  /* First, while no thread has shared a sum. */
  CASE("threaded_pairs", "pairs", threaded_pairs(f, nodes));
  CASE("deposit", "deposit", deposit(f, edges));
  CASE("fluxes", "flux", fluxes(f, edges));
  CASE("on_one_path", "deposit", on_one_path(f, edges));
  CASE("in_two_calls", "deposit", in_two_calls(f, edges));
  CASE("by_position", "deposit", by_position(f, edges));
  CASE("elements", "flux", elements(f, edges));
  CASE("through_links", "flux", through_links(f, edges));
  CASE("atomics", "flux", atomics(f, edges));
  CASE("under_critical", "deposit", under_critical(f, edges));
  CASE("array_reduction", "deposit", array_reduction(f, edges));
  CASE("buffers_under_lock", "deposit", buffers_under_lock(f, edges));
  CASE("buffer_by_buffer", "deposit", buffer_by_buffer(f, edges));
  CASE("node_by_node", "deposit", node_by_node(f, edges));

  const real* const x = table[0];
  const int cut = 5 + from[0] % (kNodes - 10), n = nodes;
  make_matrix(&whole, 0, kNodes), make_matrix(&own, 0, cut), make_matrix(&ghost, cut, kNodes);
  CASE("rows", "rows", multiply(&whole, x, f, n));
  CASE("rows_in_memory", "rows", multiply_in_memory(&whole, x, f, n));
  CASE("rows_added", "rows", multiply(&own, x, f, n), add_rows(&ghost, x, f, n));
  CASE("rows_gone_on", "rows", multiply(&own, x, f, n), go_on(&ghost, x, f, n));
  CASE("rows_twice_in_memory", "rows", multiply_in_memory(&own, x, f, n),
       multiply_in_memory(&ghost, x, f, n));
  CASE("rows_general", "rows", general(1, &own, x, 0, f, n), general(1, &ghost, x, 1, f, n));
  CASE("residual", "b/2-rows", memcpy(f, table[1], sizeof table[1]),
       general(-1, &own, x, 0.5F, f, n), general(-1, &ghost, x, 1, f, n));
  CASE("rows_scaled", "3*rounded+b/2", memcpy(f, table[1], sizeof table[1]),
       general(3, &whole, x, 0.5F, f, n));
}
