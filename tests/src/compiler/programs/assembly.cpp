// Scatter-adds, halo sums and rows behind C++'s containers, references and operators.

#include <mpi.h>

#include <atomic>
#include <mutex>
#include <thread>
#include <vector>

#include "mesh.h"

namespace {

using Field = std::vector<real>;

struct Vector {
  real x = 0, y = 0;

  Vector& operator+=(const Vector& other) {
    x += other.x;
    y += other.y;
    return *this;
  }
};

struct Edge {
  int from, to;
  real weight;
};

class Domain {
 public:
  real& force(int node) { return forces_[node]; }
  [[nodiscard]] const Field& forces() const { return forces_; }

 private:
  Field forces_ = Field(kNodes);
};

int rank, ranks;

APART Field by_accessor(const std::vector<Edge>& edges) {
  Domain domain;
  for (const Edge& edge : edges) {
    domain.force(edge.to) += edge.weight;
    domain.force(edge.from) -= edge.weight;
  }
  return domain.forces();
}

APART Field by_operator(const std::vector<Edge>& edges) {
  std::vector<Vector> forces(kNodes);
  for (const Edge& edge : edges) forces[edge.to] += Vector{1, edge.weight};
  Field f(kNodes);
  for (int i = 0; i < kNodes; ++i) f[i] = forces[i].y;
  return f;
}

template <class Work>
void in_threads(Work work) {
  std::vector<std::jthread> team;
  for (std::size_t thread = 0; thread < 3; ++thread) team.emplace_back(work, thread);
}

APART Field by_atomic_ref(const std::vector<Edge>& edges) {
  Field f(kNodes);
  in_threads([&](std::size_t thread) {
    for (std::size_t e = thread; e < edges.size(); e += 3)
      std::atomic_ref(f[edges[e].to]) += edges[e].weight;
  });
  return f;
}

APART Field buffers_under_mutex(const std::vector<Edge>& edges) {
  Field f(kNodes);
  std::mutex mutex;
  in_threads([&](std::size_t thread) {
    Field own(kNodes);
    for (std::size_t e = thread; e < edges.size(); e += 3) own[edges[e].to] += edges[e].weight;
    const std::scoped_lock lock(mutex);
    for (int i = 0; i < kNodes; ++i) f[i] += own[i];
  });
  return f;
}

APART Field by_rows(const std::vector<Edge>& edges) {
  std::vector<std::vector<Edge>> rows(kNodes);
  for (const Edge& edge : edges) rows[edge.to].push_back(edge);
  const Field x(table[0], table[0] + kNodes);
  Field y(kNodes);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    real sum = 0;
    for (const Edge& entry : rows[i]) sum += entry.weight * x[entry.from];
    y[i] = sum;
  }
  return y;
}

APART void complete(const char* name, const char* formula, Field f) {
  MPI_Datatype type = sizeof(real) == 4 ? MPI_FLOAT : MPI_DOUBLE;
  Field buffer;
  for (const real value : f) buffer.push_back(value);
  if (rank > 0) MPI_Send(buffer.data(), kNodes, type, 0, 0, MPI_COMM_WORLD);
  for (int peer = 1; rank == 0 && peer < ranks; ++peer) {
    MPI_Recv(buffer.data(), kNodes, type, peer, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    for (std::size_t i = 0; i < f.size(); ++i) f[i] += buffer[i];
  }
  if (rank == 0) print_nodes(name, formula, f.data());
}

}  // namespace

int main() {
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  read_mesh();
  std::vector<Edge> edges;
  for (int e = rank; e < kEdges; e += ranks) edges.push_back({from[e], to[e], weight[e]});
  complete("by_accessor", "flux", by_accessor(edges));
  complete("by_operator", "deposit", by_operator(edges));
  complete("by_atomic_ref", "deposit", by_atomic_ref(edges));
  complete("buffers_under_mutex", "deposit", buffers_under_mutex(edges));
  complete("by_rows", "rows", by_rows(edges));
  return MPI_Finalize();
}
