#pragma once

#include <optional>
#include <string>
#include <vector>

#include "plots/legacy/legacy.hpp"

namespace redscope {

/// What the parts of a `sample` report share.
struct SampleView {
  struct Result {
    double value = 0;
    std::string count;
    Wide share = 0;
  };

  struct Family {
    Field field;
    FamilyStyle style;
    std::string coverage;
    std::vector<Result> results;  ///< empty if only the extremes are known

    /// One of the four, not an algorithm, a serial order or a revealed file.
    [[nodiscard]] bool is_family() const { return style.name != field.key(); }
    [[nodiscard]] bool is_random() const { return is_family() && coverage != "one"; }
  };

  explicit SampleView(const Field& document);

  [[nodiscard]] bool in_ulps() const { return !axis.unit_name.empty(); }

  [[nodiscard]] bool is_sampled() const;

  /// The trials of each family of more than one tree, if all were sampled equally often.
  [[nodiscard]] std::optional<Wide> common_trials() const;

  /// An absolute error or bound in the axis' unit.
  [[nodiscard]] Wide scaled(const Field& absolute) const { return absolute.number() / axis.unit; }

  FloatType type;
  bool has_reference;  ///< false if the rounded exact result is not finite
  ErrorAxis axis;
  std::vector<Family> families;  ///< each gets a column
  std::vector<Family> singles;   ///< algorithms and serial orders, which get rows
};

/// One column per family: the figures that fit a screen, and all of them.
Table summary_table(const SampleView& sample);
Table full_table(const SampleView& sample);

/// Each family's least and greatest result.
Table range_table(const SampleView& sample);

/// The algorithms and serial orders that gave one and the same result.
struct SharedResult {
  double value = 0;
  std::vector<std::string> names;
};

std::vector<SharedResult> shared_results(const std::vector<SampleView::Family>& singles);
Table singles_table(const SampleView& sample, const std::vector<SampleView::Family>& singles);

/// For a list of rank counts: replaces what the report says of the last count alone.
void report_rank_counts(const Field& document, const SampleView& sample, Report& report);

/// One row per distinct result. Empty if there are more than `most`, or only extremes.
Table results_table(const SampleView& sample, std::size_t most);

}  // namespace redscope
