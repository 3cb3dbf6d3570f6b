#include "src/compiler/runtime/memory.hpp"

#include <sys/mman.h>
#include <sys/resource.h>
#if __has_include(<sys/single_threaded.h>)
#include <sys/single_threaded.h>
#endif

#include <algorithm>
#include <atomic>
#include <cstring>
#include <span>

#include "src/compiler/runtime/arithmetic.hpp"
#include "src/compiler/runtime/doubts.hpp"
#include "src/compiler/runtime/two_words.hpp"

// A range is cut into cells of the size of a float or a double, counted from its start. A total
// that is not aligned has the entry of the aligned cell in which it starts.

// NOLINTBEGIN(performance-no-int-to-ptr): the addresses are the plugin's arithmetic

namespace redscope::compiled {
namespace memory {
namespace {

constexpr std::size_t kBlock = std::size_t{1} << kBlockShift;
/// Inline code reads this many bytes of the filter at once.
constexpr std::size_t kFilterPadding = 8;
/// Linux puts the program, its heap and its mappings in different parts of a range of this size.
constexpr int kAddressBits = 42;
constexpr int kLeastAddressBits = 20;

/// Stands in for the region until that is reserved: all addresses share one entry.
struct {
  Entry entry;
  std::array<std::uint8_t, kFilterPadding> filter;
} stand_in;

#if __has_include(<sys/single_threaded.h>)
bool has_one_thread() { return __libc_single_threaded != 0; }
#else
bool has_one_thread() { return false; }
#endif

Address offset_of(Address address) { return address & redscope_compile_layout.mask; }

std::uint8_t& filter_at(Address address) {
  return *reinterpret_cast<std::uint8_t*>(redscope_compile_layout.filter +
                                          (offset_of(address) >> kBlockShift));
}

std::uint8_t bit_for(std::size_t bytes) {
  return bytes == sizeof(double) ? kHasDoubles : kHasFloats;
}

/// The filter's bytes from this one on.
std::uint64_t eight_blocks(Address index) {
  std::uint64_t eight = 0;
  std::memcpy(&eight, reinterpret_cast<const void*>(redscope_compile_layout.filter + index),
              sizeof eight);
  return eight;
}

/// The start of the first block from `at` on that may have entries, or `end`.
[[gnu::always_inline]] inline Address next_in_use(Address at, Address end) {
  const Layout& layout = redscope_compile_layout;
  for (Address block = at / kBlock; block * kBlock < end;) {
    const Address index = block & layout.block_mask;
    const std::uint64_t eight = eight_blocks(index);
    if (eight != 0) {
      const int bits = std::endian::native == std::endian::little ? std::countr_zero(eight)
                                                                  : std::countl_zero(eight);
      return std::min(std::max(at, (block + static_cast<Address>(bits) / 8) * kBlock), end);
    }
    block += sizeof eight;
    // Past the filter's end, the blocks go on at its start.
    if (index + sizeof eight > layout.block_mask) [[unlikely]]
      block -= index + sizeof eight - layout.block_mask - 1;
  }
  return end;
}

/// Calls `visit(start, count, size)` for the cells of each block that may have entries.
template <class Visit>
void for_each_stretch(Address first, std::size_t bytes, Visit visit) {
  const Address end = first + bytes;
  for (Address at = next_in_use(first, end); at < end;) {
    const Address block_end = at / kBlock * kBlock + kBlock;
    const auto visit_cells = [&](auto size) {
      if ((filter_at(at) & bit_for(size)) == 0) return;
      const Address start = at + (first - at) % size;
      if (start + size > end) return;
      const std::size_t count =
          std::min((end - start) / size, (block_end - start + size - 1) / size);
      visit(start, count, std::size_t{size});
    };
    visit_cells(std::integral_constant<std::size_t, sizeof(double)>());
    visit_cells(std::integral_constant<std::size_t, sizeof(float)>());
    at = next_in_use(block_end, end);
  }
}

/// The cells lie in one block.
void forget_cells(Address start, std::size_t count, std::size_t size) {
  Entry* const entries = &entry_at(start, size);
  for (std::size_t i = 0; i < count; ++i) entries[i].tag = 0;
  if (count * size == kBlock) filter_at(start) &= static_cast<std::uint8_t>(~bit_for(size));
}

[[gnu::noinline]] void forget_stretches(Address first, std::size_t bytes) {
  for_each_stretch(first, bytes, [](auto... cells) { forget_cells(cells...); });
}

/// Most ranges are short, and hold only aligned doubles.
[[gnu::noinline]] void forget_range(Address first, std::size_t bytes) {
  if ((first | bytes) % sizeof(double) != 0) return forget_stretches(first, bytes);
  const Address end = first + bytes;
  while (first < end) {
    const Address stop = std::min(end, first / kBlock * kBlock + kBlock);
    const std::uint8_t bits = filter_at(first);
    if ((bits & kHasFloats) != 0) return forget_stretches(first, end - first);
    if (bits != 0) forget_cells(first, (stop - first) / sizeof(double), sizeof(double));
    first = bits != 0 ? stop : next_in_use(stop, end);
  }
}

[[gnu::noinline]] void forget_strided(Address at, std::size_t bytes, std::size_t count,
                                      std::size_t stride) {
  for (; count > 0; --count, at += stride) {
    const std::uint8_t bits = filter_at(at);
    if (bytes == sizeof(double) && bits == kHasDoubles) {
      entry_at(at, sizeof(double)).tag = 0;
    } else if (bytes > sizeof(double) || bits != 0) {
      forget_stretches(at, bytes);
    }
  }
}

void copy_cell(Address to, Address from, std::size_t size) {
  if ((filter_at(from) & bit_for(size)) != 0 && entry_at(from, size).tag != 0) {
    const Entry copied = entry_at(from, size);
    Entry& entry = entry_at(to, size);
    entry = {copied.tag, kept_in(entry, share(copied.residual))};
    note_entry(to, size);
  } else if ((filter_at(to) & bit_for(size)) != 0) {
    entry_at(to, size).tag = 0;
  }
}

void copy_range(Address to, Address from, std::size_t bytes) {
  if (to == from) return;
  if (bytes == sizeof(double) && ((filter_at(to) | filter_at(from)) & kHasFloats) == 0)
    return copy_cell(to, from, bytes);
  if (next_in_use(from, from + bytes) == from + bytes) return forget_range(to, bytes);
  if (bytes <= kBlock || to - from < bytes || from - to < bytes) {
    for (const std::size_t size : {sizeof(double), sizeof(float)}) {
      for (std::size_t i = 0, count = bytes / size; i < count; ++i) {
        const std::size_t at = (to < from ? i : count - 1 - i) * size;
        copy_cell(to + at, from + at, size);
      }
    }
    return;
  }
  forget_range(to, bytes);
  for_each_stretch(from, bytes, [&](Address start, std::size_t count, std::size_t size) {
    for (Address at = start; at < start + count * size; at += size)
      copy_cell(to + (at - from), at, size);
  });
}

/// For the span of ranges that lie `stride` bytes apart, which may be negative.
[[gnu::always_inline]] inline bool may_have_strided(Address first, std::size_t bytes,
                                                    std::size_t count, std::size_t stride) {
  const Address last = first + (count - 1) * stride;
  const Address start = std::min(first, last);
  const Address from = offset_of(start) / kBlock;
  const Address to = (offset_of(start) + (std::max(first, last) - start) + bytes) / kBlock;
  if (to - from > count * kFilterPadding || to > redscope_compile_layout.block_mask) return true;
  std::uint64_t bits = 0;
  for (Address block = from; block <= to; block += kFilterPadding) bits |= eight_blocks(block);
  return bits != 0;
}

/// Clears the filter of a block that has lost all its entries. No thread may be making one.
void tidy(Address address) {
  for (const std::size_t size : {sizeof(double), sizeof(float)}) {
    if ((filter_at(address) & bit_for(size)) == 0) continue;
    const std::span entries(&entry_at(address / kBlock * kBlock, size), kBlock / size);
    if (std::ranges::all_of(entries, [](const Entry& entry) { return entry.tag == 0; }))
      filter_at(address) &= static_cast<std::uint8_t>(~bit_for(size));
  }
}

/// Else a few totals would slow every later use of their memory. Now and then is enough.
bool is_time_to_tidy() {
  constexpr unsigned kCalls = 61;  // a prime, so as not to fall in step with a loop
  static unsigned left = kCalls;
  if (!has_one_thread() || --left > 0) return false;
  left = kCalls;
  return redscope_compile_layout.mask != 0;
}

[[gnu::noinline]] void tidy_ends(Address first, std::size_t bytes, std::size_t count,
                                 std::size_t stride) {
  for (; count > 0; --count, first += stride) {
    tidy(first);
    tidy(first + bytes - 1);
  }
}

[[gnu::noinline]] void tally_any(Address total, double before, double term, double residual,
                                 double plain, std::size_t how, std::size_t mark) {
  const std::size_t bytes = (how & kOfFloats) != 0 ? sizeof(float) : sizeof(double);
  Entry& entry = entry_at(total, bytes);
  const double old = is_for(entry, before) ? entry.residual : kNoResidual;
  TwoWords sum{before, old};
  if ((how & kSubtracts) != 0 || !add_usual(sum, term, residual, plain, how))
    sum.low = redscope_compile_add(before, old, term, residual, plain, how)[1];
  entry = {tag_for(plain, mark), kept_in(entry, sum.low)};
  note_entry(total, bytes);
}

/// Takes at most a quarter of a limit on the address space. In a smaller region, far addresses
/// share an entry, and the tags keep them apart.
[[gnu::constructor]] void reserve_region() {
  rlimit space{RLIM_INFINITY, RLIM_INFINITY};
  rlimit data = space;
  getrlimit(RLIMIT_AS, &space);
  getrlimit(RLIMIT_DATA, &data);
  for (int bits = kAddressBits; bits >= kLeastAddressBits; --bits) {
    const std::size_t span = std::size_t{1} << bits;
    const std::size_t doubles = span / sizeof(double) * sizeof(Entry);
    const std::size_t floats = span / sizeof(float) * sizeof(Entry);
    const std::size_t bytes = doubles + floats + span / kBlock + kFilterPadding;
    if (bytes > std::min(space.rlim_cur, data.rlim_cur) / 4) continue;
    void* const region = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                              MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (region == MAP_FAILED) continue;
    madvise(region, bytes, MADV_DONTDUMP);
    madvise(region, bytes, MADV_NOHUGEPAGE);
    const Address start = address_of(region);
    redscope_compile_layout = {start + doubles + floats, start, start + doubles, span - 4,
                               span / kBlock - 1,        0};
    if (bits == kAddressBits) return;
    break;
  }
  note_doubt({"", "a limit on address space leaves little room for residuals", false});
}

}  // namespace

Entry& entry_at(Address total, std::size_t bytes) {
  const Layout& layout = redscope_compile_layout;
  return bytes == sizeof(double)
             ? reinterpret_cast<Entry*>(layout.doubles)[offset_of(total) / sizeof(double)]
             : reinterpret_cast<Entry*>(layout.floats)[offset_of(total) / sizeof(float)];
}

std::uint64_t tag_for(double value, std::uint64_t mark) { return ~bits_of(value) ^ mark; }

bool is_for(const Entry& entry, double value) {
  return ((entry.tag ^ tag_for(value)) & ~kMarks) == 0;
}

void note_entry(Address total, std::size_t bytes) {
  if ((filter_at(total) & bit_for(bytes)) != 0) return;
  std::atomic_ref(filter_at(total)).fetch_or(bit_for(bytes), std::memory_order_relaxed);
}

double load(const void* total, std::size_t bytes) {
  std::uint64_t wide = 0;
  std::uint32_t narrow = 0;
  bytes == sizeof wide ? std::memcpy(&wide, total, sizeof wide)
                       : std::memcpy(&narrow, total, sizeof narrow);
  return widened(wide | narrow, bytes);
}

bool may_have(const void* first, std::size_t bytes) {
  const Address end = address_of(first) + bytes;
  return next_in_use(address_of(first), end) != end;
}

void forget(const void* first, std::size_t bytes) { forget_range(address_of(first), bytes); }

void for_each_residual(const void* first, std::size_t bytes, void* context,
                       void (*visit)(void* context, const Residual&)) {
  const Address start = address_of(first);
  const auto visit_cell = [&](Address cell, std::size_t size) {
    const Entry entry = entry_at(cell, size);
    if (entry.tag == 0) return;
    const Address aligned = cell / size * size;
    for (Address at = std::max(aligned, start); at < aligned + size; ++at) {
      if (at + size > start + bytes) return;
      const double value = load(reinterpret_cast<const void*>(at), size);
      if (!is_for(entry, value)) continue;
      double amount = entry.residual;
      if (is_wide(amount)) {  // its slot stays behind, so it travels with all 53 bits
        ExactSum exact;
        add_residual(exact, amount);
        amount = exact.rounded();
      }
      const auto marks = static_cast<std::uint32_t>((entry.tag ^ tag_for(value)) >> 32);
      return visit(context, {at - start, static_cast<std::uint32_t>(size), marks, amount});
    }
  };
  // The totals need not be in step with the range, so this takes every cell that it touches.
  for_each_stretch(start / 8 * 8, (start % 8 + bytes + 7) / 8 * 8,
                   [&](Address from, std::size_t count, std::size_t size) {
                     for (std::size_t i = 0; i < count; ++i) visit_cell(from + i * size, size);
                   });
}

void keep(const void* first, const Residual& residual) {
  const Address total = address_of(first) + residual.offset;
  redscope_compile_keep(total, load(reinterpret_cast<const void*>(total), residual.bytes),
                        residual.amount, residual.bytes, std::uint64_t{residual.marks} << 32);
}

}  // namespace memory

// Bare casts, which the loader does. A call would come after the constructor above.
Layout redscope_compile_layout{reinterpret_cast<Address>(&memory::stand_in.filter),
                               reinterpret_cast<Address>(&memory::stand_in.entry),
                               reinterpret_cast<Address>(&memory::stand_in.entry),
                               0,
                               0,
                               0};

double redscope_compile_find(Address total, double value, std::size_t bytes) {
  if ((memory::filter_at(total) & memory::bit_for(bytes)) == 0) return kNoResidual;
  const Entry& entry = memory::entry_at(total, bytes);
  return memory::is_for(entry, value) ? share(entry.residual) : kNoResidual;
}

double redscope_compile_find_part(Address term, double value, std::size_t bytes,
                                  std::size_t merges_buffers, const char* where) {
  const double residual = redscope_compile_find(term, value, bytes);
  if (!is_sum(residual)) return kNoResidual;
  Entry& entry = memory::entry_at(term, bytes);
  const std::uint64_t mark = entry.tag ^ memory::tag_for(value);
  if (mark == kOfThread || (mark == kRounded && merges_buffers != 0)) return residual;
  if (mark == kRounded) {
    entry.tag = 0;  // it has been read, and so is finished
  } else if (bits_of(residual) != bits_of(kLacksNothing)) {
    note_doubt({where, "it adds sums from an array as they stand", true});
  }
  return kNoResidual;
}

void redscope_compile_keep(Address total, double value, double residual, std::size_t bytes,
                           std::size_t mark) {
  if (!is_sum(residual)) return memory::forget_range(total, bytes);
  Entry& entry = memory::entry_at(total, bytes);
  entry = {memory::tag_for(value, mark), kept_in(entry, share(residual))};
  memory::note_entry(total, bytes);
}

void redscope_compile_tally(Address total, double before, double term, double residual,
                            double plain, std::size_t how, std::size_t mark) {
  // Mostly a double that has been added to before gets a term that is no sum.
  Entry& entry = memory::entry_at(total, sizeof(double));
  if ((how & (kOfFloats | kSubtracts)) == 0 && !is_sum(residual) &&
      entry.tag == memory::tag_for(before, mark) && are_usual(before, term, entry.residual)) {
    double sum = before;
    const double error = add_and_find_error(sum, term);
    const double low =
        bits_of(sum) == bits_of(plain) ? add_to_residual(entry.residual, error) : kNoResidual;
    if (is_sum(low)) {
      entry = {memory::tag_for(plain, mark), low};
      return;
    }
  }
  memory::tally_any(total, before, term, residual, plain, how, mark);
}

void redscope_compile_forget(Address first, std::size_t bytes, std::size_t count,
                             std::size_t stride) {
  if (count == 0) return;
  if (stride == 0 || stride == bytes) {
    bytes *= stride == 0 ? 1 : count;
    count = 1;
  }
  if (count == 1) {
    memory::forget_range(first, bytes);
  } else {
    if (!memory::may_have_strided(first, bytes, count, stride)) return;
    memory::forget_strided(first, bytes, count, stride);
  }
  if (memory::is_time_to_tidy()) memory::tidy_ends(first, bytes, count, stride);
}

void redscope_compile_forget_words(Address first, std::size_t words) {
  for (; words != 0; words &= words + (words & -words)) {
    const auto skipped = static_cast<std::size_t>(std::countr_zero(words));
    memory::forget_range(first + 4 * skipped,
                         4 * static_cast<std::size_t>(std::countr_one(words >> skipped)));
  }
}

void redscope_compile_copy(Address to, Address from, std::size_t bytes, std::size_t count,
                           std::size_t to_stride, std::size_t from_stride) {
  if (count == 0) return;
  if (count == 1 || (to_stride == bytes && from_stride == bytes))
    return memory::copy_range(to, from, bytes * count);
  if (!memory::may_have_strided(from, bytes, count, from_stride))
    return redscope_compile_forget(to, bytes, count, to_stride);
  for (std::size_t i = 0; i < count; ++i)
    memory::copy_range(to + i * to_stride, from + i * from_stride, bytes);
}

}  // namespace redscope::compiled

// NOLINTEND(performance-no-int-to-ptr)
