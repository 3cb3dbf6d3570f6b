// Adds to a total that threads share, without a lock. The value changes by the same
// compare-and-swap as in the plain build, so no term can be lost. Each thread takes the entry's
// residual, adds its own rounding error, moves what it can into the value, and puts the rest back.
// Meanwhile the tag cannot follow the value, so it counts the threads at work, and the last one
// to leave sets it.

#include <atomic>
#include <cstring>

#include "src/compiler/runtime/arithmetic.hpp"
#include "src/compiler/runtime/memory.hpp"
#include "src/compiler/runtime/two_words.hpp"

namespace redscope::compiled {
namespace {

// A tag in use is the complement of a NaN's bits: a count of changes, above that of the threads.
constexpr std::uint64_t kChange = 1 << 20;
constexpr std::uint64_t kChanges = std::uint64_t{1} << 50;

std::uint64_t threads_in(const Entry& entry) {
  return entry.tag < kChanges ? entry.tag % kChange : 0;
}

Entry read(Entry& entry) {
  return {std::atomic_ref(entry.tag).load(), std::atomic_ref(entry.residual).load()};
}

bool replace(Entry& entry, const Entry& before, const Entry& after) {
  __extension__ using Both = unsigned __int128;
  return __sync_bool_compare_and_swap(reinterpret_cast<Both*>(&entry), std::bit_cast<Both>(before),
                                      std::bit_cast<Both>(after));
}

/// Takes the residual out of the entry. A wide one's slot is kept on the way to the register.
bool take_residual(Entry& entry, const Entry& found, std::uint64_t tag) {
  if (!is_odd(found.residual)) return replace(entry, found, {tag, kNoResidual});
  pin_slot(found.residual);
  const bool is_taken = replace(entry, found, {tag, kNoResidual});
  unpin_slot(found.residual, is_taken);
  return is_taken;
}

template <class Float>
class SharedTotal {
 public:
  SharedTotal(void* total, std::size_t how)
      : value_(*static_cast<Float*>(total)),
        entry_(memory::entry_at(memory::address_of(total), sizeof(Float))),
        how_(how & (kOfFloats | kIsExact)) {
    memory::note_entry(memory::address_of(total), sizeof(Float));
  }

  void add(double term, double term_residual) {
    enter();
    Float before = value_.load();
    for (;;) {
      const auto plain = static_cast<Float>(before + term);  // with the flags that it raises
      TwoWords sum{before, held_};
      const bool is_usual = add_usual(sum, term, term_residual, 0, how_ | kRounds);
      const Float after = is_usual ? static_cast<Float>(sum.high) : plain;
      if (!value_.compare_exchange_weak(before, after)) continue;
      held_ = is_usual ? sum.low
                       : redscope_compile_add(before, held_, term, term_residual, after,
                                              how_ | kGoesOn)[1];
      // If no other thread has come meanwhile, all is done.
      if (is_usual && threads_in(entered_) == 1 &&
          replace(entry_, entered_, {memory::tag_for(after), held_}))
        return;
      break;
    }
    while (!leave()) continue;
  }

 private:
  void enter() {
    for (;;) {
      const Entry found = read(entry_);
      const bool is_first = threads_in(found) == 0;
      const bool is_valid = !is_first || memory::is_for(found, value_.load());
      const std::uint64_t tag = is_first ? 1 : (found.tag + kChange + 1) % kChanges;
      entered_ = {tag, kNoResidual};
      if (!take_residual(entry_, found, tag)) continue;
      // Between the two reads, other threads may have added a term and taken it off again.
      held_ = is_valid || memory::is_for(found, value_.load()) ? found.residual : kNoResidual;
      return;
    }
  }

  bool leave() {
    held_ = kept_in(entry_, held_);
    const Entry found = read(entry_);
    if (threads_in(found) == 0) return true;  // the program has overwritten the total
    const std::uint64_t changed = (found.tag + kChange) % kChanges;
    if (threads_in(found) > 1 && !is_sum(found.residual))
      return replace(entry_, found, {changed - 1, held_});
    if (is_sum(found.residual)) {
      if (take_residual(entry_, found, changed)) {
        held_ = redscope_compile_add(0, held_, 0, found.residual, 0, how_ | kGoesOn)[1];
        free_slot(found.residual);
      }
      return false;
    }
    Float value = value_.load();
    const Total total = rounded(value, held_, how_);
    const auto shown = static_cast<Float>(total[0]);
    if (bits_of(shown) != bits_of(value) && !value_.compare_exchange_strong(value, shown)) {
      free_slot(total[1]);
      return false;
    }
    free_slot(held_);
    held_ = kept_in(entry_, total[1]);
    return replace(entry_, found, {memory::tag_for(shown), held_});
  }

  std::atomic_ref<Float> value_;
  Entry& entry_;
  std::size_t how_;
  Entry entered_{};
  double held_ = kNoResidual;
};

}  // namespace

void redscope_compile_add_atomically(void* total, double term, double residual, std::size_t how) {
  if ((how & kSubtracts) != 0) {
    term = -term;
    residual = -residual;
  }
  if ((how & kOfFloats) != 0) {
    SharedTotal<float>(total, how).add(term, residual);
  } else {
    SharedTotal<double>(total, how).add(term, residual);
  }
}

}  // namespace redscope::compiled
