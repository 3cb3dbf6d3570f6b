#include "analysis/data/ill_conditioned.hpp"

#include <algorithm>

#include "analysis/data/portable_math.hpp"
#include "reducers/exact/exact_sum.hpp"
#include "support/user_error.hpp"

namespace redscope {

void fill_with_condition(std::span<double> values, double condition, FloatType type,
                         RandomStream& random) {
  // Each of the last few values cancels another significand's worth of the sum. Six spare bits
  // bring the condition number within the 5% that is checked below.
  const auto needed =
      static_cast<std::size_t>(1 + (std::ilogb(condition) + 6) / traits(type).precision);
  const std::size_t free = values.size() - std::min(needed, values.size() - 1);

  // The others have exponential sizes, and signs that keep the sum near its goal.
  double sum = 0;
  double sizes = 0;
  for (double& value : values.first(free)) {
    const double size = round_to(type, 0 - portable_log(1 - random.uniform()));
    value = sum <= sizes / condition ? size : -size;
    sum += value;
    sizes += size;
  }
  // The first correction adds to the sizes too.
  const double goal =
      sum * condition >= sizes ? (sizes + sum) / (condition + 1) : (sizes - sum) / (condition - 1);
  ExactSum total;
  total.add(values.first(free));
  for (double& value : values.subspan(free)) {
    ExactSum excess = total;
    excess += -goal;
    value = condition == 1 ? round_to(type, random.uniform()) : 0 - excess.rounded(type);
    total += value;
    sizes += std::abs(value);
  }
  if (!(std::abs(sizes / std::abs(total.rounded()) / condition - 1) <= 0.05)) {
    throw UserError("a larger --count or a wider --type to cancel that far");
  }
  random.shuffle(values);
}

}  // namespace redscope
