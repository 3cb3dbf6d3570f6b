#include "src/compiler/runtime/memory.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cstring>
#include <map>
#include <mutex>
#include <vector>

#include "src/compiler/runtime/abi.hpp"
#include "src/compiler/runtime/warning.hpp"

extern "C" {
[[gnu::visibility("default")]] alignas(64) std::array<
    std::atomic<std::uint8_t>,
    redscope::compiled::kFilterBytes + redscope::compiled::kFilterPadding> redscope_compile_filter;
}

namespace redscope::compiled::memory {
namespace {

using Address = std::uintptr_t;

constexpr Address kPage = 4096;
constexpr std::size_t kFilterBits = 8 * kFilterBytes;
constexpr std::size_t kShards = 64;  // divides the filter's pages, so one lock guards each byte

struct Entry {
  std::size_t bytes;
  std::uint64_t bits;
  Shadow shadow;
};

struct alignas(64) Shard {
  std::mutex mutex;
  std::map<Address, Entry> entries;
};

std::array<std::uint32_t, kFilterBits> entries_by_bit;
std::atomic<std::size_t> entry_count;

/// A program's own `operator new` is rebuilt too, and its stores would come back here.
[[gnu::tls_model("initial-exec")]] thread_local bool holds_lock = false;

Address number_of(const void* pointer) { return reinterpret_cast<Address>(pointer); }
std::size_t bit_of(Address address) { return address / 4 % kFilterBits; }

bool is_marked(Address address) {
  const std::size_t bit = bit_of(address);
  return (redscope_compile_filter[bit / 8].load(std::memory_order_relaxed) >> bit % 8 & 1) != 0;
}

/// A quick test of a short range, which fails if anything near it is marked.
bool is_clear(Address first, std::size_t bytes) {
  const std::size_t begin = bit_of(first) / 8;
  const std::size_t end = begin + (bytes >> kFilterByteShift) + 2;
  if (bytes > kPage || end + 8 > kFilterBytes) return false;
  std::uint64_t any = 0;
  for (std::size_t byte = begin; byte < end; byte += 8) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, reinterpret_cast<const char*>(redscope_compile_filter.data()) + byte, 8);
    any |= bits;
  }
  return any == 0;
}

/// For addresses within one page. It goes by whole bytes, unless there are few.
bool is_any_marked(Address first, Address end) {
  if (end - first <= 64) {
    for (Address word = first & ~Address{3}; word < end; word += 4)
      if (is_marked(word)) return true;
    return false;
  }
  const auto* const bytes = reinterpret_cast<const char*>(redscope_compile_filter.data());
  std::uint64_t any = 0;
  for (std::size_t word = bit_of(first) / 64; word <= bit_of(end - 1) / 64; ++word) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, bytes + 8 * word, 8);
    any |= bits;
  }
  return any != 0;
}

void count_in_filter(Address address, int change) {
  const std::size_t bit = bit_of(address);
  const bool is_set = (entries_by_bit[bit] += static_cast<std::uint32_t>(change)) != 0;
  const unsigned others =
      redscope_compile_filter[bit / 8].load(std::memory_order_relaxed) & ~(1U << bit % 8);
  const auto byte = static_cast<std::uint8_t>(others | unsigned{is_set} << bit % 8);
  redscope_compile_filter[bit / 8].store(byte, std::memory_order_relaxed);
  if (bit / 8 < kFilterPadding)
    redscope_compile_filter[kFilterBytes + bit / 8].store(byte, std::memory_order_relaxed);
  entry_count.fetch_add(static_cast<std::size_t>(change), std::memory_order_relaxed);
}

std::uint64_t bits_at(const void* address, std::size_t bytes) {
  if (bytes == sizeof(float)) {
    std::uint32_t bits = 0;
    std::memcpy(&bits, address, sizeof bits);
    return bits;
  }
  std::uint64_t bits = 0;
  std::memcpy(&bits, address, sizeof bits);
  return bits;
}

