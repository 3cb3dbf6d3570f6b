#include "analysis/errors/estimates.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/errors/node_sizes.hpp"
#include "analysis/errors/residues.hpp"
#include "analysis/errors/statistics.hpp"
#include "analysis/exhaustive/distribution.hpp"
#include "reducers/exact/exact_sum.hpp"

namespace redscope {
namespace {

/// σ²/u²: the variance of one relative rounding error, for significands spread log-uniformly.
/// It is 1/(8 ln 2).
constexpr double kRoundingVariance = 0.18;

double square(double x) { return x * x; }

/// Adding a value to a sum whose last place is `grid` makes an error that the value's own low bits
/// decide. These are that error's moments over the operands.
struct Residues {
  double grid = 0;
  double mean = 0;
  double mean_square = 0;
  double from_ties = 0;  ///< the part of mean_square that depends on the sum's last bit

  Residues(const ResidueTotals& totals, std::size_t operands, double last_place)
      : grid(last_place) {
    const auto count = static_cast<double>(operands);
    // A tie rounds up or down with the sum's last bit, which is known (even) only just after a tie.
    const double tie_share = totals.ties / count;
    mean = (totals.others + tie_share * totals.of_ties) / count;
    mean_square = totals.squares / count;
    from_ties = tie_share * (1 - tie_share) * square(grid / 2);
  }

  /// In sorted data, the operands that FORA adds to its large sums are not typical of the rest.
  void take_spread_from(const BinadeNodes& nodes) {
    mean_square = 0;
    for (const auto& [operand, weight] : nodes.ends) {
      mean_square += weight / nodes.expected * square(residue(operand, grid));
    }
  }
};

struct ErrorModel {
  double bias = 0;
  double variance = 0;

  /// ROLA adds each operand once. All that is random is the binade of the running sum at that time.
  void add_chain(double nodes, double operands, const Residues& residues) {
    const double share = nodes / operands;
    bias += nodes * residues.mean;
    const double scatter = std::max(0.0, residues.mean_square - square(residues.mean));
    variance += nodes * ((1 - share) * scatter + share * residues.from_ties);
  }

