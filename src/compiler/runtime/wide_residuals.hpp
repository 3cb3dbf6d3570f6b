#pragma once

#include <bit>
#include <cstdint>

#include "reducers/exact/exact_sum.hpp"
#include "src/compiler/runtime/abi.hpp"

// A residual that one double cannot hold is kept exactly in a ring of slots, and the double's last
// bits name the slot. Such a name is odd, and no other residual of an exact sum looks like one.
// Code that knows nothing of that, or that comes after the slot was given to another sum, still has
// the first 36 bits. Nothing here waits for another thread.

namespace redscope::compiled {

inline constexpr double kNoResidual = 0.0;
inline constexpr double kLacksNothing = -0.0;

inline std::uint64_t bits_of(double value) { return std::bit_cast<std::uint64_t>(value); }
inline bool is_sum(double residual) { return bits_of(residual) != 0; }
inline bool is_odd(double value) { return bits_of(value) % 2 == 1; }

bool names_slot(double residual);
inline bool is_wide(double residual) { return is_odd(residual) && names_slot(residual); }

/// Adds all that the residual stands for.
void add_residual(ExactSum& sum, double residual);

/// For a residual of which there is now a second copy, so that its slot must stay as it is.
/// Returns the copy, which may have a slot of its own.
double share_slot(double residual);
inline double share(double residual) { return is_wide(residual) ? share_slot(residual) : residual; }

/// What to put in the entry for this residual. A wide one gets a slot that lasts while it is there.
double slot_for(Entry& entry, double residual);
inline double kept_in(Entry& entry, double residual) {
  return is_wide(residual) ? slot_for(entry, residual) : residual;
}

/// Around an attempt to take a residual out of an entry that other threads compete for.
void pin_slot(double residual);
void unpin_slot(double residual, bool is_taken);

/// For a residual that has been added to another. A shared one keeps its slot.
void free_slot(double residual);

/// The residual that stands for `exact`. It takes over the slot of `replaced`, unless that is
/// shared.
double residual_for(const ExactSum& exact, double replaced = kNoResidual);

/// Adds to a wide residual in its slot. Gives none if that is shared or lost. The term must be
/// finite, and the arithmetic must not trap.
double add_in_slot(double residual, double term);

}  // namespace redscope::compiled
