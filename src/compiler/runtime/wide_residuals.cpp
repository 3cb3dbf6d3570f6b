#include "src/compiler/runtime/wide_residuals.hpp"

#include <array>
#include <atomic>
#include <cmath>
#include <new>

namespace redscope::compiled {
namespace {

constexpr std::size_t kSlots = 4096;
constexpr std::uint64_t kSign = std::uint64_t{1} << 63;
constexpr std::uint64_t kInUse = 2;  // no key is even
constexpr std::uint64_t kFreed = 4;

/// A slot's key is the residual that names it, without the sign. Whoever reads or writes the slot
/// swaps the key for kInUse, and a second thread that comes meanwhile does without.
constinit std::array<std::atomic<std::uint64_t>, kSlots> keys{};
constinit std::atomic<std::size_t> next_slot{};

/// A bit for each slot that was freed. These are taken first, so that the ring does not come round
/// to the slot of a thread that has merely lost its core.
constinit std::array<std::atomic<std::uint64_t>, kSlots / 64> freed{};

struct Slot {
  ExactSum sum;
  bool is_negative;
  bool is_shared = false;
};

/// Bytes, so that the library's file need not hold the empty sums.
alignas(Slot) std::array<std::byte, kSlots * sizeof(Slot)> slots;

std::size_t index_of(double residual) { return bits_of(residual) / 2 % kSlots; }
Slot* slot_at(std::size_t index) { return reinterpret_cast<Slot*>(slots.data()) + index; }
bool is_negative(double value) { return (bits_of(value) & kSign) != 0; }
double negated(double value) { return std::bit_cast<double>(bits_of(value) ^ kSign); }

/// Null if the residual has none. A slot that another thread holds is soon back, unless that
/// thread has stopped, so this tries a limited number of times.
Slot* hold(double residual) {
  constexpr int kTries = 10000;
  if (bits_of(residual) % 2 == 0) return nullptr;
  std::atomic<std::uint64_t>& key = keys[index_of(residual)];
  for (int tries = 0; tries < kTries; ++tries) {
    std::uint64_t found = bits_of(residual) & ~kSign;
    if (key.compare_exchange_strong(found, kInUse)) return slot_at(index_of(residual));
    if (found != kInUse) break;
  }
  return nullptr;
}

/// Returns the residual that now names the slot.
double release(std::size_t index, double nearly) {
  const std::uint64_t bits = bits_of(nearly) / (2 * kSlots) * (2 * kSlots) + 2 * index + 1;
  keys[index].store(bits & ~kSign, std::memory_order_release);
  return std::bit_cast<double>(bits);
}

Slot* hold_unshared(double residual) {
  Slot* const slot = hold(residual);
  if (slot == nullptr || !slot->is_shared) return slot;
  release(index_of(residual), residual);
  return nullptr;
}

/// Gives kSlots if another thread holds the one whose turn it is.
std::size_t hold_new() {
  for (std::size_t word = 0; word < freed.size(); ++word) {
    for (std::uint64_t bits = freed[word].load(); bits != 0; bits &= bits - 1) {
      const int bit = std::countr_zero(bits);
      const std::size_t index = 64 * word + static_cast<std::size_t>(bit);
      freed[word].fetch_and(~(std::uint64_t{1} << bit));
      std::uint64_t expected = kFreed;
      if (keys[index].compare_exchange_strong(expected, kInUse)) return index;
    }
  }
  const std::size_t index = next_slot.fetch_add(1, std::memory_order_relaxed) % kSlots;
  return keys[index].exchange(kInUse) == kInUse ? kSlots : index;
}

void subtract(ExactSum& sum, ExactSum rest) {
  for (double part = rest.rounded(); bits_of(part) << 1 != 0; part = rest.rounded()) {
    sum += negated(part);
    rest += negated(part);
  }
}

}  // namespace

bool names_slot(double residual) {
  const std::uint64_t key = keys[index_of(residual)].load(std::memory_order_relaxed);
  return key == (bits_of(residual) & ~kSign) || key == kInUse;
}

void add_residual(ExactSum& sum, double residual, bool is_negated) {
  if (bits_of(residual) << 1 == 0) return;
  const Slot* const slot = hold(residual);
  if (slot == nullptr) {
    sum += is_negated ? negated(residual) : residual;
    return;
  }
  if ((slot->is_negative != is_negative(residual)) == is_negated) {
    sum += slot->sum;
  } else {
    subtract(sum, slot->sum);
  }
  release(index_of(residual), residual);
}

void share_slot(double residual) {
  Slot* const slot = hold(residual);
  if (slot == nullptr) return;
  slot->is_shared = true;
  release(index_of(residual), residual);
}

void free_slot(double residual) {
  if (hold_unshared(residual) == nullptr) return;
  const std::size_t index = index_of(residual);
  keys[index].store(kFreed);
  freed[index / 64].fetch_or(std::uint64_t{1} << index % 64);
}

double residual_for(const ExactSum& exact, double replaced) {
  const double nearest = exact.rounded();
  ExactSum rest = exact;
  rest += negated(nearest);
  if (bits_of(rest.rounded()) << 1 == 0) {
    free_slot(replaced);
    return bits_of(nearest) << 1 == 0 ? kLacksNothing : nearest;
  }

  const std::size_t index = hold_unshared(replaced) != nullptr ? index_of(replaced) : hold_new();
  if (index == kSlots) return nearest;
  new (slot_at(index)) Slot{exact, is_negative(nearest)};
  return release(index, nearest);
}

double add_in_slot(double residual, double term) {
  Slot* const slot = hold_unshared(residual);
  if (slot == nullptr) return kNoResidual;
  const bool is_flipped = slot->is_negative != is_negative(residual);
  slot->sum += is_flipped ? -term : term;
  double nearly = residual + term;
  // Rounding the slot's sum takes longer than all else, and only cancellation makes it necessary.
  if (std::abs(nearly) < std::abs(residual) / 4)
    nearly = is_flipped ? -slot->sum.rounded() : slot->sum.rounded();
  slot->is_negative = is_negative(nearly) != is_flipped;
  return release(index_of(residual), nearly);
}

}  // namespace redscope::compiled
