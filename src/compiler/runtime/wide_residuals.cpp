#include "src/compiler/runtime/wide_residuals.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <new>
#include <optional>

#include "reducers/exact/as_doubles.hpp"
#include "src/compiler/runtime/slot_ring.hpp"

namespace redscope::compiled {
namespace {

using slot_ring::kMostSlots;

constexpr std::uint64_t kSign = std::uint64_t{1} << 63;
constexpr std::uint64_t kLeastNormal = std::uint64_t{1} << 52;

struct Slot {
  ExactSum sum;
  double nearly;  ///< the sum, which a residual of the other sign stands for negated
};

/// Bytes, so that the library's file need not hold the empty sums.
alignas(Slot) std::array<std::byte, kMostSlots * sizeof(Slot)> slots;

/// A shared slot never changes, so any number of threads may read it.
constinit std::array<std::atomic<bool>, kMostSlots> is_shared{};

std::size_t index_of(double residual) { return bits_of(residual) / 2 % kMostSlots; }
std::uint64_t key_of(double residual) { return bits_of(residual) & ~kSign; }
Slot* slot_at(std::size_t index) { return reinterpret_cast<Slot*>(slots.data()) + index; }
double negated(double value) { return std::bit_cast<double>(bits_of(value) ^ kSign); }

bool is_flipped(const Slot& slot, double residual) {
  return ((bits_of(slot.nearly) ^ bits_of(residual)) & kSign) != 0;
}

/// None if the residual has no slot.
std::optional<Slot> copy_of_slot(double residual) {
  if (!is_wide(residual)) return std::nullopt;
  std::optional<Slot> copy = *slot_at(index_of(residual));
  std::atomic_thread_fence(std::memory_order_acquire);
  if (!names_slot(residual)) copy.reset();
  return copy;
}

bool reopen_unshared(double residual) {
  return is_wide(residual) && !is_shared[index_of(residual)] &&
         slot_ring::reopen(index_of(residual), key_of(residual));
}

/// Returns the residual that now names the slot. That is never subnormal, since a subnormal
/// residual has so few bits that it would often match a name.
double close_slot(std::size_t index, bool negates) {
  const double nearly = slot_at(index)->nearly;
  const std::uint64_t key =
      std::max(key_of(nearly), kLeastNormal) / (2 * kMostSlots) * (2 * kMostSlots) + 2 * index + 1;
  slot_ring::close(index, key);
  return std::bit_cast<double>(key | (bits_of(negates ? negated(nearly) : nearly) & kSign));
}

double fill_slot(std::size_t index, const ExactSum& sum, double nearly, bool negates) {
  new (slot_at(index)) Slot{sum, nearly};
  is_shared[index].store(false, std::memory_order_relaxed);
  return close_slot(index, negates);
}

/// The same sum in a new slot.
double duplicate(double residual) {
  const std::optional<Slot> slot = copy_of_slot(residual);
  if (!slot) return residual;
  return fill_slot(slot_ring::open_new(), slot->sum, slot->nearly, is_flipped(*slot, residual));
}

}  // namespace

bool names_slot(double residual) {
  return slot_ring::has_key(index_of(residual), key_of(residual));
}

void add_residual(ExactSum& sum, double residual) {
  if (bits_of(residual) << 1 == 0) return;
  std::optional<Slot> slot = copy_of_slot(residual);
  if (!slot) {
    sum += residual;
  } else if (is_flipped(*slot, residual)) {
    take_apart(slot->sum, [&](double part) { sum += negated(part); });
  } else {
    sum += slot->sum;
  }
}

double share_slot(double residual) {
  is_shared[index_of(residual)].store(true, std::memory_order_relaxed);
  if (slot_ring::note_further_use(index_of(residual))) return residual;
  const double copy = duplicate(residual);
  is_shared[index_of(copy)].store(true, std::memory_order_relaxed);
  return copy;
}

double slot_for(Entry& entry, double residual) {
  if (slot_ring::tie_to(index_of(residual), entry)) return residual;
  residual = duplicate(residual);
  if (is_wide(residual)) slot_ring::tie_to(index_of(residual), entry);
  return residual;
}

void pin_slot(double residual) { slot_ring::pin(index_of(residual)); }

void unpin_slot(double residual, bool is_taken) {
  if (is_taken && names_slot(residual)) slot_ring::note_use(index_of(residual));
  slot_ring::unpin(index_of(residual));
}

void free_slot(double residual) {
  if (reopen_unshared(residual)) slot_ring::give_back(index_of(residual));
}

double residual_for(const ExactSum& exact, double replaced) {
  const double nearest = exact.rounded();
  ExactSum rest = exact;
  rest += negated(nearest);
  const bool could_be_name = is_odd(nearest) && key_of(nearest) >= kLeastNormal;
  if (!could_be_name && bits_of(rest.rounded()) << 1 == 0) {
    free_slot(replaced);
    return bits_of(nearest) << 1 == 0 ? kLacksNothing : nearest;
  }
  const std::size_t index = reopen_unshared(replaced) ? index_of(replaced) : slot_ring::open_new();
  return fill_slot(index, exact, nearest, false);
}

double add_in_slot(double residual, double term) {
  if (!reopen_unshared(residual)) return kNoResidual;
  Slot& slot = *slot_at(index_of(residual));
  const bool negates = is_flipped(slot, residual);
  if (negates) term = -term;
  slot.sum += term;
  const double nearly = slot.nearly + term;
  // Rounding the slot's sum takes longer than all else, and only cancellation makes it necessary.
  slot.nearly = std::abs(nearly) < std::abs(slot.nearly) / 4 ? slot.sum.rounded() : nearly;
  return close_slot(index_of(residual), negates);
}

}  // namespace redscope::compiled
