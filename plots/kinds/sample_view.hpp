#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "plots/kinds/family_style.hpp"
#include "plots/kinds/sample_report.hpp"

namespace redscope {

/// What the parts of a `sample` report share.
struct SampleView {
  struct Order : FamilyResults {
    FamilyStyle style;

    [[nodiscard]] bool is_random() const { return family() && coverage != Coverage::one; }
  };

  explicit SampleView(const SampleResult& result);

  [[nodiscard]] bool in_ulps() const { return !axis.unit_name.empty(); }

  [[nodiscard]] bool is_sampled() const;

  /// The trials of each family of more than one tree, if all were sampled equally often.
  [[nodiscard]] std::optional<Wide> common_trials() const;

  /// An absolute error or bound in the axis' unit.
  [[nodiscard]] Wide scaled(double absolute) const { return absolute / axis.unit; }

  /// A report shows no more digits than the type has, even if a stored document counts more.
  [[nodiscard]] int carried(int digits) const {
    return std::min(digits, traits(type).significant_digits());
  }

  FloatType type;      ///< of the results
  bool has_reference;  ///< false if the rounded exact result is not finite
  ErrorAxis axis;
  std::vector<Order> families;  ///< each gets a column
  std::vector<Order> singles;   ///< algorithms and serial orders, which get rows
  std::size_t free_colour = 4;  ///< no family has this one, or a later one
};

std::string sample_title(const SampleResult::Input& input);

/// The lines above the tables: the exact result, the input's rounding, the bounds and estimates.
std::vector<Fact> yardsticks(const SampleResult& result, const SampleView& sample);

/// One column per family: the figures that fit a screen, and all of them.
Table summary_table(const SampleView& sample);
Table full_table(const SampleView& sample);

/// Each family's least and greatest result.
Table range_table(const SampleView& sample);

/// For each result, in rising order, the algorithms and serial orders that gave it.
using SharedResults = std::map<double, std::vector<std::string>, bool (*)(double, double)>;

SharedResults shared_results(const std::vector<SampleView::Order>& singles);
Table singles_table(const SampleView& sample, const std::vector<SampleView::Order>& singles);

/// Adds the tables, the chart and the data of a result with several rank counts.
void report_rank_counts(const SampleResult& result, const SampleView& sample, Report& report);

/// One row per distinct result. Empty if there are more than `most`, or only extremes.
Table results_table(const SampleView& sample, std::size_t most);

}  // namespace redscope
