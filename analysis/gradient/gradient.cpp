#include "analysis/gradient/gradient.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "analysis/gradient/wire.hpp"
#include "reducers/exact/exact_sum.hpp"
#include "support/user_error.hpp"

namespace redscope {
namespace {

using Element = GradientResult::Element;

constexpr double kInfiniteError = std::numeric_limits<double>::infinity();

/// An exact sum as two doubles, which gives any error to a double's precision.
struct ExactValue {
  explicit ExactValue(ExactSum sum) : high(sum.rounded()), low((sum += -high).rounded()) {}

  [[nodiscard]] double error(double computed) const {
    return std::isfinite(computed) ? std::abs((computed - high) - low) : kInfiniteError;
  }

  double high;
  double low;
};

/// A 2-norm that neither overflows nor underflows on the way.
class Norm {
 public:
  void add(double size) {
    if (size == 0 || std::isinf(largest_)) return;
    const double ratio = std::min(size, largest_) / std::max(size, largest_);
    squares_ = size > largest_ ? 1 + squares_ * ratio * ratio : squares_ + ratio * ratio;
    largest_ = std::max(size, largest_);
  }

  [[nodiscard]] double over(const Norm& other) const {
    if (largest_ == 0) return 0;
    return largest_ / other.largest_ * std::sqrt(squares_ / other.squares_);
  }

 private:
  double largest_ = 0;
  double squares_ = 0;  // in units of the largest
};

class DamageCount {
 public:
  /// Returns the relative error.
  double add(double computed, double error, double exact, double lost_above) {
    const double relative = error == 0 ? 0 : error / std::abs(exact);
    errors_.add(error);
    damage_.lost += relative > lost_above ? 1 : 0;
    damage_.wrong_sign += (computed > 0 && exact < 0) || (computed < 0 && exact > 0) ? 1 : 0;
    damage_.not_finite += std::isfinite(computed) ? 0U : 1U;
    return relative;
  }

  [[nodiscard]] GradientResult::Damage total(const Norm& exact) const {
    GradientResult::Damage damage = damage_;
    damage.norm = errors_.over(exact);
    return damage;
  }

 private:
  Norm errors_;
  GradientResult::Damage damage_;
};

class GradientRun {
 public:
  explicit GradientRun(const GradientOptions& options)
      : options_(options), type_(options.input.type), counts_(options.reducers.size()) {
    result_.run = options.run;
    result_.input = options.input;
    result_.accumulator = options.accumulator;
    result_.rounding = options.rounding;
    result_.lost_above = std::sqrt(unit_roundoff(type_));
    const CallShape call{.ranks = options.input.workers,
                         .count = options.input.parameters,
                         .trial = {options.run.seed, 0}};
    for (const Reducer& reducer : options.reducers) {
      allreduces_.emplace_back(reducer, call, type_, options.accumulator, options.rounding);
      element_.sums.push_back({reducer.word(), {}, {}});
    }
  }

  /// Takes the next element's values, and rounds them.
  void add(std::span<double> operands) {
    element_.index = result_.finished++;
    given_.clear();
    given_.add(operands);
    double sizes = 0;
    for (double& operand : operands) {
      const double rounded = round_to(type_, operand);
      was_rounded_ = was_rounded_ || (std::isfinite(rounded) && rounded != operand);
      operand = rounded;
      sizes += std::abs(operand);
    }
    held_.clear();
    held_.add(operands);
    const ExactValue exact(held_);
    if (!std::isfinite(exact.high)) {
      ++result_.left_out;
      return;
    }
    element_.exact = exact.high;
    element_.condition = sizes == 0 ? 1 : sizes / std::abs(exact.high);
    measure_floors(exact);
    keep(measure_algorithms(operands, exact));
  }

  GradientResult finish() && {
    if (result_.left_out == result_.finished) {
      throw UserError(fmt::format("no element of {} has finite values in {}, and a finite sum",
                                  options_.input.source, name(type_)));
    }
    result_.interrupted = result_.finished < options_.input.parameters;
    for (std::size_t i = 0; i < counts_.size(); ++i) {
      auto& algorithm = result_.algorithms.emplace_back();
      algorithm.name = element_.sums[i].name;
      for (const Widening widening : all_values<Widening>())
        algorithm.damage[widening] = counts_[i][widening].total(exact_norm_);
    }
    result_.rounded_once = rounded_once_.total(exact_norm_);
    if (was_rounded_) result_.input_rounding = input_rounding_.total(given_norm_);
    for (auto& [rank, element] : worst_) result_.worst.push_back(std::move(element));
    return std::move(result_);
  }

 private:
  /// What is lost whatever the algorithm.
  void measure_floors(const ExactValue& exact) {
    exact_norm_.add(std::abs(exact.high));
    const double once = held_.rounded(type_);
    rounded_once_.add(once, exact.error(once), exact.high, result_.lost_above);
    const ExactValue given(given_);
    given_norm_.add(std::abs(given.high));
    input_rounding_.add(exact.high, std::abs((exact.high - given.high) + (exact.low - given.low)),
                        given.high, result_.lost_above);
  }

  GradientResult::Dot measure_algorithms(std::span<const double> operands,
                                         const ExactValue& exact) {
    GradientResult::Dot dot{element_.condition};
    for (std::size_t i = 0; i < counts_.size(); ++i) {
      Element::Sums& sums = element_.sums[i];
      sums.value = allreduces_[i].sum(element_.index, operands);
      for (const Widening widening : all_values<Widening>()) {
        const double value = sums.value[widening];
        sums.error[widening] =
            counts_[i][widening].add(value, exact.error(value), exact.high, result_.lost_above);
      }
      dot.narrow = std::max(dot.narrow, sums.error[Widening::none]);
      dot.wide = std::max(dot.wide, sums.error[Widening::wire]);
    }
    return dot;
  }

  void keep(const GradientResult::Dot& dot) {
    result_.lost += dot.narrow > result_.lost_above ? 1 : 0;
    if (result_.is_among_others(element_.index)) result_.others.push_back(dot);
    if (worst_.size() == options_.listed && dot.narrow <= worst_.rbegin()->first) return;
    worst_.emplace(dot.narrow, element_);
    if (worst_.size() > options_.listed) worst_.erase(std::prev(worst_.end()));
  }

  const GradientOptions& options_;
  FloatType type_;
  GradientResult result_;
  std::vector<WiredAllreduce> allreduces_;
  std::vector<PerWidening<DamageCount>> counts_;
  DamageCount rounded_once_;
  DamageCount input_rounding_;
  Norm exact_norm_;
  Norm given_norm_;
  bool was_rounded_ = false;
  std::multimap<double, Element, std::greater<>> worst_;

  // Of the current element.
  Element element_;
  ExactSum given_;
  ExactSum held_;
};

}  // namespace

GradientResult gradient(std::span<const double> values, const GradientOptions& options) {
  const std::size_t workers = options.input.workers;
  const std::size_t parameters = options.input.parameters;
  const bool is_transposed = options.input.rows == "parameters";
  GradientRun run(options);
  std::vector<double> operands(workers);
  for (std::size_t element = 0; element < parameters; ++element) {
    for (std::size_t worker = 0; worker < workers; ++worker)
      operands[worker] =
          values[is_transposed ? element * workers + worker : worker * parameters + element];
    run.add(operands);
    const double share = static_cast<double>(element + 1) / static_cast<double>(parameters);
    if (options.keep_going && !options.keep_going(share)) break;
  }
  return std::move(run).finish();
}

}  // namespace redscope
