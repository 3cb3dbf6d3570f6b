/* Each rank makes its share of a scatter-add, and messages complete the sums on rank 0. */
#include <mpi.h>
#include <string.h>

#include "mesh.h"

#define TYPE (sizeof(real) == 4 ? MPI_FLOAT : MPI_DOUBLE)
#define WORLD MPI_COMM_WORLD

enum { kMostRanks = 7 };

struct Parcel {
  int node;
  real load;
};

static int rank, ranks, shared[kNodes];
static volatile int nodes = kNodes, side = kSide;

static int first_of(int count) { return count * rank / ranks; }
static int end_of(int count) { return count * (rank + 1) / ranks; }

APART static void fluxes(real* f) {
  for (int e = first_of(kEdges), end = end_of(kEdges); e < end; e++) {
    f[to[e]] += weight[e];
    f[from[e]] -= weight[e];
  }
}

APART static void add_to(real* f, int node, real term) { f[node] += term; }

APART static void term_by_term(real* f) {
  for (int e = first_of(kEdges); e < end_of(kEdges); e++) add_to(f, to[e], weight[e]);
}

APART static void pairs(real* f) {
  for (int i = first_of(kNodes), end = end_of(kNodes), n = nodes; i < end; i++) {
    for (int j = i + 1; j < n; j++) {
      f[i] += table[i][j];
      f[j] -= table[i][j];
    }
  }
}

APART static void pairs_in_a_register(real* f) {
  for (int i = first_of(kNodes), end = end_of(kNodes), n = nodes; i < end; i++) {
    real own = 0;
    for (int j = i + 1; j < n; j++) {
      own += table[i][j];
      f[j] -= table[i][j];
    }
    f[i] += own;
  }
}

/* Each cell of a grid adds to its four corners. */
APART static void grid(real* f) {
  const int n = side;
  for (int i = first_of(n - 1), end = end_of(n - 1); i < end; i++) {
    for (int j = 0; j < n - 1; j++) {
      f[i * n + j] += table[i][j];
      f[i * n + j + 1] += table[i][j];
      f[(i + 1) * n + j] += table[i][j];
      f[(i + 1) * n + j + 1] += table[i][j];
    }
  }
}

APART static void as_they_lie(real* f, int n) {
  real received[kNodes];
  if (rank > 0) MPI_Send(f, n, TYPE, 0, 0, WORLD);
  for (int peer = 1; rank == 0 && peer < ranks; peer++) {
    MPI_Recv(received, n, TYPE, MPI_ANY_SOURCE, 0, WORLD, MPI_STATUS_IGNORE);
    for (int i = 0; i < n; i++) f[i] += received[i];
  }
  MPI_Barrier(WORLD);
}

APART static void pack(real* buffer, const real* f, int n) {
  for (int k = 0; k < n; k++) buffer[k] = f[shared[k]];
}

APART static void unpack(const real* buffer, real* f, int n) {
  for (int k = 0; k < n; k++) f[shared[k]] += buffer[k];
}

/* Every rank gets every part, as the sharers of a corner do. */
APART static void packed(real* f, int n) {
  real sent[kNodes], received[kMostRanks][kNodes];
  MPI_Request requests[2 * kMostRanks];
  int count = 0;
  pack(sent, f, n);
  for (int peer = 0; peer < ranks; peer++) {
    if (peer == rank) continue;
    MPI_Irecv(received[peer], n, TYPE, peer, 1, WORLD, requests + count++);
    MPI_Isend(sent, n, TYPE, peer, 1, WORLD, requests + count++);
  }
  MPI_Waitall(count, requests, MPI_STATUSES_IGNORE);
  for (int peer = 0; peer < ranks; peer++)
    if (peer != rank) unpack(received[peer], f, n);
}

