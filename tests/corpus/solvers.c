// Krylov solvers for convection and diffusion on a square grid, which is split by rows.

#include "tests/corpus/corpus.h"

enum { kSide = 26, kMostIterations = 400 };

/// A rank's rows, between two ghost rows.
typedef real Field[(kSide + 2) * kSide];

static int begin, end;  // of the rank's own points in a Field
static real wind;

static void exchange(real* x) {
  const int below = rank > 0 ? rank - 1 : MPI_PROC_NULL;
  const int above = rank + 1 < ranks ? rank + 1 : MPI_PROC_NULL;
  MPI_Sendrecv(x + begin, kSide, REAL_TYPE, below, 0, x + end, kSide, REAL_TYPE, above, 0,
               MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Sendrecv(x + end - kSide, kSide, REAL_TYPE, above, 1, x, kSide, REAL_TYPE, below, 1,
               MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  if (has_bug("float-halo"))
    for (int i = 0; i < kSide; ++i) x[i] = (float)x[i], x[end + i] = (float)x[end + i];
}

static int global_index(int i) { return first_of(kSide, rank, ranks) * kSide + i - begin; }

/// y = A x. contrast=X adds an absorption that spans X decades, which slows convergence.
static void apply(real* x, real* y) {
  static Field absorption;
  if (absorption[begin] == 0)
    for (int i = begin; i < end; ++i)
      absorption[i] =
          pow((real)10, option("contrast", 0) * pow(noise(global_index(i)), (real)40)) / 100;
  exchange(x);
  for (int i = begin; i < end; ++i) {
    const real west = i % kSide > 0 ? x[i - 1] : 0, east = (i + 1) % kSide > 0 ? x[i + 1] : 0;
    y[i] = (4 + absorption[i]) * x[i] - (1 + wind) * west - (1 - wind) * east - x[i - kSide] -
           x[i + kSide];
  }
}

static real local_dot(const real* x, const real* y) {
  real sum = has_bug("twice") && rank > 0 ? x[begin] * y[begin] : 0;
  for (int i = begin; i < end; ++i) sum += x[i] * y[i];
  return sum;
}

static real dot(const real* x, const real* y) { return global_sum(local_dot(x, y)); }

/// Fills the right-hand side, and returns the residual's norm at which to stop.
static real set_up(real* b) {
  begin = kSide;
  end = begin + (first_of(kSide, rank + 1, ranks) - first_of(kSide, rank, ranks)) * kSide;
  wind = option("wind", 0);
  for (int i = begin; i < end; ++i) b[i] = noise(global_index(i) + 1);
  return sqrt(dot(b, b)) * option("tolerance", sizeof(real) == sizeof(float) ? 1e-5 : 1e-11);
}

static void finish(int iterations, const real* x) {
  if (rank == 0) printf("stopped after %d iterations\n", iterations);
  show("solution norm", sqrt(dot(x, x)));
}

/// The update of x overlaps the reduction if overlap=1. history=0 prints no residuals.
static void cg(void) {
  static Field x, r, p, q;
  const real target = set_up(r);
  const int overlaps = option("overlap", 0) > 0, has_history = option("history", 1) > 0;
  memcpy(p, r, sizeof p);
  real rho = dot(r, r);
  int k = 0;
  for (; k < kMostIterations && sqrt(rho) > target; ++k) {
    apply(p, q);
    const real alpha = rho / dot(p, q), last = rho;
    for (int i = begin; i < end; ++i) r[i] -= alpha * q[i];
    const real mine = local_dot(r, r);
    MPI_Request request = MPI_REQUEST_NULL;
    if (overlaps)
      MPI_Iallreduce(&mine, &rho, 1, REAL_TYPE, MPI_SUM, MPI_COMM_WORLD, &request);
    else
      rho = global_sum(mine);
    for (int i = begin; i < end; ++i) x[i] += alpha * p[i];
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    for (int i = begin; i < end; ++i) p[i] = r[i] + rho / last * p[i];
    if (has_history) show_step(k, "residual", sqrt(rho));
  }
  finish(k, x);
}

static void bicgstab(void) {
  static Field x, r, shadow, p, v, t;
  const real target = set_up(r);
  memcpy(shadow, r, sizeof r);
  real rho = 1, alpha = 1, omega = 1, norm = sqrt(dot(r, r));
  int k = 0;
  for (; k < kMostIterations && norm > target; ++k) {
    const real last = rho;
    rho = dot(shadow, r);
    const real beta = rho / last * alpha / omega;
    for (int i = begin; i < end; ++i) p[i] = r[i] + beta * (p[i] - omega * v[i]);
    apply(p, v);
    alpha = rho / dot(shadow, v);
    for (int i = begin; i < end; ++i) r[i] -= alpha * v[i];
    apply(r, t);
    real products[] = {local_dot(t, r), local_dot(t, t)};
    MPI_Allreduce(MPI_IN_PLACE, products, 2, REAL_TYPE, MPI_SUM, MPI_COMM_WORLD);
    omega = products[0] / products[1];
    for (int i = begin; i < end; ++i) x[i] += alpha * p[i] + omega * r[i], r[i] -= omega * t[i];
    norm = sqrt(dot(r, r));
    show_step(k, "residual", norm);
  }
  finish(k, x);
}

int main(int argc, char** argv) {
  const Kernel kernels[] = {{"cg", cg}, {"bicgstab", bicgstab}, {NULL, NULL}};
  return run_kernel(argc, argv, kernels);
}
