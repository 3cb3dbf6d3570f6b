#include "plots/pictures/panels.hpp"

#include <algorithm>
#include <set>
#include <utility>

namespace redscope {
namespace {

// These limits are chosen by eye.
constexpr std::size_t kMostBins = 96;
constexpr std::size_t kFewBins = 12;  // up to this many filled bins, bars stand side by side
constexpr Wide kHeadroom = 1.08L;     // the top of the axis, over the highest bar

/// A zoom is worth its room if it magnifies this many times.
constexpr Wide kLeastZoom = 3;

Wide length(Interval interval) { return interval.high - interval.low; }

Interval including(Interval interval, Wide point) {
  return {std::min(interval.low, point), std::max(interval.high, point)};
}

/// The values of some series, and the exact result.
Interval reach(const Histogram& histogram, const std::vector<Series>& series) {
  const Wide exact = histogram.axis.value(0);
  return including(value_range(series).value_or(Interval{exact, exact}), exact);
}

Wide peak(const std::vector<Series>& all, const Bins& bins) {
  Wide peak = 0;
  for (const Series& series : all) {
    if (!has_bars(series)) continue;
    for (const Wide share : shares(series, bins)) peak = std::max(peak, share);
  }
  return peak;
}

/// Over a few filled bins, overlaid outlines would hide one another.
Wide cluster_width(const std::vector<Series>& all, const Bins& bins) {
  std::set<Wide> filled;
  for (const Series& series : all) {
    if (!has_bars(series)) continue;
    for (const Portion& outcome : series.outcomes) filled.insert(bins.index(outcome.value));
  }
  if (filled.size() > kFewBins) return 0;
  Wide room = std::max(1.0L, static_cast<Wide>(bins.count) / 8);
  Wide previous = -room;
  for (const Wide bin : filled) room = std::min(room, bin - std::exchange(previous, bin));
  return 0.6L * room * bins.width;
}

Panel panel_of(const Histogram& histogram, const std::vector<Series>& series) {
  Panel panel{series, "", {}, {}, 1};
  const Interval values = reach(histogram, series);
  const Bins& bins = panel.bins = aligned_bins(series, histogram.type, values, kMostBins);
  Interval window{histogram.axis.position(bins.edge(0)),
                  histogram.axis.position(bins.edge(bins.count))};
  const Wide farthest_estimate = 3 * length(window);
  for (const Series& one : series) {
    if (has_bars(one) && one.estimate && *one.estimate < farthest_estimate) {
      window = including(including(window, -*one.estimate), *one.estimate);
    }
  }
  const Wide bin = bins.width / histogram.axis.unit;
  const Wide margin = std::max(length(window) / 25, (5 * bin - length(window)) / 2);
  panel.window = {window.low - margin, window.high + margin};
  if (const Wide highest = peak(series, bins); highest > 0) panel.top = kHeadroom * highest;
  panel.cluster = cluster_width(series, bins);
  return panel;
}

std::string names(const std::vector<Series>& series) {
  std::string list;
  for (std::size_t i = 0; i < series.size(); ++i) {
    list += (i == 0 ? "" : i + 1 < series.size() ? ", " : " and ") + series[i].name;
  }
  return list;
}

}  // namespace

std::vector<Panel> panels_of(const Histogram& histogram) {
  Panel whole = panel_of(histogram, histogram.series);
  std::vector<Series> narrow;
  std::vector<Series> wide;
  for (const Series& series : histogram.series) {
    if (!has_bars(series)) continue;
    const Wide extent = length(reach(histogram, {series})) / histogram.axis.unit;
    if (extent * (kLeastZoom + 1) <= length(whole.window)) {
      narrow.push_back(series);
    } else {
      wide.push_back(series);
    }
  }
  if (narrow.empty()) return {whole};
  Panel zoom = panel_of(histogram, narrow);
  if (length(zoom.window) * kLeastZoom > length(whole.window)) return {whole};

  zoom.caption = "The grey band: " + names(narrow);
  for (const Series& series : histogram.series) {
    if (series.shape == Series::Shape::single) zoom.series.push_back(series);
  }
  for (Series& series : whole.series) {
    const auto same = [&](const Series& other) { return other.name == series.name; };
    if (std::any_of(narrow.begin(), narrow.end(), same)) series.estimate.reset();
  }
  // Narrow distributions are tall, and would flatten the wide ones.
  const Wide wide_top = 1.25L * peak(wide, whole.bins);
  if (wide_top > 0 && 2 * wide_top < whole.top) {
    whole.top = wide_top;
    whole.caption = "Tall peaks are cut off";
  }
  return {whole, zoom};
}

}  // namespace redscope
