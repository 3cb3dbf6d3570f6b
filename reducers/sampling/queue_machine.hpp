#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "reducers/numbers/arithmetic.hpp"
#include "reducers/sampling/step_sequence.hpp"

namespace redscope {

/// Runs a StepSequence on a queue. The joins of one level do not depend on each other, so they
/// vectorise. The leaves do not keep the operands' order, so only RORA can use it. It is tested
/// against `evaluate` on `StepSequence::on_queue`.
class QueueMachine {
 public:
  /// How many readable values must follow the operands given to `feed`.
  static constexpr std::size_t kPadding = 8;

  /// The sequence must outlive the run.
  void start(const StepSequence& sequence, Arithmetic arithmetic);

  /// Runs as far as these operands allow.
  void feed(std::span<const double> operands);

  /// Once all operands have been fed.
  [[nodiscard]] double result() const { return state_.queue[0]; }

  struct State {
    const std::uint64_t* words = nullptr;
    Arithmetic arithmetic;
    std::size_t step = 0;
    std::vector<double> queue;  ///< [0, waiting) have not been paired yet
    std::size_t waiting = 0;
    std::vector<double> joined;  ///< [next_joined, end_joined) are pairs joined ahead of their step
    std::size_t next_joined = 0;
    std::size_t end_joined = 0;
  };

 private:
  State state_;
};

}  // namespace redscope
