#include "analysis/errors/input_rounding.hpp"

#include "analysis/errors/multiprecision.hpp"

namespace redscope {

std::optional<InputRounding> input_rounding(const Problem& problem, std::vector<double> x,
                                            std::vector<double> y) {
  InputRounding found;
  for (std::size_t i = 0; i < x.size(); ++i) found.changed += x[i] != problem.x()[i] ? 1 : 0;
  for (std::size_t i = 0; i < y.size(); ++i) found.changed += y[i] != problem.y()[i] ? 1 : 0;
  if (found.changed == 0) return std::nullopt;
  const Reference rounded(problem);
  const Reference original({problem.reduction(), FloatType::f64, std::move(x), std::move(y)});
  if (!rounded.is_finite() || !original.is_finite()) return std::nullopt;
  const Real error = original.exact().error(rounded.exact());
  found.error = to_double(error);
  if (!original.is_zero()) found.relative = to_double(error / original.exact().size());
  found.digits = digits_left(abs(error), original.exact().size(), FloatType::f64);
  return found;
}

RoundedInput round_input(Reduction reduction, FloatType type, std::vector<double> x,
                         std::vector<double> y) {
  if (type == FloatType::f64) return {Problem(reduction, type, std::move(x), std::move(y)), {}};
  const auto rounded = [type](std::vector<double> values) {
    for (double& value : values) value = round_to(type, value);
    return values;
  };
  const Problem problem(reduction, type, rounded(x), rounded(y));
  return {problem, input_rounding(problem, std::move(x), std::move(y))};
}

}  // namespace redscope
