#include "experiments/study/charts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "plots/kinds/family_style.hpp"
#include "plots/kinds/sample_report.hpp"
#include "plots/wording.hpp"

namespace redscope::study {
namespace {

/// A chosen limit. With fewer trees, the largest error of a height says more about their number.
constexpr std::uint64_t kFewestTreesOfHeight = 100;

/// For each relative error, the percentage of RORA trees that have more.
Curve tail_curve(const MeasuredSum& sum, std::size_t colour) {
  const FamilyResults& rora = *find_family(sum.sample.families, name(Family::rora));
  std::map<double, double> shares;  // by error
  for (const auto& [value, count] : rora.outcomes) {
    shares[std::abs(value - sum.sample.reference.rounded) / sum.magnitude()] +=
        static_cast<double>(100 * BigCount{count}.rounded() / rora.trials.rounded());
  }
  Curve curve{sum.label, colour, Curve::Style::line};
  double left = 100;
  for (const auto& [error, share] : shares) {
    curve.points.push_back({error, left});
    curve.points.push_back({error, std::max(0.0, left -= share)});
  }
  return curve;
}

}  // namespace

Histogram families_histogram(const MeasuredSum& sum, const std::vector<std::string>& families) {
  Histogram histogram = histogram_of(sum.sample);
  std::erase_if(histogram.series, [&](const Series& series) {
    return std::ranges::count(families, series.name) == 0;
  });
  return histogram;
}

Chart distributions_chart(const std::vector<MeasuredSum>& sums) {
  Chart chart{"RORA across the distributions", {}};
  std::map<std::string, std::size_t> colours;
  for (const bool theirs : {true, false}) {
    Chart::Panel panel{theirs ? "Their generator" : "Full precision",
                       {"relative error", true},
                       {"% of trees with more"}};
    for (const MeasuredSum& sum : sums) {
      if (sum.has_their_generator != theirs) continue;
      const auto colour = colours.try_emplace(sum.label, 2 + colours.size()).first;
      panel.curves.push_back(tail_curve(sum, colour->second));
    }
    if (!panel.curves.empty()) chart.panels.push_back(std::move(panel));
  }
  return chart;
}

Chart height_chart(const ErrorsByHeight& errors) {
  Curve bound{"bound by height", 0, Curve::Style::dashed};
  Curve largest{"largest", 5, Curve::Style::points};
  Curve rms{"RMS", 2};
  for (const ErrorsByHeight::Height& row : errors.heights) {
    if (row.trees < kFewestTreesOfHeight) continue;
    const auto height = static_cast<double>(row.height);
    bound.points.push_back({height, row.bound});
    largest.points.push_back({height, row.largest});
    rms.points.push_back({height, row.rms});
  }
  const std::string caption =
      fmt::format("{} RORA trees on {} values; heights with at least {}", counted(errors.trials),
                  counted(errors.count), counted(kFewestTreesOfHeight, "tree"));
  return {"Error against tree height",
          {{caption, {"height"}, {"relative error", true}, {bound, largest, rms}}}};
}

Chart size_chart(const std::vector<MeasuredSum>& sizes) {
  Chart::Panel panel{"U(0,1), full precision; dashes are our estimates",
                     {"values", true},
                     {"relative RMS error", true}};
  Curve bound{"Wilkinson's bound", 0, Curve::Style::line};
  for (const Family family : kRandomFamilies) {
    const FamilyStyle style = family_style(std::string(name(family)), 0);
    Curve sampled{style.name, style.colour};
    Curve predicted{"", style.colour, Curve::Style::dashed};
    bound.points.clear();
    for (const MeasuredSum& sum : sizes) {
      const FamilyResults& results = *find_family(sum.sample.families, name(family));
      const auto count = static_cast<double>(sum.count());
      sampled.points.push_back({count, *results.error->rms->relative});
      predicted.points.push_back({count, *results.predicted_rms / sum.magnitude()});
      bound.points.push_back({count, sum.sample.bounds->wilkinson / sum.magnitude()});
    }
    panel.curves.insert(panel.curves.end(), {sampled, predicted});
  }
  panel.curves.push_back(bound);
  return {"Error against the number of values", {panel}};
}

}  // namespace redscope::study
