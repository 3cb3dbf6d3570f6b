#include "experiments/study/intervals.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "analysis/data/portable_math.hpp"

namespace redscope::study {
namespace {

MeanInterval no_interval(double value) { return {value, value, value, 1}; }

/// As `mean_of`, for millions of trees with few distinct errors.
template <class Measure>
MeanInterval mean_over_trees(std::span<const CountedError> errors, Measure measure) {
  double trees = 0;
  double total = 0;
  for (const auto& [error, count] : errors) {
    trees += count;
    total += count * measure(error);
  }
  const double mean = total / trees;
  if (!(trees >= 2 && trees < 0x1p63)) return no_interval(mean);
  double squares = 0;
  for (const auto& [error, count] : errors)
    squares += count * (measure(error) - mean) * (measure(error) - mean);
  const double half_width = student_factor(trees - 1) * std::sqrt(squares / (trees - 1) / trees);
  return {mean, mean - half_width, mean + half_width, static_cast<std::uint64_t>(trees)};
}

MeanInterval first_seeds(const MeasuredSum& sum, const FamilyResults& results,
                         Statistic statistic) {
  const auto& reference = sum.sample.reference;
  const bool is_against_exact = statistic == &SeedErrors::rms || statistic == &SeedErrors::bias;
  const double rounding = is_against_exact && reference.last_place
                              ? reference.last_place->ulp * reference.last_place->rounding_ulps
                              : 0;
  std::vector<CountedError> errors;
  double largest = 0;
  for (const auto& [value, count] : results.outcomes) {
    errors.push_back({(value - reference.rounded + rounding) / sum.magnitude(),
                      static_cast<double>(BigCount{count}.rounded())});
    largest = std::max(largest, std::abs(errors.back().error));
  }
  if (statistic == &SeedErrors::largest) return no_interval(largest);
  if (statistic == &SeedErrors::rms) return rms_over_trees(errors);
  return mean_over_trees(errors,
                         [&](double error) { return is_against_exact ? error : std::abs(error); });
}

}  // namespace

/// The interval is that of the mean square, carried over to the logarithm to first order.
MeanInterval rms_over_trees(std::span<const CountedError> errors) {
  const MeanInterval squares = mean_over_trees(errors, [](double error) { return error * error; });
  const double rms = std::sqrt(squares.mean);
  const double factor =
      rms > 0 && std::isfinite(squares.high)
          ? portable_exp2((squares.high / squares.mean - 1) / 2 * std::numbers::log2e)
          : 1;
  return {rms, rms / factor, rms * factor, squares.repeats};
}

std::vector<double> by_seed(const MeasuredSum& sum, Family family, Statistic statistic) {
  std::vector<double> values;
  for (const std::vector<SeedErrors>& seed : sum.by_seed) {
    const auto found = std::ranges::find(seed, name(family), &SeedErrors::family);
    values.push_back(found == seed.end() ? NAN : *found.*statistic);
  }
  return values;
}

MeanInterval figure_of(const MeasuredSum& sum, Family family, Statistic statistic) {
  if (const std::vector<double> values = by_seed(sum, family, statistic); !values.empty()) {
    const bool is_geometric = statistic == &SeedErrors::rms && std::ranges::min(values) > 0;
    return is_geometric ? mean_of_ratios(values) : mean_of(values);
  }
  const FamilyResults* const results = find_family(sum.sample.families, name(family));
  return results == nullptr ? no_interval(NAN) : first_seeds(sum, *results, statistic);
}

std::vector<SeedErrors> seed_errors(const MeasuredSum& sum) {
  std::vector<SeedErrors> all;
  for (const FamilyResults& results : sum.sample.families) {
    SeedErrors& errors = all.emplace_back(SeedErrors{results.name});
    for (const Statistic statistic :
         {&SeedErrors::mean, &SeedErrors::largest, &SeedErrors::rms, &SeedErrors::bias})
      errors.*statistic = first_seeds(sum, results, statistic).mean;
  }
  return all;
}

MeanInterval ratio_of(const MeanInterval& above, const MeanInterval& below) {
  const double ratio = above.mean / below.mean;
  const double factor =
      std::exp(std::hypot(std::log(above.high / above.mean), std::log(below.high / below.mean)));
  if (above.repeats < 2 || below.repeats < 2 || !std::isfinite(factor)) return no_interval(ratio);
  return {ratio, ratio / factor, ratio * factor, std::min(above.repeats, below.repeats)};
}

MeanInterval rms_ratio(const MeasuredSum& above, Family upper, const MeasuredSum& below,
                       Family lower) {
  std::vector<double> ratios = by_seed(above, upper, &SeedErrors::rms);
  const std::vector<double> divisors = by_seed(below, lower, &SeedErrors::rms);
  if (ratios.empty() || ratios.size() != divisors.size()) {
    return ratio_of(figure_of(above, upper, &SeedErrors::rms),
                    figure_of(below, lower, &SeedErrors::rms));
  }
  std::ranges::transform(ratios, divisors, ratios.begin(), std::divides{});
  return mean_of_ratios(ratios);
}

MeanInterval exponent_of(std::span<const double> x, std::span<const double> y) {
  const auto centred_logarithms = [](std::span<const double> values) {
    std::vector<double> logarithms;
    const double middle = mean_of_ratios(values).mean;
    for (const double value : values) logarithms.push_back(std::log(value / middle));
    return logarithms;
  };
  const std::vector<double> u = centred_logarithms(x);
  const std::vector<double> v = centred_logarithms(y);
  const double spread = std::inner_product(u.begin(), u.end(), u.begin(), 0.0);
  const double slope = std::inner_product(u.begin(), u.end(), v.begin(), 0.0) / spread;
  if (u.size() < 3 || !std::isfinite(slope)) return no_interval(slope);
  double squares = 0;
  for (std::size_t i = 0; i < u.size(); ++i)
    squares += (v[i] - slope * u[i]) * (v[i] - slope * u[i]);
  const auto freedom = static_cast<double>(u.size() - 2);
  const double half_width = student_factor(freedom) * std::sqrt(squares / freedom / spread);
  return {slope, slope - half_width, slope + half_width, u.size()};
}

MeanInterval growth_of(const std::vector<MeasuredSum>& sizes, Family family) {
  std::size_t seeds = SIZE_MAX;
  std::vector<double> counts;
  std::vector<double> errors;
  for (const MeasuredSum& sum : sizes) {
    seeds = std::min(seeds, sum.by_seed.size());
    counts.push_back(static_cast<double>(sum.count()));
    errors.push_back(figure_of(sum, family, &SeedErrors::rms).mean);
  }
  if (seeds < 2) return exponent_of(counts, errors);
  std::vector<double> exponents;
  for (std::size_t seed = 0; seed < seeds; ++seed) {
    for (std::size_t i = 0; i < sizes.size(); ++i)
      errors[i] = by_seed(sizes[i], family, &SeedErrors::rms)[seed];
    exponents.push_back(exponent_of(counts, errors).mean);
  }
  return mean_of(exponents);
}

std::vector<ErrorsByHeight::Height> common_heights(const ErrorsByHeight& errors) {
  std::vector<ErrorsByHeight::Height> rows = errors.heights;
  std::erase_if(rows, [](const auto& row) { return row.trees < kFewestTreesOfHeight; });
  return rows;
}

MeanInterval rms_of(const ErrorsByHeight::Height& row) {
  if (!row.rms_interval) return no_interval(row.rms);
  return {row.rms, (*row.rms_interval)[0], (*row.rms_interval)[1], row.trees};
}

}  // namespace redscope::study
