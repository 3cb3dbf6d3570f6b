#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "reducers/mpi/group.hpp"

namespace redscope {

// Every call starts with a handshake: one collective whose size no argument can change, so that
// ranks with different arguments find out and do not hang. A short call's operands travel in it
// too.

/// A digest of the arguments that all ranks must share.
using ArgumentDigest = std::uint64_t;

/// Sent by a rank that has a bad argument, and the outcome if the digests differ.
inline constexpr ArgumentDigest kRefusedCall = 0;

/// For few ranks: all gather everyone's record. Many use a PairExchange.
struct HandshakeRecord {
  ArgumentDigest digest = kRefusedCall;
  alignas(8) std::array<std::byte, 24> operands{};  ///< three doubles make the record 32 bytes
};

/// `all` has a record for each rank, with this rank's filled in. False unless all ranks gave the
/// same digest.
bool handshake_by_gathering(const Group& group, std::span<HandshakeRecord> all);

/// Creates the MPI datatypes and ops now, not at first use. MPI_Finalize runs its callbacks in
/// reverse order, so these are then freed after any callback of the program's, which may still
/// reduce.
void prepare_handshakes();

}  // namespace redscope
