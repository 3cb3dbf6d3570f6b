#include "analysis/trace/noise.hpp"

namespace redscope::traced {
namespace {

using Code = Operation::Code;

/// For a routine whose slope is not known: the share by which its argument may be off.
Noise as_share(NoisyValue x) { return x.value == 0 ? x.noise : x.noise * (1 / x.value); }

NoisyValue of_two(Code code, NoisyValue x, NoisyValue y) {
  switch (code) {
    case Code::add: return {x.value + y.value, x.noise + y.noise};
    case Code::subtract: return {x.value - y.value, x.noise + y.noise * -1};
    case Code::multiply: return {x.value * y.value, x.noise * y.value + y.noise * x.value};
    case Code::divide: {
      const double ratio = x.value / y.value;
      const Noise noise = (x.noise + y.noise * -ratio) * (1 / y.value);
      // First order says nothing of a divisor that is all noise.
      return {ratio, 32 * y.noise.size() > std::abs(y.value)
                         ? noise.at_most(std::max(std::abs(ratio), 1.0))
                         : noise};
    }
    case Code::least:
    case Code::greatest: {
      const bool is_first = (x.value < y.value) == (code == Code::least);
      const Noise wider = x.noise.size() > y.noise.size() ? x.noise : y.noise;
      const bool is_close = std::abs(x.value - y.value) < 4 * wider.size();
      return {is_first ? x.value : y.value,
              is_close   ? wider.at_most(std::max(std::abs(x.value), std::abs(y.value)))
              : is_first ? x.noise
                         : y.noise};
    }
    case Code::copy_sign: {
      const double value = std::copysign(x.value, y.value);
      if (std::abs(y.value) < 4 * y.noise.size()) return {value, {value, value}};
      return {value, x.noise * (value == x.value ? 1 : -1)};
    }
    case Code::power: {
      const double value = std::pow(x.value, y.value);
      return {value, (as_share(x) * y.value + y.noise * std::log(std::abs(x.value))) * value};
    }
    default: return {x.value, x.noise + y.noise};
  }
}

NoisyValue of_one(const Operation& step, NoisyValue x) {
  switch (step.code) {
    case Code::negate: return {-x.value, x.noise * -1};
    case Code::absolute: return {std::abs(x.value), x.noise * (x.value < 0 ? -1 : 1)};
    case Code::narrow: return x;
    case Code::root:
      return {std::sqrt(x.value), x.noise * (0.5 / std::sqrt(x.value + x.noise.size()))};
    default: break;
  }
  if (step.routine == nullptr) return x;
  // The slope over a step that is wide enough to show, and to take in a jump that is near.
  const double width = 64 * std::max(x.noise.size(), std::abs(x.value) * 0x1p-52);
  const double rise = step.routine(x.value + width) - step.routine(x.value - width);
  return {step.routine(x.value), x.noise * (rise / (2 * width))};
}

}  // namespace

Noise Rounding::error(double size) {
  state_ = state_ * 6364136223846793005 + 1442695040888963407;
  const auto share = [&](int shift) {
    return 0.25 + static_cast<double>(state_ >> shift & 0xfff) * (0.75 / 0x1000);
  };
  return {size * share(50) * (state_ >> 63 != 0 ? 1 : -1), size * share(38) / 2};
}

NoisyValue Rounding::evaluate(const Statement& statement, std::span<const NoisyValue> operands,
                              bool rounds, bool narrows) {
  thread_local std::array<NoisyValue, kMostOperands + 1> stack;
  std::size_t depth = 0;
  for (const Operation& step : statement.formula) {
    if (step.code <= Code::constant) {
      stack[depth++] =
          step.code == Code::operand ? operands[step.operand] : NoisyValue{step.constant};
      continue;
    }
    if (step.code < Code::negate) --depth;
    NoisyValue& top = stack[depth - 1];
    top = step.code < Code::negate ? of_two(step.code, top, stack[depth]) : of_one(step, top);
    const bool is_exact = (step.code >= Code::least && step.code <= Code::copy_sign) ||
                          step.code == Code::negate || step.code == Code::absolute ||
                          (step.code == Code::narrow && !narrows);
    if (rounds && !is_exact)
      top.noise = top.noise + error(top.value * unit_roundoff(step.is_float));
  }
  return stack[0];
}

}  // namespace redscope::traced