APART static void derived_type(real* f, int n) {
  MPI_Datatype listed;
  MPI_Type_create_indexed_block(n, 1, shared, TYPE, &listed);
  MPI_Type_commit(&listed);
  real received[kNodes];
  if (rank > 0) MPI_Send(f, 1, listed, 0, 2, WORLD);
  for (int peer = 1; rank == 0 && peer < ranks; peer++) {
    MPI_Recv(received, n, TYPE, peer, 2, WORLD, MPI_STATUS_IGNORE);
    unpack(received, f, n);
  }
  MPI_Type_free(&listed);
}

APART static void structs_as_bytes(real* f, int n) {
  struct Parcel parcels[kNodes] = {{0, 0}};
  for (int k = 0; k < n; k++) parcels[k].node = shared[k], parcels[k].load = f[shared[k]];
  if (rank > 0) MPI_Send(parcels, sizeof parcels, MPI_BYTE, 0, 3, WORLD);
  for (int peer = 1; rank == 0 && peer < ranks; peer++) {
    MPI_Recv(parcels, sizeof parcels, MPI_BYTE, peer, 3, WORLD, MPI_STATUS_IGNORE);
    for (int k = 0; k < n; k++) f[parcels[k].node] += parcels[k].load;
  }
}

/* Behind a header, so that the doubles are not aligned. */
APART static void by_memcpy(real* f, int n) {
  char message[sizeof n + kNodes * sizeof *f];
  real received[kNodes];
  memcpy(message, &n, sizeof n);
  for (int k = 0; k < n; k++) memcpy(message + sizeof n + k * sizeof *f, f + shared[k], sizeof *f);
  if (rank > 0) MPI_Send(message, sizeof message, MPI_CHAR, 0, 4, WORLD);
  for (int peer = 1; rank == 0 && peer < ranks; peer++) {
    MPI_Recv(message, sizeof message, MPI_CHAR, peer, 4, WORLD, MPI_STATUS_IGNORE);
    memcpy(received, message + sizeof n, n * sizeof *f);
    unpack(received, f, n);
  }
}

APART static void by_mpi_pack(real* f, int n) {
  char message[1024];
  real received[kNodes];
  int size = 0;
  MPI_Pack(f, n, TYPE, message, sizeof message, &size, WORLD);
  if (rank > 0) MPI_Send(message, size, MPI_PACKED, 0, 5, WORLD);
  for (int peer = 1; rank == 0 && peer < ranks; peer++) {
    int position = 0;
    MPI_Recv(message, size, MPI_PACKED, peer, 5, WORLD, MPI_STATUS_IGNORE);
    MPI_Unpack(message, size, &position, received, n, TYPE, WORLD);
    for (int i = 0; i < n; i++) f[i] += received[i];
  }
}

/* A sum passes through ranks that add to it, as a corner's does from face to face. */
APART static void along_a_chain(real* f, int n) {
  real received[kNodes];
  if (rank + 1 < ranks) {
    MPI_Recv(received, n, TYPE, rank + 1, 6, WORLD, MPI_STATUS_IGNORE);
    for (int i = 0; i < n; i++) f[i] = received[i] + f[i];
  }
  if (rank > 0) MPI_Send(f, n, TYPE, rank - 1, 6, WORLD);
}

APART static void reduced(real* f, int n) {
  MPI_Allreduce(MPI_IN_PLACE, f, n, TYPE, MPI_SUM, WORLD);
}

APART static real deposit_at(int node) {
  real sum = 0;
  for (int e = first_of(kEdges), end = end_of(kEdges); e < end; e++)
    if (to[e] == node) sum += weight[e];
  return sum;
}

APART static real tree_sum(real sum) {
  for (int step = 1; step < ranks && rank % step == 0; step *= 2) {
    real received;
    if (rank % (2 * step) != 0) {
      MPI_Send(&sum, 1, TYPE, rank - step, 7, WORLD);
    } else if (rank + step < ranks) {
      MPI_Recv(&received, 1, TYPE, rank + step, 7, WORLD, MPI_STATUS_IGNORE);
      sum += received;
    }
  }
  return sum;
}

