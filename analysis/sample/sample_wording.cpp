#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "analysis/exhaustive/distribution.hpp"
#include "analysis/sample/evaluated_family.hpp"
#include "support/number_words.hpp"

namespace redscope {
namespace {

template <class Test>
std::size_t count_inputs(const Problem& problem, Test test) {
  return static_cast<std::size_t>(std::ranges::count_if(problem.x(), test) +
                                  std::ranges::count_if(problem.y(), test));
}

bool is_not_finite(double x) { return !std::isfinite(x); }

bool has_result_out_of_range(std::span<const EvaluatedFamily> tried) {
  return std::ranges::any_of(tried, [](const EvaluatedFamily& order) {
    return std::ranges::any_of(order.outcomes, is_not_finite, &Outcome::value);
  });
}

void note_range(const Problem& problem, const Reference& reference,
                std::span<const EvaluatedFamily> tried, SampleResult& result) {
  std::vector<std::string>& notes = result.notes;
  const std::string_view type = name(problem.type());
  const std::string_view leaves_range =
      problem.reduction() == Reduction::prod ? "overflow or underflow" : "overflow";
  if (!reference.is_finite()) {
    notes.push_back(fmt::format(
        "The input has {} and {}.",
        counted(count_inputs(problem, [](double x) { return std::isnan(x); }), "NaN"),
        counted(count_inputs(problem, [](double x) { return std::isinf(x); }), "infinite value")));
  } else if (is_not_finite(reference.rounded())) {
    notes.push_back(fmt::format("The exact result is too large for {}.", type));
  } else if (has_result_out_of_range(tried)) {
    notes.push_back(
        fmt::format("Some orders overflow {}. The bound does not hold for them, and the "
                    "bias and RMS leave them out.",
                    type));
  } else if (reference.rounded() == 0 && !reference.is_zero()) {
    notes.push_back(fmt::format("The exact result is too small for {}, and rounds to 0.", type));
  } else if (result.bounds && !result.bounds->digits) {
    notes.push_back(fmt::format("An order might {} {}; the bound does not hold for one that does.",
                                leaves_range, type));
  }
  if (has_result_out_of_range(tried) && reference.is_finite() &&
      !traits(problem.type()).has_infinity) {
    notes.push_back(fmt::format("{} has no infinity, so an overflow gives NaN.", type));
  }
  if (is_directed(problem.rounding()) && result.bounds && !result.bounds->digits) {
    notes.push_back(
        fmt::format("This rounding can stop an overflow at ±{:g}, so a finite result may hide one.",
                    largest_finite(problem.type())));
  }
}

/// Says which stochastic roundings are drawn once, and not in each trial.
void note_single_draws(const Problem& problem, std::span<const EvaluatedFamily> tried,
                       SampleResult& result) {
  if (problem.rounding() != Rounding::stochastic) return;
  std::vector<std::string_view> shared;
  if (problem.reduction() == Reduction::dot) shared.emplace_back("products");
  if (!result.by_ranks.empty()) shared.emplace_back("ranks' own loops");
  if (!shared.empty()) {
    result.notes.push_back(
        fmt::format("The {} are rounded once for all trials, so any error of theirs shows as bias.",
                    fmt::join(shared, " and the ")));
  }
  if (std::ranges::any_of(tried, [](const auto& f) { return !f.family() && f.name != "exact"; })) {
    result.notes.emplace_back("A single order shows one draw of its roundings; --seed changes it.");
  }
}

/// Where a row is not what its name might promise.
void note_namesakes(const Problem& problem, std::span<const EvaluatedFamily> tried,
                    std::vector<std::string>& notes) {
  const auto has = [&](std::string_view word) {
    return std::ranges::count(tried, word, &EvaluatedFamily::name) > 0;
  };
  if (problem.reduction() == Reduction::prod && has("exact")) {
    notes.emplace_back("For a product, the reducer exact only fixes the order: left to right.");
  }
  const bool is_numpys =
      problem.rounding() == Rounding::nearest && holds_all_of(problem.type(), FloatType::f32);
  if (!is_numpys && (has("numpy") || has("numpy-whole"))) {
    notes.emplace_back(
        "The numpy rows have only NumPy's order: NumPy itself adds in f32 or f64, to nearest.");
  }
}

void note_extremes(std::vector<std::string>& notes, const Problem& problem,
                   std::span<const EvaluatedFamily> tried) {
  std::vector<std::string> causes;
  for (const EvaluatedFamily& results : tried) {
    const std::optional<Family> family = results.family();
    if (results.coverage != Coverage::extremes || !family) continue;
    const std::size_t limit = distribution_limit(*family);
    const std::string cause =
        (results.partition ? results.partition->ranks : problem.count()) > limit
            ? fmt::format("{} (counted up to {} values)", results.name, limit)
            : fmt::format("{} (too many distinct results to count)", results.name);
    if (std::ranges::count(causes, cause) == 0) causes.push_back(cause);
  }
  if (causes.empty()) return;
  notes.push_back(fmt::format("Only the least and the greatest result are known for {}.",
                              fmt::join(causes, ", ")));
}

/// What was looked at, as in "the worst of 3,001 orders tried".
std::string evidence_of(std::span<const EvaluatedFamily> tried, bool is_across_ranks) {
  std::uint64_t orders = 0;
  std::vector<std::string_view> exhausted;
  for (const EvaluatedFamily& results : tried) {
    if (results.coverage == Coverage::sampled || results.coverage == Coverage::one ||
        !results.family()) {
      orders += std::stoull(results.trials.digits);
    } else if (std::ranges::count(exhausted, results.name) == 0) {
      exhausted.push_back(results.name);
    }
  }
  const std::string_view across = is_across_ranks ? " across ranks" : "";
  if (std::ranges::count(exhausted, name(Family::rora)) > 0) {
    return fmt::format("the worst of all orders{}", across);
  }
  if (!exhausted.empty()) {
    return fmt::format("the worst of all {} orders{}", fmt::join(exhausted, " and "), across);
  }
  return orders == 1 ? "this one order"
                     : fmt::format("the worst of {} tried", counted(orders, "order"));
}

double largest_error_of(std::span<const EvaluatedFamily> tried) {
  double largest = 0;
  for (const EvaluatedFamily& order : tried) {
    if (order.error) largest = std::max(largest, order.error->largest.absolute);
  }
  return largest;
}

std::string trust_in_orders(const Reference& reference, std::span<const EvaluatedFamily> tried,
                            const SampleResult& result) {
  if (!reference.is_finite()) return "Trust no digits: the input is not finite, so no result is.";
  const std::string evidence = evidence_of(tried, !result.by_ranks.empty());
  const double largest_error = largest_error_of(tried);
  if (has_result_out_of_range(tried)) {
    return fmt::format("Trust no digits: {} overflows {}.", evidence, name(reference.type()));
  }
  if (result.digits == 0) {
    return fmt::format("Trust no digits: {} is off by {:.3g}, and the exact result is {:.3g}.",
                       evidence, largest_error, reference.rounded());
  }
  std::string verdict =
      fmt::format("Trust {}, as in {}", counted(result.digits, "significant digit"), evidence);
  if (largest_error == 0) verdict = fmt::format("Trust all digits: {} is exact", evidence);
  if (result.method == SampleMethod::exhaustive && evidence == "the worst of all orders")
    return verdict + ".";
  const int guaranteed = result.bounds ? result.bounds->digits.value_or(0) : 0;
  return fmt::format("{}; the bound guarantees {} for every order.", verdict,
                     guaranteed > 0 ? std::to_string(guaranteed) : "none");
}

}  // namespace

void add_notes(const Problem& problem, const Reference& reference,
               std::span<const EvaluatedFamily> tried, SampleResult& result) {
  std::vector<std::string>& notes = result.notes;
  if (result.interrupted)
    notes.emplace_back("Interrupted: these are the trials that had finished.");
  if (problem.count() == 1) notes.emplace_back("A single value has only one order.");
  if (!result.by_ranks.empty() && result.by_ranks.back().ranks > problem.count()) {
    notes.push_back(
        fmt::format("Past {}, the other ranks hold no value.", counted(problem.count(), "rank")));
  }
  note_range(problem, reference, tried, result);
  const std::size_t subnormals = count_inputs(problem, [&](double x) {
    return x != 0 && std::abs(x) < smallest_normal(problem.input_type());
  });
  if (subnormals > 0) {
    notes.push_back(fmt::format("The input has {}, which flush-to-zero hardware would drop.",
                                counted(subnormals, "subnormal")));
  }
  if (reference.is_zero()) {
    notes.emplace_back("The exact result is zero, so errors are given in absolute terms only.");
  }
  note_extremes(notes, problem, tried);
  note_single_draws(problem, tried, result);
  note_namesakes(problem, tried, notes);
}

std::string digits_to_trust(const Reference& reference, std::span<const EvaluatedFamily> tried,
                            const SampleResult& result) {
  std::string verdict = trust_in_orders(reference, tried, result);
  // Exact results leave all the digits that a double can show.
  const bool is_exact = result.digits > 0 && largest_error_of(tried) == 0;
  const int trusted = is_exact ? traits(FloatType::f64).significant_digits() : result.digits;
  if (const auto& input = result.input_rounding; input && input->digits < trusted) {
    verdict +=
        fmt::format(" But rounding the input to {} leaves {} of the original data's result.",
                    name(result.input.type),
                    input->digits == 0 ? "no digit" : "only " + counted(input->digits, "digit"));
  }
  return verdict;
}

}  // namespace redscope
