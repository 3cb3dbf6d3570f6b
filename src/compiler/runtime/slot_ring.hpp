#pragma once

#include <cstddef>
#include <cstdint>

#include "src/compiler/runtime/abi.hpp"

// Decides which slot a wide residual gets. Nothing tells us that a total has died, so slots are
// given out again in turn. The turn passes over one that an entry still names, and over one that a
// thread has used lately, and so may have in a register. No call waits for another thread.

namespace redscope::compiled::slot_ring {

inline constexpr std::size_t kMostSlots = 1 << 16;

/// A slot's key is the residual that names it, without the sign. It is odd.
bool has_key(std::size_t slot, std::uint64_t key);

/// These two leave a slot without a key, for the caller to write. `reopen` fails if the key is
/// gone.
std::size_t open_new();
bool reopen(std::size_t slot, std::uint64_t key);

/// One of these must follow.
void close(std::size_t slot, std::uint64_t key);
void give_back(std::size_t slot);

/// For a slot that no other thread has in a register.
void note_use(std::size_t slot);
/// For any other. Fails if another thread has used it lately, since only one use is on record.
bool note_further_use(std::size_t slot);

/// Between these two, the slot stays as it is.
void pin(std::size_t slot);
void unpin(std::size_t slot);

/// Keeps the slot for as long as the entry names it. Fails if another entry does.
bool tie_to(std::size_t slot, Entry& home);

}  // namespace redscope::compiled::slot_ring
