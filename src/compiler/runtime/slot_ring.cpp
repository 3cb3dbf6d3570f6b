#include "src/compiler/runtime/slot_ring.hpp"

#include <array>
#include <atomic>
#include <bit>

#include "src/compiler/runtime/doubts.hpp"

namespace redscope::compiled::slot_ring {
namespace {

constexpr std::uint32_t kFirstSlots = 4096;
/// A use is recent until its thread has taken this many more slots than it has given back.
constexpr std::int64_t kRecent = 128;
/// Further threads share these counts.
constexpr std::int64_t kThreads = 256;

constexpr std::uint64_t kEmpty = 0;
constexpr std::uint64_t kOpen = 2;
/// In place of the last use, so that only one thread takes a slot.
constexpr std::int64_t kClaimed = -1;

struct Owner {
  std::atomic<Entry*> home;
  std::atomic<std::int64_t> last_use;  ///< a thread's count, times kThreads, plus its number
  std::atomic<int> pins;
  std::size_t taker = 0;
};

struct alignas(64) Count {
  std::atomic<std::int64_t> taken;
};

/// Where the turn stands. A ring that is three quarters in use doubles.
struct alignas(8) Turn {
  std::uint16_t slot;
  std::uint16_t passed_over;  ///< in this round
  std::uint32_t size;

  [[nodiscard]] bool is_crowded() const { return passed_over >= size / 4 * 3; }
};

constinit std::array<std::atomic<std::uint64_t>, kMostSlots> keys{};
constinit std::array<Owner, kMostSlots> owners{};
constinit std::array<Count, kThreads> counts{};
constinit std::atomic<Turn> turn{Turn{0, 0, kFirstSlots}};
static_assert(std::atomic<Turn>::is_always_lock_free);

std::size_t own_number() {
  static constinit std::atomic<std::size_t> threads{};
  [[gnu::tls_model("initial-exec")]] static constinit thread_local std::size_t number = 0;
  if (number == 0) number = ++threads;
  return number % kThreads;
}

bool is_recent(std::int64_t use) {
  return counts[static_cast<std::size_t>(use % kThreads)].taken - use / kThreads < kRecent;
}

bool names(Entry* home, std::uint64_t key) {
  return home != nullptr && std::atomic_ref(home->tag).load() != 0 &&
         std::bit_cast<std::uint64_t>(std::atomic_ref(home->residual).load()) << 1 == key << 1;
}

std::int64_t use_now() {
  const std::size_t thread = own_number();
  return counts[thread].taken * kThreads + static_cast<std::int64_t>(thread);
}

Turn next_turn(bool has_passed_over) {
  Turn before = turn.load();
  for (;;) {
    Turn after = before;
    if (has_passed_over && !after.is_crowded()) ++after.passed_over;
    if (after.is_crowded() && after.size < kMostSlots) {
      after = {static_cast<std::uint16_t>(after.size), 0, 2 * after.size};
    } else if (after.slot + 1U == after.size) {
      after = {0, 0, after.size};
    } else {
      ++after.slot;
    }
    if (turn.compare_exchange_weak(before, after)) return after;
  }
}

bool take(std::size_t slot, bool must) {
  Owner& owner = owners[slot];
  std::int64_t use = owner.last_use;
  const std::uint64_t key = keys[slot];
  if (key == kEmpty) return reopen(slot, key);
  if (key == kOpen || use == kClaimed) return false;
  if (is_recent(use) || names(owner.home, key) || owner.pins > 0) {
    if (!must) return false;
    note_doubt({"", "too many sums at once need more than two doubles to stay exact", false});
  }
  // A total that has moved between its entry and a register meanwhile has noted that use.
  return owner.last_use.compare_exchange_strong(use, kClaimed) && reopen(slot, key);
}

}  // namespace

bool has_key(std::size_t slot, std::uint64_t key) {
  // Most odd residuals name no slot, and should not touch the ring's unused pages.
  return slot < turn.load(std::memory_order_relaxed).size && keys[slot] == key;
}

std::size_t open_new() {
  Turn now = next_turn(false);
  while (!take(now.slot, now.is_crowded())) now = next_turn(true);
  Owner& owner = owners[now.slot];
  owner.home.store(nullptr, std::memory_order_relaxed);
  owner.taker = own_number();
  ++counts[owner.taker].taken;
  return now.slot;
}

bool reopen(std::size_t slot, std::uint64_t key) {
  return keys[slot].compare_exchange_strong(key, kOpen);
}

void close(std::size_t slot, std::uint64_t key) {
  note_use(slot);
  keys[slot].store(key, std::memory_order_release);
}

void give_back(std::size_t slot) {
  --counts[owners[slot].taker].taken;
  keys[slot].store(kEmpty, std::memory_order_release);
}

void note_use(std::size_t slot) {
  owners[slot].last_use.store(use_now(), std::memory_order_release);
}

bool note_further_use(std::size_t slot) {
  const std::int64_t now = use_now();
  std::int64_t last = owners[slot].last_use;
  const bool is_anothers = last != kClaimed && last % kThreads != now % kThreads && is_recent(last);
  return !is_anothers && owners[slot].last_use.compare_exchange_strong(last, now);
}

void pin(std::size_t slot) { ++owners[slot].pins; }
void unpin(std::size_t slot) { --owners[slot].pins; }

bool tie_to(std::size_t slot, Entry& home) {
  Entry* before = owners[slot].home;
  return before == &home ||
         (!names(before, keys[slot]) && owners[slot].home.compare_exchange_strong(before, &home));
}

}  // namespace redscope::compiled::slot_ring
