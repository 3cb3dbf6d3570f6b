#include "reducers/sampling/stack_machine.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "reducers/sampling/stack_machine.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace redscope::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// Pushes come in runs, each ended by a join, and only one run in 512 is longer than this.
constexpr std::ptrdiff_t kUsualRun = 8;
/// The steps that one 64-bit load is sure to hold, wherever in a byte they start.
constexpr std::ptrdiff_t kWindow = 56;
/// A window has 28 joins on average, with a standard deviation of 3.7, so nearly all have this
/// many.
constexpr std::ptrdiff_t kJoinsPerWindow = 18;

/// Copies a usual run and whatever follows it: a fixed length needs no branch.
HWY_INLINE void push_run(const double* from, double* to) {
  const hn::CappedTag<double, kUsualRun> tag;
  for (std::size_t i = 0; i < kUsualRun; i += hn::Lanes(tag)) {
    hn::StoreU(hn::LoadU(tag, from + i), tag, to + i);
  }
}

/// Has a bit set at the start of every kUsualRun + 1 pushes in a row.
HWY_INLINE std::uint64_t long_runs(std::uint64_t steps) {
  std::uint64_t pushes = ~steps;
  for (const int shift : {1, 2, 4, 1}) pushes &= pushes >> shift;
  return pushes;
}

struct StackCursor {
  const unsigned char* sequence;
  const double* next;  ///< operand
  double* top;         ///< one past
  std::size_t step = 0;

  [[nodiscard]] HWY_INLINE std::uint64_t window() const {
    std::uint64_t steps = 0;
    std::memcpy(&steps, sequence + step / 8, sizeof steps);
    return steps >> (step % 8);
  }

  /// Takes kJoinsPerWindow runs without a branch. False, with nothing done, if they are not usual.
  template <class Join>
  HWY_INLINE bool take_window(Join join) {
    const std::uint64_t steps = window() & ((std::uint64_t{1} << kWindow) - 1);
    std::uint64_t joins = steps;
    if (hwy::PopCount(steps) < kJoinsPerWindow ||
        long_runs(steps) << (64 - kWindow + kUsualRun) != 0) {
      return false;
    }
    for (std::ptrdiff_t line = 0; line < 3; ++line) hwy::Prefetch(next + 256 + 8 * line);
    // Both pointers stand at the last join's step, as if every step before it were a push. That
    // leaves constant offsets for the joins that are done.
    const double* from = next - 1;
    double* to = top - 1;
#pragma GCC unroll 32
    for (std::ptrdiff_t done = 0; done < kJoinsPerWindow; ++done, joins &= joins - 1) {
      push_run(from + 1 - done, to + 1 - 2 * done);
      const std::size_t at = hwy::Num0BitsBelowLS1Bit_Nonzero64(joins);
      from = next + at;
      to = top + at;
      to[-2 * done - 2] = join(to[-2 * done - 2], to[-2 * done - 1]);
    }
    step += static_cast<std::size_t>(to + 1 - top);
    next = from + 1 - kJoinsPerWindow;
    top = to + 1 - 2 * kJoinsPerWindow;
    return true;
  }

  /// Takes one run and its join, or the first kUsualRun pushes of a long run.
  template <class Join>
  HWY_INLINE void take_run(Join join) {
    const std::size_t pushes = hwy::Num0BitsBelowLS1Bit_Nonzero64(window() | 1U << kUsualRun);
    push_run(next, top);
    next += pushes;
    top += pushes;
    step += pushes;
    if (HWY_UNLIKELY(pushes == kUsualRun)) return;
    --top;
    top[-1] = join(top[-1], top[0]);
    ++step;
  }
};

template <class Join>
HWY_NOINLINE void run_steps(const StepSequence& sequence, std::span<const double> operands,
                            double* stack, Join join) {
  constexpr std::ptrdiff_t kReach = 64 + kUsualRun;  // how far a window can read
  StackCursor cursor{reinterpret_cast<const unsigned char*>(sequence.words().data()),
                     operands.data(), stack};
  const double* end = operands.data() + operands.size();
  const std::size_t steps = 2 * operands.size() - 1;
  std::array<double, 2 * kReach> padded_tail;
  for (bool is_padded = false; cursor.step < steps;) {
    if (HWY_UNLIKELY(end - cursor.next < kReach) && !is_padded) {
      std::fill(std::copy(cursor.next, end, padded_tail.begin()), padded_tail.end(), 0.0);
      cursor.next = padded_tail.data();
      end = padded_tail.data() + padded_tail.size();
      is_padded = true;
    }
    if (cursor.take_window(join)) continue;
    for (int run = 0; run < 8 && cursor.step < steps; ++run) cursor.take_run(join);
  }
}

void run_on_stack(const StepSequence& sequence, std::span<const double> operands, double* stack,
                  Arithmetic arithmetic) {
  with_fixed(arithmetic, [&](auto join) { run_steps(sequence, operands, stack, join); });
}

}  // namespace redscope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace redscope {

HWY_EXPORT(run_on_stack);

double StackMachine::run(const StepSequence& sequence, std::span<const double> operands,
                         Arithmetic arithmetic) {
  constexpr std::size_t kMargin = 64;  // for pointers that run ahead or behind, and surplus pushes
  stack_.resize(std::max(stack_.size(), sequence.most_waiting() + 3 * kMargin));
  HWY_DYNAMIC_DISPATCH(run_on_stack)(sequence, operands, &stack_[kMargin], arithmetic);
  return stack_[kMargin];
}

}  // namespace redscope
#endif