/// The entries of one page, and of others, for as long as it lives.
class Locked {
 public:
  explicit Locked(Address address) : shard_(shard_of(address)), lock_(shard_.mutex) {
    holds_lock = true;
  }
  ~Locked() { holds_lock = false; }
  Locked(const Locked&) = delete;
  Locked& operator=(const Locked&) = delete;

  Entry* valid_entry(const void* address, std::size_t bytes) {
    const auto found = shard_.entries.find(number_of(address));
    const bool is_valid = found != shard_.entries.end() && found->second.bytes == bytes &&
                          found->second.bits == bits_at(address, bytes);
    return is_valid ? &found->second : nullptr;
  }

  /// Null if there is no room.
  Entry* entry(Address address) {
    if (const auto found = shard_.entries.find(address); found != shard_.entries.end())
      return &found->second;
    if (entry_count.load(std::memory_order_relaxed) >= kMostShadows) {
      static std::atomic_flag was_said;
      if (!was_said.test_and_set())
        warn("over %zu sums are in memory at once, and further ones are kept rounded",
             kMostShadows);
      return nullptr;
    }
    count_in_filter(address, 1);
    return &shard_.entries[address];
  }

  /// The entry of a total that is about to grow, which starts from its value if it has none.
  Entry* total(const void* address, std::size_t bytes) {
    Entry* found = valid_entry(address, bytes);
    if (found != nullptr && !found->shadow.root) return found;
    if ((found = entry(number_of(address))) == nullptr) return nullptr;
    found->bytes = bytes;
    found->bits = bits_at(address, bytes);
    found->shadow.clear();
    found->shadow.sum += load(address, bytes);
    return found;
  }

  /// Erases those for which `visit(address, entry)` returns true.
  template <class Visit>
  void visit(Address first, Address end, Visit visit) {
    auto& entries = shard_.entries;
    for (auto at = entries.lower_bound(first); at != entries.end() && at->first < end;) {
      if (visit(at->first, at->second)) {
        count_in_filter(at->first, -1);
        at = entries.erase(at);
      } else {
        ++at;
      }
    }
  }

 private:
  static Shard& shard_of(Address address) {
    static auto& shards = *new std::array<Shard, kShards>;  // outlives the program's statics
    return shards[address / kPage % kShards];
  }

  Shard& shard_;
  std::lock_guard<std::mutex> lock_;
};

bool always(Address, const Entry&) { return true; }

/// `Locked::visit` over any number of pages.
template <class Visit>
[[gnu::noinline]] void visit_range(Address first, std::size_t bytes, Visit visit) {
  const Address end = first + bytes;
  while (first < end) {
    const Address stop = std::min(end, (first | (kPage - 1)) + 1);
    if (is_any_marked(first, stop) && !holds_lock) Locked(first).visit(first, stop, visit);
    first = stop;
  }
}

template <class Float>
bool exchange(void* address, std::uint64_t& bits, double value) {
  using Bits = std::conditional_t<sizeof(Float) == 4, std::uint32_t, std::uint64_t>;
  auto expected = static_cast<Bits>(bits);
  bits = std::bit_cast<Bits>(static_cast<Float>(value));
  return std::atomic_ref(*static_cast<Bits*>(address))
      .compare_exchange_strong(expected, static_cast<Bits>(bits));
}

}  // namespace

double load(const void* address, std::size_t bytes) {
  const std::uint64_t bits = bits_at(address, bytes);
  if (bytes == sizeof(float)) return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  return std::bit_cast<double>(bits);
}

void store(void* address, std::size_t bytes, double value) {
  if (bytes == sizeof(float)) {
    const auto narrow = static_cast<float>(value);
    std::memcpy(address, &narrow, sizeof narrow);
  } else {
    std::memcpy(address, &value, sizeof value);
  }
}

void keep(const void* address, std::size_t bytes, const Shadow& shadow) {
  if (holds_lock) return;
  Locked locked(number_of(address));
  if (Entry* const entry = locked.entry(number_of(address)))
    *entry = {bytes, bits_at(address, bytes), shadow};
}