APART static real ring_sum(int node) {
  real sum = 0;
  for (int e = first_of(kEdges), end = end_of(kEdges); e < end; e++)
    if (to[e] == node) sum += weight[e];
  real passing = sum;
  for (int step = 1; step < ranks; step++) {
    MPI_Sendrecv_replace(&passing, 1, TYPE, (rank + 1) % ranks, 8, (rank + ranks - 1) % ranks, 8,
                         WORLD, MPI_STATUS_IGNORE);
    sum += passing;
  }
  return sum;
}

APART static real gathered_sum(real part) {
  real parts[kMostRanks], sum = 0;
  MPI_Allgather(&part, 1, TYPE, parts, 1, TYPE, WORLD);
  for (int peer = 0; peer < ranks; peer++) sum += parts[peer];
  return sum;
}

/* Ranks beyond the last power of two hand their parts in first. */
APART static real butterfly_sum(int node) {
  real sum = 0, received;
  for (int e = first_of(kEdges), end = end_of(kEdges); e < end; e++)
    if (to[e] == node) sum += weight[e];
  int power = 1;
  while (2 * power <= ranks) power *= 2;
  if (rank >= power) MPI_Send(&sum, 1, TYPE, rank - power, 9, WORLD);
  if (rank + power < ranks) {
    MPI_Recv(&received, 1, TYPE, rank + power, 9, WORLD, MPI_STATUS_IGNORE);
    sum += received;
  }
  for (int bit = 1; rank < power && bit < power; bit *= 2) {
    MPI_Sendrecv(&sum, 1, TYPE, rank ^ bit, 10, &received, 1, TYPE, rank ^ bit, 10, WORLD,
                 MPI_STATUS_IGNORE);
    sum = sum + received;
  }
  return sum;
}

#define CASE(name, formula, ...)                  \
  do {                                            \
    real* const f = calloc(kNodes, sizeof *f);    \
    __VA_ARGS__;                                  \
    if (rank == 0) print_nodes(name, formula, f); \
    free(f);                                      \
  } while (0)

int main(void) {
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(WORLD, &rank);
  MPI_Comm_size(WORLD, &ranks);
  read_mesh();
  const int n = nodes;
  for (int k = 0; k < n; k++) shared[k] = k * 7 % n;
  CASE("as_they_lie", "flux", fluxes(f), as_they_lie(f, n));
  CASE("packed", "flux", fluxes(f), packed(f, n));
  CASE("derived_type", "flux", fluxes(f), derived_type(f, n));
  CASE("structs_as_bytes", "flux", fluxes(f), structs_as_bytes(f, n));
  CASE("by_memcpy", "flux", fluxes(f), by_memcpy(f, n));
  CASE("by_mpi_pack", "flux", fluxes(f), by_mpi_pack(f, n));
  CASE("along_a_chain", "flux", fluxes(f), along_a_chain(f, n));
  CASE("reduced", "flux", fluxes(f), reduced(f, n));
  CASE("term_by_term", "deposit", term_by_term(f), packed(f, n));
  CASE("pairs", "pairs", pairs(f), packed(f, n));
  CASE("pairs_in_a_register", "pairs", pairs_in_a_register(f), packed(f, n));
  CASE("grid", "grid", grid(f), as_they_lie(f, n));
  CASE("tree", "deposit", for (int i = 0; i < n; i++) f[i] = tree_sum(deposit_at(i)));
  CASE("gathered", "deposit", for (int i = 0; i < n; i++) f[i] = gathered_sum(deposit_at(i)));
  CASE("ring", "deposit", for (int i = 0; i < n; i++) f[i] = ring_sum(i));
  CASE("butterfly", "deposit", for (int i = 0; i < n; i++) f[i] = butterfly_sum(i));
  return MPI_Finalize();
}
