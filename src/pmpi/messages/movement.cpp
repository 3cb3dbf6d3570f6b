#include "src/pmpi/messages/movement.hpp"

#include "src/pmpi/memory/datatype_layout.hpp"

namespace redscope::pmpi {
namespace {

Elements only_block(const Blocks& blocks) { return {blocks.address, blocks.count, blocks.type}; }

Elements block_at(const Blocks& blocks, int index) {
  if (blocks.types != nullptr) {
    return {displaced(blocks.address, blocks.starts[index]), blocks.counts[index],
            blocks.types[index]};
  }
  MPI_Aint lower_bound = 0;
  MPI_Aint extent = 0;
  if (is_usable(blocks.type)) PMPI_Type_get_extent(blocks.type, &lower_bound, &extent);
  if (blocks.counts == nullptr || blocks.starts == nullptr)
    return {displaced(blocks.address, extent * index * blocks.count), blocks.count, blocks.type};
  return {displaced(blocks.address, extent * blocks.starts[index]), blocks.counts[index],
          blocks.type};
}

struct Neighbours {
  std::vector<int> sources;
  std::vector<int> destinations;
  bool is_grid = false;
};

Neighbours neighbours_of(MPI_Comm comm, int rank) {
  int topology = MPI_UNDEFINED;
  PMPI_Topo_test(comm, &topology);
  Neighbours found{{}, {}, topology == MPI_CART};
  auto& [sources, destinations, is_grid] = found;
  int count = 0;
  if (is_grid) {
    PMPI_Cartdim_get(comm, &count);
    for (int axis = 0; axis < count; ++axis) {
      int below = MPI_PROC_NULL;
      int above = MPI_PROC_NULL;
      PMPI_Cart_shift(comm, axis, 1, &below, &above);
      sources.insert(sources.end(), {below, above});
    }
    destinations = sources;
  } else if (topology == MPI_GRAPH) {
    PMPI_Graph_neighbors_count(comm, rank, &count);
    sources.resize(static_cast<std::size_t>(count));
    if (count > 0) PMPI_Graph_neighbors(comm, rank, count, sources.data());
    destinations = sources;
  } else if (topology == MPI_DIST_GRAPH) {
    int out_count = 0;
    int is_weighted = 0;
    PMPI_Dist_graph_neighbors_count(comm, &count, &out_count, &is_weighted);
    sources.resize(static_cast<std::size_t>(count));
    destinations.resize(static_cast<std::size_t>(out_count));
    std::vector<int> weights(sources.size() + destinations.size() + 1);
    PMPI_Dist_graph_neighbors(comm, count, sources.data(), weights.data(), out_count,
                              destinations.data(), weights.data() + count);
  }
  return found;
}

/// On a grid, what goes up an axis arrives from below, and both ways may lead to the same rank.
void add_neighbours(const Movement& call, int rank, Shares& shares) {
  const auto [sources, destinations, is_grid] = neighbours_of(call.comm, rank);
  const bool has_one_block = call.pattern == Movement::neighbor_allgather;
  const bool has_lanes = is_grid && !has_one_block;
  for (int i = 0; const int peer : destinations) {
    shares.sent.push_back(
        {has_one_block ? only_block(call.out) : block_at(call.out, i), peer, has_lanes ? i : 0});
    ++i;
  }
  for (int i = 0; const int peer : sources) {
    shares.received.push_back({block_at(call.in, i), peer, has_lanes ? i ^ 1 : 0});
    ++i;
  }
}

}  // namespace

Shares::Shares(const Movement& call) {
  const auto& [pattern, out, in, comm, root] = call;
  if (!is_usable(comm)) return;
  int is_inter = 0;
  int rank = 0;
  int peers = 0;
  PMPI_Comm_test_inter(comm, &is_inter);
  PMPI_Comm_rank(comm, &rank);
  (is_inter != 0 ? PMPI_Comm_remote_size : PMPI_Comm_size)(comm, &peers);
  const bool is_root = root == (is_inter != 0 ? MPI_ROOT : rank);
  const bool is_in_place = (pattern == Movement::scatter ? in : out).address == MPI_IN_PLACE;
  const bool keeps_own_block = is_in_place || (pattern == Movement::broadcast && is_inter == 0);
  const bool meets_root = root >= 0 && root < peers && !(is_root && keeps_own_block);
  const auto add_all = [&](std::vector<Share>& shares, const auto& block) {
    shares.reserve(static_cast<std::size_t>(peers));
    for (int peer = 0; peer < peers; ++peer) {
      if (peer != rank || !keeps_own_block) shares.push_back({block(peer), peer});
    }
  };
  const auto block_in = [&](int peer) { return block_at(call.in, peer); };
  const auto block_out = [&](int peer) { return block_at(is_in_place ? call.in : call.out, peer); };

  switch (pattern) {
    case Movement::broadcast:
      if (is_root) add_all(sent, [&](int) { return only_block(call.out); });
      if (meets_root) received.push_back({only_block(in), root});
      break;
    case Movement::gather:
      if (meets_root) sent.push_back({only_block(out), root});
      if (is_root) add_all(received, block_in);
      break;
    case Movement::scatter:
      if (is_root) add_all(sent, [&](int peer) { return block_at(call.out, peer); });
      if (meets_root) received.push_back({only_block(in), root});
      break;
    case Movement::allgather:
      add_all(sent, [own = is_in_place ? block_in(rank) : only_block(out)](int) { return own; });
      add_all(received, block_in);
      break;
    case Movement::alltoall:
      add_all(sent, block_out);
      add_all(received, block_in);
      break;
    default: add_neighbours(call, rank, *this);
  }
}

}  // namespace redscope::pmpi