bool find(const void* address, std::size_t bytes, Shadow& found) {
  if (!is_marked(number_of(address)) || holds_lock) return false;
  Locked locked(number_of(address));
  const Entry* const entry = locked.valid_entry(address, bytes);
  if (entry != nullptr) found = entry->shadow;
  return entry != nullptr;
}

bool may_have(const void* first, std::size_t bytes) {
  bool has_any = false;
  visit_range(number_of(first), bytes, [&](Address, const Entry&) {
    has_any = true;
    return false;
  });
  return has_any;
}

void forget(const void* first, std::size_t bytes) {
  if (!is_clear(number_of(first), bytes)) visit_range(number_of(first), bytes, always);
}

void forget_strided(const void* first, std::ptrdiff_t stride, std::size_t count,
                    std::size_t bytes) {
  if (count == 0) return;
  const auto step = static_cast<std::size_t>(std::abs(stride));
  const Address lowest = number_of(first) - (stride < 0 ? step * (count - 1) : 0);
  if (step <= bytes) return forget(std::bit_cast<const void*>(lowest), step * (count - 1) + bytes);
  if (step > 256) {  // testing each is then cheaper than testing all between them
    for (std::size_t i = 0; i < count; ++i)
      forget(std::bit_cast<const void*>(lowest + i * step), bytes);
    return;
  }
  visit_range(lowest, step * (count - 1) + bytes,
              [&](Address address, const Entry&) { return (address - lowest) % step < bytes; });
}

void forget_run(const void* first) {
  Address next = number_of(first);
  for (Address at = 0; at != next;) {
    at = next;
    visit_range(at, 1, [&](Address, const Entry& entry) {
      next += entry.bytes;
      return true;
    });
  }
}

void copy(const void* to, const void* from, std::size_t bytes) {
  std::vector<std::pair<Address, Entry>> copies;
  visit_range(number_of(from), bytes, [&](Address address, const Entry& entry) {
    if (address + entry.bytes <= number_of(from) + bytes)
      copies.emplace_back(address - number_of(from) + number_of(to), entry);
    return false;
  });
  forget(to, bytes);
  for (const auto& [address, copied] : copies) {
    Locked locked(address);
    if (Entry* const entry = locked.entry(address)) *entry = copied;
  }
}

void add_atomically(void* address, std::size_t bytes, double term, const Shadow* shadow,
                    bool is_negated) {
  Locked locked(number_of(address));
  // Code that was not rebuilt may change the total meanwhile, with the processor's own atomics.
  for (bool is_done = false; !is_done;) {
    Entry spare;
    Entry* entry = locked.total(address, bytes);
    if (entry == nullptr) {
      entry = &spare;
      spare.bits = bits_at(address, bytes);
      spare.shadow.sum += load(&spare.bits, bytes);
    }
    add_term(entry->shadow.sum, term, shadow, is_negated);
    const double value = entry->shadow.rounded(bytes);
    is_done = bytes == sizeof(float) ? exchange<float>(address, entry->bits, value)
                                     : exchange<double>(address, entry->bits, value);
    if (!is_done) entry->bytes = 0;
  }
}

bool add_in_place(void* address, std::size_t bytes, double plain, double term, const Shadow* shadow,
                  bool is_negated, bool may_start) {
  if (holds_lock) {
    store(address, bytes, plain);
    return false;
  }
  Locked locked(number_of(address));
  Entry* entry = locked.valid_entry(address, bytes);
  const bool is_plain = entry == nullptr && shadow == nullptr;
  if (entry == nullptr || entry->shadow.root) {
    if (!is_plain || may_start) {
      entry = locked.total(address, bytes);
    } else {
      locked.visit(number_of(address), number_of(address) + 1, always);
    }
  }
  store(address, bytes, plain);
  if (entry == nullptr) return false;
  add_term(entry->shadow.sum, term, shadow, is_negated);
  entry->bits = bits_at(address, bytes);
  return is_plain;
}

}  // namespace redscope::compiled::memory
