#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <nlohmann/json.hpp>

#include "plots/kinds/sample_report.hpp"
#include "plots/legacy/study.hpp"
#include "plots/wording.hpp"

namespace redscope {
namespace {

constexpr Wide kFewestTreesOfHeight = 100;

Curve tail_of(const StudyMeasurement& measurement, std::size_t colour) {
  const Field sample = measurement.field["sample"];
  const Field rora = sample["families"]["rora"];
  const double rounded = sample["reference"]["rounded"].number();
  std::map<double, double> shares;  // by error
  for (const Field& result : rora["results"].items()) {
    shares[std::abs(result["value"].number() - rounded) / measurement.size()] +=
        static_cast<double>(100 * result["count"].count() / rora["trials"].count());
  }
  Curve curve{measurement.label(), colour, Curve::Style::line};
  double left = 100;
  for (const auto& [error, share] : shares) {
    curve.points.push_back({error, left});
    curve.points.push_back({error, std::max(0.0, left -= share)});
  }
  return curve;
}

}  // namespace

std::vector<StudyMeasurement> study_measurements(const Field& list) {
  std::vector<StudyMeasurement> measurements;
  for (const Field& item : list.items()) measurements.push_back({item});
  return measurements;
}

Histogram study_histogram(const StudyMeasurement& measurement,
                          const std::vector<std::string>& families) {
  const Document saved = Document::of(0);
  saved.legacy_json() = Json::parse(measurement.field["sample"].json_text());
  Histogram histogram = histogram_of(saved.as<SampleResult>());
  std::erase_if(histogram.series, [&](const Series& series) {
    return std::ranges::count(families, series.name) == 0;
  });
  return histogram;
}

Chart distributions_chart(const std::vector<StudyMeasurement>& measurements) {
  Chart chart{"RORA across the distributions", {}};
  std::map<std::string, std::size_t> colours;
  for (const bool theirs : {true, false}) {
    Chart::Panel panel{theirs ? "Their generator" : "Full precision",
                       {"relative error", true},
                       {"% of trees with more"}};
    for (const StudyMeasurement& measurement : measurements) {
      if (measurement.has_their_generator() != theirs) continue;
      const auto colour = colours.try_emplace(measurement.label(), 2 + colours.size()).first;
      panel.curves.push_back(tail_of(measurement, colour->second));
    }
    if (!panel.curves.empty()) chart.panels.push_back(std::move(panel));
  }
  return chart;
}

Chart height_chart(const Field& by_height) {
  Curve bound{"bound by height", 0, Curve::Style::dashed};
  Curve largest{"largest", 5, Curve::Style::points};
  Curve rms{"RMS", 2};
  for (const Field& row : by_height["heights"].items()) {
    if (row["trees"].count() < kFewestTreesOfHeight) continue;
    const double height = row["height"].number();
    bound.points.push_back({height, row["bound_relative"].number()});
    largest.points.push_back({height, row["max_relative"].number()});
    rms.points.push_back({height, row["rms_relative"].number()});
  }
  const std::string caption = fmt::format(
      "{} RORA trees on {} values; heights with at least {}", counted(by_height["trials"].count()),
      counted(by_height["count"].count()), counted(kFewestTreesOfHeight, "tree"));
  return {"Error against tree height",
          {{caption, {"height"}, {"relative error", true}, {bound, largest, rms}}}};
}

Chart size_chart(const std::vector<StudyMeasurement>& sizes) {
  Chart::Panel panel{"U(0,1), full precision; dashes are our estimates",
                     {"values", true},
                     {"relative RMS error", true}};
  Curve bound{"Wilkinson's bound", 0, Curve::Style::line};
  for (const char* key : {"fora", "rora", "rola"}) {
    const FamilyStyle style = family_style(key, 0);
    Curve sampled{style.name, style.colour};
    Curve predicted{"", style.colour, Curve::Style::dashed};
    bound.points.clear();
    for (const StudyMeasurement& size : sizes) {
      const Field sample = size.field["sample"];
      const auto count = static_cast<double>(size.count());
      sampled.points.push_back({count, sample["families"][key]["error"]["rms_relative"].number()});
      predicted.points.push_back(
          {count, sample["families"][key]["predicted_rms"].number() / size.size()});
      bound.points.push_back({count, sample["bounds"]["wilkinson"].number() / size.size()});
    }
    panel.curves.insert(panel.curves.end(), {sampled, predicted});
  }
  panel.curves.push_back(bound);
  return {"Error against the number of values", {panel}};
}

}  // namespace redscope
