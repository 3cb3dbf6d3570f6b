#include "experiments/study/findings.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "experiments/study/intervals.hpp"
#include "plots/error_bars.hpp"

namespace redscope::study {
namespace {

/// Ends a sentence with what the interval shows about the figure's side of `value`.
std::string shown(const MeanInterval& figure, double value, const char* below, const char* above,
                  const char* neither) {
  if (figure.repeats < 2) return ".";
  return fmt::format(", so {}.", figure.is_below(value)   ? below
                                 : figure.is_above(value) ? above
                                                          : neither);
}

std::string here(const MeasuredSum& sum) {
  if (sum.by_seed.empty()) return "On this array,";
  return fmt::format("Over {} seeds, {},", sum.by_seed.size(),
                     sum.has_their_generator ? "all on this array" : "each with its own array");
}

/// With one seed, a comparison of two distributions is one of two arrays.
const char* scope_of(const MeasuredSum& sum) {
  return sum.by_seed.empty() ? "On these arrays, " : "";
}

std::string power_text(const MeanInterval& exponent) {
  std::string power = fmt::format("n^{:.2f}", exponent.mean);
  if (exponent.repeats < 2) return power;
  return fmt::format("{} (95%: {:.2f} to {:.2f})", power, exponent.low, exponent.high);
}

std::string worst_against_canon(const MeasuredSum& sum) {
  const double worst = figure_of(sum, Family::rora, &SeedErrors::largest).mean;
  const double canon = figure_of(sum, Family::canon, &SeedErrors::largest).mean;
  if (sum.by_seed.empty()) {
    return fmt::format("The worst RORA tree drawn, at {}, {} Canon, at {}.", brief(worst),
                       worst < canon ? "beats" : "does not beat", brief(canon));
  }
  const std::vector<double> worsts = by_seed(sum, Family::rora, &SeedErrors::largest);
  const std::vector<double> canons = by_seed(sum, Family::canon, &SeedErrors::largest);
  std::size_t wins = 0;
  for (std::size_t k = 0; k < worsts.size(); ++k) wins += worsts[k] < canons[k] ? 1U : 0U;
  return fmt::format("The worst RORA tree drawn beats Canon with {} of them.", wins);
}

/// ROLA and RORA differ only in the tree's shape, and RORA and FORA only in the leaves' order.
struct ShapeAndOrder {
  const MeasuredSum* sum;
  MeanInterval shape = rms_ratio(*sum, Family::rola, *sum, Family::rora);
  MeanInterval order = rms_ratio(*sum, Family::rora, *sum, Family::fora);
};

/// Whether all of one ratio's interval is further from 1 than any of the other's.
bool outweighs(const MeanInterval& ratio, const MeanInterval& other) {
  return ratio.repeats > 1 && other.repeats > 1 &&
         std::max(ratio.low, 1 / ratio.high) > std::max(other.high, 1 / other.low);
}

}  // namespace

std::string shape_finding(const std::vector<MeasuredSum>& sums) {
  std::vector<ShapeAndOrder> arrays;
  for (const MeasuredSum& sum : sums) {
    const ShapeAndOrder array{&sum};
    if (std::isfinite(array.shape.mean) && std::isfinite(array.order.mean)) arrays.push_back(array);
  }
  if (arrays.empty()) return "";
  const auto by_shape = [](const ShapeAndOrder& one) { return outweighs(one.shape, one.order); };
  const auto by_order = [](const ShapeAndOrder& one) { return outweighs(one.order, one.shape); };
  const auto shapes = std::ranges::count_if(arrays, by_shape);
  const auto orders = std::ranges::count_if(arrays, by_order);
  const auto share = [&](std::ptrdiff_t count) {
    return count == std::ssize(arrays) ? ""
                                       : fmt::format(", on {} of {} arrays", count, arrays.size());
  };
  std::string claim =
      "Neither the shape of the tree nor the order of the values is shown to matter more.";
  if (shapes > orders) {
    claim = fmt::format("The shape of the tree matters more than the order of the values{}.",
                        share(shapes));
    std::erase_if(arrays, std::not_fn(by_shape));
  } else if (orders > shapes) {
    claim = fmt::format("The order of the values matters more than the shape of the tree{}.",
                        share(orders));
    std::erase_if(arrays, std::not_fn(by_order));
  } else if (shapes > 0) {
    claim =
        "Whether the shape of the tree or the order of the values matters more depends on the "
        "array.";
  }
  // The example is the longest array, and not that with the largest effect.
  const ShapeAndOrder example = std::ranges::max(arrays, {}, [](const ShapeAndOrder& one) {
    return std::pair(one.sum->count(), !one.sum->has_their_generator);
  });
  return fmt::format(
      "{} On {} of {} with {}, adding from left to right gives {} the RMS error of a random shape, "
      "and shuffling the values {} that of leaving them in order.",
      claim, counted(example.sum->count(), "value"), example.sum->label, example.sum->generator(),
      error_bars::text(example.shape, " times"), error_bars::text(example.order, " times"));
}

std::string rola_finding(const MeasuredSum& sum) {
  const MeanInterval bias = figure_of(sum, Family::rola, &SeedErrors::bias);
  const bool is_one_array = sum.by_seed.empty() || sum.has_their_generator;
  const char* const biased = "it is biased";
  return fmt::format(
      "{} ROLA's mean signed relative error is {}{} {}", here(sum), error_bars::text(bias),
      shown(bias, 0, biased, biased,
            is_one_array ? "no bias is shown" : "no bias common to the arrays is shown"),
      worst_against_canon(sum));
}

std::string fora_finding(const MeasuredSum& sum) {
  const MeanInterval ratio = rms_ratio(sum, Family::fora, sum, Family::rora);
  return fmt::format("{} FORA's RMS error is {} RORA's{}", here(sum),
                     error_bars::text(ratio, " times"),
                     shown(ratio, 1, "it is smaller", "it is larger", "no difference is shown"));
}

std::string distributions_finding(const std::vector<MeasuredSum>& sums) {
  std::vector<std::string> sentences;
  for (const bool theirs : {true, false}) {
    std::vector<std::pair<double, const MeasuredSum*>> ranked;
    for (const MeasuredSum& sum : sums) {
      const double rms = figure_of(sum, Family::rora, &SeedErrors::rms).mean;
      if (sum.has_their_generator == theirs && rms >= 0) ranked.emplace_back(-rms, &sum);
    }
    if (ranked.size() < 2) continue;
    std::ranges::sort(ranked);
    const MeasuredSum& worst = *ranked[0].second;
    const MeasuredSum& next = *ranked[1].second;
    const MeanInterval ratio = rms_ratio(worst, Family::rora, next, Family::rora);
    sentences.push_back(
        fmt::format("{}RORA's RMS error with {} on {} is {} the next largest, on {}{}",
                    worst.has_their_generator ? "On these arrays, " : scope_of(worst),
                    worst.generator(), worst.label, error_bars::text(ratio, " times"), next.label,
                    shown(ratio, 1, "", "it is the worst", "neither is shown to be the worst")));
  }
  return joined(sentences, " ");
}

std::string generator_finding(const std::vector<MeasuredSum>& of_one_distribution) {
  const auto longest = [&](bool theirs) {
    return &*std::ranges::max_element(of_one_distribution, {}, [&](const MeasuredSum& sum) {
      return std::pair(sum.count(), sum.has_their_generator == theirs);
    });
  };
  if (of_one_distribution.empty() || longest(true) == longest(false)) return "";
  std::vector<std::string> sentences;
  for (const Family family : {Family::rora, Family::rola}) {
    const MeanInterval ratio = rms_ratio(*longest(true), family, *longest(false), family);
    sentences.push_back(
        fmt::format("{}{}'s RMS error with their generator is {} that with full precision{}",
                    scope_of(*longest(false)), family == Family::rora ? "RORA" : "ROLA",
                    error_bars::text(ratio, " times"),
                    shown(ratio, 1, "it is smaller", "it is larger", "no difference is shown")));
  }
  return joined(sentences, " ");
}

std::string height_finding(const ErrorsByHeight& errors) {
  const std::vector<ErrorsByHeight::Height> rows = common_heights(errors);
  if (rows.size() < 2) return "Too few heights have enough trees to compare; raise --trials.";
  const double bound = rows.back().bound / rows.front().bound;
  const MeanInterval growth = ratio_of(rms_of(rows.back()), rms_of(rows.front()));
  return fmt::format(
      "From height {} to {} the bound grows {:.1f} times and the RMS error {}{} The largest error "
      "at any of these heights is {} of its bound.",
      rows.front().height, rows.back().height, bound, error_bars::text(growth, " times"),
      shown(growth, bound, "on this array the error grows more slowly",
            "on this array the error grows faster", "no difference in growth is shown"),
      percent([&] {
        double share = 0;
        for (const auto& row : rows) share = std::max(share, row.largest / row.bound);
        return share;
      }()));
}

std::string size_finding(const std::vector<MeasuredSum>& sizes) {
  if (sizes.size() < 2) return "One size shows no growth.";
  std::vector<double> counts;
  std::vector<double> bounds;
  for (const MeasuredSum& sum : sizes) {
    counts.push_back(static_cast<double>(sum.count()));
    bounds.push_back(sum.sample.bounds->wilkinson / sum.magnitude());
  }
  return fmt::format(
      "Fitted from {} to {} values, the bound grows as n^{:.2f}, ROLA's RMS error as {}, RORA's as "
      "{} and FORA's as {}.",
      counted(counts.front()), counted(counts.back()), exponent_of(counts, bounds).mean,
      power_text(growth_of(sizes, Family::rola)), power_text(growth_of(sizes, Family::rora)),
      power_text(growth_of(sizes, Family::fora)));
}

std::string cluster_finding(const cg::ClusterResult& cluster) {
  const auto run = std::ranges::find(cluster.algorithms, "smp_rsag", &cg::AlgorithmRun::name);
  if (run == cluster.algorithms.end() || run->outcome == cg::AlgorithmOutcome::failed)
    return "smp_rsag gave no result here, so its residual is not explained.";
  if (run->outcome == cg::AlgorithmOutcome::right)
    return "smp_rsag kept every sum within rounding here, so its residual is not explained.";
  return "Under smp_rsag a sum is wrong beyond any rounding, so its residual comes from a defect "
         "and not from a better order.";
}

}  // namespace redscope::study
