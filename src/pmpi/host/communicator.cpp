#include "src/pmpi/host/communicator.hpp"

#include <algorithm>
#include <numeric>
#include <unordered_map>

namespace redscope::pmpi {
namespace {

using Attribute = std::shared_ptr<Communicator>;

/// Each member's rank in MPI_COMM_WORLD. Empty if some belong to another job, as after a spawn.
std::vector<int> world_ranks(const Group& group) {
  std::vector<int> own(group.size());
  std::iota(own.begin(), own.end(), 0);
  std::vector<int> in_world(own.size());
  MPI_Group members = MPI_GROUP_NULL;
  MPI_Group world = MPI_GROUP_NULL;
  PMPI_Comm_group(group.communicator(), &members);
  PMPI_Comm_group(MPI_COMM_WORLD, &world);
  PMPI_Group_translate_ranks(members, static_cast<int>(own.size()), own.data(), world,
                             in_world.data());
  PMPI_Group_free(&members);
  PMPI_Group_free(&world);
  if (std::ranges::count(in_world, MPI_UNDEFINED) > 0) in_world.clear();
  return in_world;
}

}  // namespace

[[gnu::noinline]] Communicator::Communicator(MPI_Comm handle,
                                             const std::vector<std::uint32_t>& world_leaders)
    : group(handle),
      members(world_ranks(group)),
      node_leaders(world_leaders.empty() ? 0 : group.size()) {
  spans_jobs = members.empty();
  Digest digest;
  std::unordered_map<std::uint32_t, std::uint32_t> first_on_node;
  for (std::uint32_t rank = 0; rank < members.size(); ++rank) {
    digest.add(members[rank]);
    if (world_leaders.empty()) continue;
    const std::uint32_t node = world_leaders[static_cast<std::size_t>(members[rank])];
    node_leaders[rank] = first_on_node.try_emplace(node, rank).first->second;
  }
  const bool is_world =
      members.size() == Group(MPI_COMM_WORLD).size() && std::ranges::is_sorted(members);
  if (!is_world) identity = digest.value();
}

CommunicatorTable::CommunicatorTable(std::vector<std::uint32_t> world_leaders)
    : world_leaders_(std::move(world_leaders)),
      world_(std::make_shared<Communicator>(MPI_COMM_WORLD, world_leaders_)) {
  const auto on_delete = [](MPI_Comm, int, void* attribute, void*) {
    delete static_cast<Attribute*>(attribute);
    return MPI_SUCCESS;
  };
  PMPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, on_delete, &key_, nullptr);
}

const Attribute& CommunicatorTable::find(MPI_Comm handle) const {
  if (handle == MPI_COMM_WORLD) return world_;
  Attribute* attribute = nullptr;
  int is_set = 0;
  PMPI_Comm_get_attr(handle, key_, &attribute, &is_set);
  if (is_set != 0) return *attribute;
  int is_inter = 0;
  PMPI_Comm_test_inter(handle, &is_inter);
  attribute = new Attribute(is_inter != 0 ? nullptr
                                          : std::make_shared<Communicator>(handle, world_leaders_));
  PMPI_Comm_set_attr(handle, key_, attribute);
  return *attribute;
}

}  // namespace redscope::pmpi