  /// In a uniform shape, a node's smaller child has j leaves with chance C(j - 1)/(2·4^(j - 1)).
  /// Its residue is that of j operands, until it is uniform over the grid, with variance grid²/12.
  void add_branches(double nodes, const Residues& residues) {
    const double smeared = square(residues.grid) / 12;
    const double scatter = std::max(0.0, residues.mean_square - square(residues.mean));
    double unassigned = nodes;
    // A chosen limit. The children past it count as having four times as many leaves, 16,384.
    for (int j = 1; j <= 4096 && (j == 1 || j * scatter < smeared); ++j) {
      const double weight = nodes * scaled_catalan(j - 1) / 2;
      const double mean = -residue(j * residues.mean, residues.grid);
      bias += weight * mean;
      variance += weight * (j * scatter + square(mean));
      unassigned -= weight;
    }
    variance += unassigned * std::min(smeared, 16384 * residues.mean_square);
  }
};

/// Where n·u is not small, the errors steer ROLA's running sum itself, and can stall it. For data
/// with a clear drift, this follows the sum through the binades and returns its error at the end.
template <class LastPlace>
std::optional<double> drift_of_chain(const Problem& problem, double scale, LastPlace last_place) {
  auto steps = static_cast<double>(problem.count());
  // Chosen thresholds: n·u of at least 1/4, and a total four standard deviations from zero.
  if (steps * unit_roundoff(problem.type()) < 0.25) return std::nullopt;
  double total = 0;
  double squares = 0;
  for (const double operand : problem.operands()) {
    total += operand * scale;
    squares += square(operand * scale);
  }
  if (square(total) <= 16 * squares) return std::nullopt;
  const double sign = std::copysign(1.0, total);
  const double mean = total / steps;
  double size = 0;
  for (int binade = std::ilogb(mean); steps > 0; ++binade) {
    const double grid = last_place(binade);
    const ResidueTotals totals = total_residues(problem.operands(), scale, {&grid, 1})[0];
    const double rate = sign * (mean + Residues(totals, problem.count(), grid).mean);
    if (rate <= 0) break;
    const double taken = std::min(steps, (std::ldexp(2.0, binade) - size) / rate);
    size += taken * rate;
    steps -= taken;
  }
  return sign * size - total;
}

double predict_sum(Family family, const Problem& problem, double operands_error) {
  const auto operands = problem.operands();
  double largest = smallest_normal(FloatType::f64);
  for (const double operand : operands) largest = std::max(largest, std::abs(operand));
  const double scale = std::ldexp(1.0, -std::ilogb(largest));  // so that squares stay in range

  const NodesByBinade nodes = expected_nodes(family, operands, scale);
  const auto last_place = [&](int binade) {
    const double grid = std::ldexp(2 * unit_roundoff(problem.type()), binade);
    return std::max(grid, ulp(0, problem.type()) * scale);
  };
  double heaviest = 0;
  for (const auto& [binade, here] : nodes) {
    heaviest = std::max(heaviest, here.expected * last_place(binade));
  }

  std::vector<const BinadeNodes*> binades;
  std::vector<double> grids;
  for (const auto& [binade, here] : nodes) {
    if (here.expected * last_place(binade) <= heaviest / 4096)
      continue;  // a chosen cut-off: negligible
    binades.push_back(&here);
    grids.push_back(last_place(binade));
  }
  const std::vector<ResidueTotals> totals = total_residues(operands, scale, grids);

  ErrorModel model;
  for (std::size_t i = 0; i < grids.size(); ++i) {
    const BinadeNodes& here = *binades[i];
    Residues residues(totals[i], operands.size(), grids[i]);
    if (!has_any_order(family)) residues.take_spread_from(here);
    if (has_any_shape(family)) {
      model.add_branches(here.expected, residues);
    } else {
      model.add_chain(here.expected, static_cast<double>(operands.size()), residues);
    }
  }
  if (has_any_shape(family)) {
    model.variance += square(model.bias / 2);  // the number of large sums varies about that much
  } else {
    model.bias = drift_of_chain(problem, scale, last_place).value_or(model.bias);
  }
  return std::sqrt(square(model.bias + operands_error * scale) + model.variance) / scale;
}

/// If a few operands dwarf the rest, there are too few roundings for a statistical model. The exact
/// distribution over those few is used instead.
std::optional<double> predict_from_few(Family family, const Problem& problem,
                                       const Reference& reference) {
  // Chosen limits: 10 operands are counted at once, and 1/64 or 1/8 of an ulp is taken as
  // negligible.
  constexpr std::size_t kFew = 10;
  const auto size = [](double x) { return std::abs(x); };
  const double last_place = ulp(std::ranges::max(problem.operands(), {}, size), problem.type());
  std::vector<double> few;
  double rest = 0;
  for (const double operand : problem.operands()) {
    if (size(operand) < last_place / 64 && problem.count() > kFew) {
      rest += size(operand);
    } else if (few.push_back(operand); few.size() > kFew) {
      return std::nullopt;
    }
  }
  if (few.empty() || rest > ulp(reference.rounded(), problem.type()) / 8) return std::nullopt;
  const auto outcomes = exact_distribution(family, few, problem.arithmetic());
  const auto rms = outcomes ? error_statistics(*outcomes, reference).rms : std::nullopt;
  return rms ? std::optional(rms->absolute) : std::nullopt;
}

/// Every multiplication adds the same relative variance, unless one side is a power of two.
double predict_product(const Problem& problem, const Reference& reference) {
  const auto inexact = std::ranges::count_if(problem.x(), [](double factor) {
    int exponent = 0;
    return std::abs(std::frexp(factor, &exponent)) != 0.5;
  });
  const double roundings = std::max(0.0, static_cast<double>(inexact) - 1);
  return std::abs(reference.rounded()) * unit_roundoff(problem.type()) *
         std::sqrt(kRoundingVariance * roundings);
}

/// The error that a dot product has before any addition.
double error_of_products(const Problem& problem) {
  if (problem.y().empty()) return 0;
  ExactSum exact_minus_rounded;
  exact_minus_rounded.add_products(problem.x(), problem.y());
  for (const double product : problem.operands()) exact_minus_rounded += -product;
  return -exact_minus_rounded.rounded();
}

}  // namespace

std::optional<double> predict_rms(Family family, const Problem& problem,
                                  const Reference& reference) {
  if (problem.rounding() != Rounding::nearest) return std::nullopt;
  const auto is_finite = [](double x) { return std::isfinite(x); };
  if (!is_finite(reference.rounded()) || !std::ranges::all_of(problem.operands(), is_finite)) {
    return std::nullopt;
  }
  if (problem.reduction() != Reduction::prod) {
    if (const auto counted = predict_from_few(family, problem, reference)) return counted;
  }
  const double modelled = problem.reduction() == Reduction::prod
                              ? predict_product(problem, reference)
                              : predict_sum(family, problem, error_of_products(problem));
  // No tree can do better than the correctly rounded result.
  return std::max(modelled, std::abs(reference.error(reference.rounded())));
}

std::optional<double> robertazzi_rms(const Problem& problem, const Reference& reference) {
  // It takes every addition to round, which those of short values in a wide accumulator do not.
  if (problem.rounding() != Rounding::nearest || problem.input_type() != problem.type()) {
    return std::nullopt;
  }
  bool has_negative = false;
  bool has_positive = false;
  for (const double operand : problem.operands()) {
    has_negative |= operand < 0;
    has_positive |= operand > 0;
  }
  const auto n = static_cast<double>(problem.count());
  const double u = unit_roundoff(problem.type());
  // From n = 1/u on, the running sum swallows whole terms, and the errors no longer cancel.
  if (problem.reduction() == Reduction::prod || (has_negative && has_positive) || n < 2 ||
      n * u >= 1 || !std::isfinite(reference.rounded())) {
    return std::nullopt;
  }
  return std::abs(reference.rounded()) * u * std::sqrt(kRoundingVariance * n / 3);
}

}  // namespace redscope
