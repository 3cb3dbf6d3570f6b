#pragma once

#include <span>
#include <vector>

#include "reducers/numbers/arithmetic.hpp"
#include "reducers/sampling/step_sequence.hpp"

namespace redscope {

/// Runs a StepSequence on a stack, which keeps the operands in their order. It is tested against
/// `evaluate` on `StepSequence::on_stack`.
class StackMachine {
 public:
  double run(const StepSequence& sequence, std::span<const double> operands, Arithmetic arithmetic);

 private:
  std::vector<double> stack_;
};

}  // namespace redscope
