#include "src/pmpi/messages/peers.hpp"

#include <numeric>

#include "support/digest.hpp"

namespace redscope::pmpi {
namespace {

/// Lineages come round again, so that duplicating in every step makes no table grow.
constexpr std::uint64_t kDuplicatesToldApart = 61;

constexpr std::uint64_t kWorldLineage = 0x776f726c64;

struct PeersAttribute {
  /// Which duplicate of which duplicate of MPI_COMM_WORLD this is. It is 0 for other communicators,
  /// whose members get the attribute at different times, and so cannot count their duplicates.
  std::uint64_t lineage = 0;
  std::uint64_t duplicates = 0;
  std::shared_ptr<const Peers> peers = {};
};

std::vector<int> members_in_world(MPI_Comm comm, int (*group_of)(MPI_Comm, MPI_Group*)) {
  MPI_Group members = MPI_GROUP_NULL;
  MPI_Group world = MPI_GROUP_NULL;
  group_of(comm, &members);
  PMPI_Comm_group(MPI_COMM_WORLD, &world);
  int size = 0;
  int likeness = MPI_UNEQUAL;
  PMPI_Group_size(members, &size);
  PMPI_Group_compare(members, world, &likeness);
  std::vector<int> own(static_cast<std::size_t>(size));
  std::iota(own.begin(), own.end(), 0);
  std::vector<int> in_world = own;
  if (likeness != MPI_IDENT)
    PMPI_Group_translate_ranks(members, size, own.data(), world, in_world.data());
  PMPI_Group_free(&members);
  PMPI_Group_free(&world);
  return in_world;
}

std::shared_ptr<const Peers> new_peers(MPI_Comm comm, std::uint64_t lineage) {
  Peers peers{lineage, {}};
  const auto add = [&](auto group_of) {
    peers.world_ranks = members_in_world(comm, group_of);
    Digest digest = Digest().add_text("members");  // a fresh one takes {1} and {1, 0} alike
    for (const int rank : peers.world_ranks) digest.add(rank);
    peers.identity += digest.value();  // a sum, which both groups of an intercommunicator get
  };
  int is_inter = 0;
  PMPI_Comm_test_inter(comm, &is_inter);
  add(PMPI_Comm_group);
  if (is_inter != 0) add(PMPI_Comm_remote_group);
  return std::make_shared<const Peers>(std::move(peers));
}

}  // namespace

PeerTable::PeerTable() : world_(new_peers(MPI_COMM_WORLD, kWorldLineage)) {
  const auto on_copy = [](MPI_Comm, int, void*, void* attribute, void* copy, int* is_copied) {
    auto& parent = *static_cast<PeersAttribute*>(attribute);
    *is_copied = parent.lineage != 0 && CreatingFromGroup::depth == 0 ? 1 : 0;
    if (*is_copied != 0) {
      *static_cast<void**>(copy) = new PeersAttribute{
          Digest().add(parent.lineage, parent.duplicates++ % kDuplicatesToldApart).value() | 1};
    }
    return MPI_SUCCESS;
  };
  const auto on_delete = [](MPI_Comm, int, void* attribute, void*) {
    delete static_cast<PeersAttribute*>(attribute);
    return MPI_SUCCESS;
  };
  PMPI_Comm_create_keyval(on_copy, on_delete, &key_, nullptr);
  PMPI_Comm_set_attr(MPI_COMM_WORLD, key_, new PeersAttribute{kWorldLineage});
}

const std::shared_ptr<const Peers>& PeerTable::find(MPI_Comm comm) {
  if (comm == MPI_COMM_WORLD) return world_;
  PeersAttribute* attribute = nullptr;
  int is_set = 0;
  PMPI_Comm_get_attr(comm, key_, &attribute, &is_set);
  if (is_set == 0) {
    attribute = new PeersAttribute;
    PMPI_Comm_set_attr(comm, key_, attribute);
  }
  if (!attribute->peers) attribute->peers = new_peers(comm, attribute->lineage);
  return attribute->peers;
}

}  // namespace redscope::pmpi
