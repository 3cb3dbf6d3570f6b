#include "analysis/observation/traced_values.hpp"

#include <algorithm>
#include <cmath>

#include "reducers/numbers/two_sum.hpp"

namespace redscope {

void BlockSum::add(double term) {
  const auto [sum, error] = two_sum(high, term);
  high = sum;
  low += error;
}

void BlockSum::add(const BlockSum& other) {
  add(other.high);
  low += other.low;
}

double BlockSum::rounded() const { return low == 0 || !std::isfinite(low) ? high : high + low; }

void TracedValue::add(const TracedValue& other) {
  total.add(other.total);
  result.add(other.result);
  size.add(other.size);
}

std::uint64_t parts_per_value(std::uint64_t parts, std::uint64_t number) {
  // Chosen limits on the size of a result. Early calls keep more, since two runs usually start to
  // differ in an early call.
  constexpr std::uint64_t kValuesOfFirstCall = 1024;
  constexpr std::uint64_t kValuesOfLateCalls = 8;
  const std::uint64_t most = std::max(kValuesOfLateCalls, kValuesOfFirstCall / (number + 1));
  return (parts + most - 1) / most;
}

}  // namespace redscope
