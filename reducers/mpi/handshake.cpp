#include "reducers/mpi/handshake.hpp"

#include <algorithm>

#include "reducers/mpi/sum_pairs.hpp"

namespace redscope {

void prepare_handshakes() { prepare_sum_pairs(); }

bool handshake_by_gathering(const Group& group, std::span<HandshakeRecord> all) {
  const HandshakeRecord& mine = all[group.rank()];
  group.allgather(reinterpret_cast<const std::byte*>(&mine),
                  reinterpret_cast<std::byte*>(all.data()), sizeof mine);
  return mine.digest != kRefusedCall &&
         std::all_of(all.begin(), all.end(),
                     [&](const auto& theirs) { return theirs.digest == mine.digest; });
}

}  // namespace redscope
