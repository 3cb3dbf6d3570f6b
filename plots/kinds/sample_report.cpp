#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "plots/bins.hpp"
#include "plots/kinds/sample_view.hpp"
#include "plots/wording.hpp"

namespace redscope {
namespace {

using Order = SampleView::Order;

/// Up to this many distinct results say more as a list than as a histogram.
constexpr std::size_t kHandful = 6;
/// A page has room for a longer list. Both limits are chosen by eye.
constexpr std::size_t kResultsOnPage = 40;

/// In ulps, unless the exact result is 0 or is not finite.
ErrorAxis error_axis(const SampleResult::ExactResult& exact) {
  if (!std::isfinite(exact.rounded)) return {};
  if (!exact.last_place) return {"error", "", 0, 1, 0};
  const auto [ulp, rounding] = *exact.last_place;
  if (exact.rounded == 0) return {"error", "", 0, 1, Wide{rounding} * ulp};
  return {"error", "ulps", exact.rounded, ulp, rounding};
}

std::string method_text(const SampleResult& result, const SampleView& sample) {
  if (result.method == SampleMethod::exhaustive) return "all of each family";
  if (result.method == SampleMethod::replay)
    return fmt::format("one trial replayed from seed {}", result.run.seed);
  if (!sample.is_sampled()) return "one of each family";
  const std::optional<Wide> trials = sample.common_trials();
  return fmt::format("{}{}, seed {}; --family F --replay I repeats trial I",
                     trials ? counted(*trials) + " per family" : "sampled",
                     result.interrupted ? " until Ctrl-C" : "", result.run.seed);
}

std::string ranks_text(const SampleResult& result, const SampleView& sample) {
  const SampleResult::RankCount& count = result.by_ranks[0];
  std::string text = fmt::format("{}, {} layout", counted(count.ranks), name(result.layout));
  if (count.local_error) {
    text += fmt::format("; {}{} of each error is local, the rest the tree's",
                        brief_signed(sample.scaled(*count.local_error)),
                        sample.in_ulps() ? " ulps" : "");
  }
  return text;
}

/// A legend's entry for orders that gave one result.
std::string shared_name(const std::vector<std::string>& names) {
  constexpr std::size_t kWidest = 40;  // fits the legend of a narrow picture
  std::string all = joined(names, ", ");
  if (names.size() <= 2 || text_width(all) <= kWidest) return all;
  return fmt::format("{} and {} more", names[0], names.size() - 1);
}

/// One line for each result. A terminal has their table instead.
void add_singles(const SampleView& sample, Histogram& histogram) {
  std::size_t colour = sample.free_colour;
  for (const auto& [value, names] : shared_results(sample.singles)) {
    if (!std::isfinite(value)) continue;
    Series& series = histogram.series.emplace_back();
    series.name = shared_name(names);
    series.colour = colour++;
    series.shape = Series::Shape::single;
    series.outcomes = {{value, 1}};
    series.is_on_terminal = false;
  }
}

Series series_of(const Order& family, const SampleView& sample) {
  Series series;
  series.name = family.style.name;
  series.colour = family.style.colour;
  if (family.coverage == Coverage::extremes) {
    series.shape = Series::Shape::extremes;
    for (const auto& end : {family.least, family.greatest}) {
      if (end && std::isfinite(*end)) series.outcomes.push_back({*end, 0});
    }
    if (series.outcomes.size() < 2) series.remark = "not all finite";
    return series;
  }
  Wide total = 0;
  for (const Outcome& outcome : family.outcomes) total += BigCount{outcome.count}.rounded();
  Wide not_finite = 0;
  for (const auto& [value, count] : family.outcomes) {
    const Wide share = BigCount{count}.rounded() / total;
    if (std::isfinite(value)) {
      series.outcomes.push_back({value, share});
    } else {
      not_finite += share;
    }
  }
  if (not_finite > 0) {
    series.remark = series.outcomes.empty() ? "not finite" : percent(not_finite) + " not finite";
  }
  if (family.coverage == Coverage::one ||
      (family.family() == Family::canon && family.outcomes.size() == 1)) {
    series.shape = Series::Shape::single;
  } else if (const double rms = family.predicted_rms.value_or(0);
             sample.has_reference && family.is_random() && std::isfinite(rms) && rms > 0) {
    series.estimate = sample.scaled(rms);
  }
  return series;
}

std::vector<Row> sample_rows(const SampleResult& result, const SampleView& sample) {
  std::vector<Row> rows{{"family", "value", "count", "error", "error_ulps"}};
  const auto add = [&](const Order& family, double value, const std::string& count) {
    Row row{family.name, fmt::format("{}", value), count, "", ""};
    if (sample.has_reference) {
      const Wide error = sample.axis.position(value) * sample.axis.unit;
      row[3] = fmt::format("{}", static_cast<double>(error));
      if (const auto& place = result.reference.last_place) {
        row[4] = fmt::format("{}", static_cast<double>(error / place->ulp));
      }
    }
    rows.push_back(std::move(row));
  };
  for (const Order& family : sample.families) {
    for (const auto& [value, count] : family.outcomes) add(family, value, count);
    if (family.coverage != Coverage::extremes) continue;
    for (const auto& end : {family.least, family.greatest}) {
      if (end) add(family, *end, "");
    }
  }
  for (const Order& single : sample.singles) add(single, single.outcomes[0].value, "1");
  return rows;
}

}  // namespace

SampleView::SampleView(const SampleResult& result)
    : type(result.input.result_type()),
      has_reference(std::isfinite(result.reference.rounded)),
      axis(error_axis(result.reference)) {
  for (const FamilyResults& family : result.families) {
    // A name is made printable now, since tables wrap it by its width.
    Order order{family, family_style(printable(family.name), 0)};
    if (!family.is_single() && !family.family()) order.style.colour = free_colour++;
    order.shared_digits = carried(order.shared_digits);
    order.correct_digits = carried(order.correct_digits);
    std::vector<Order>& list = family.is_single() ? singles : families;
    list.push_back(std::move(order));
  }
}

bool SampleView::is_sampled() const {
  return std::any_of(families.begin(), families.end(),
                     [](const Order& family) { return family.coverage == Coverage::sampled; });
}

std::optional<Wide> SampleView::common_trials() const {
  std::optional<Wide> common;
  for (const Order& family : families) {
    if (!family.is_random()) continue;
    if (family.coverage != Coverage::sampled) return std::nullopt;
    const Wide trials = family.trials.rounded();
    if (common && *common != trials) return std::nullopt;
    common = trials;
  }
  return common;
}

Histogram histogram_of(const SampleResult& result) {
  const SampleView sample(result);
  Histogram histogram{
      sample_title(result.input), sample.type, sample.axis, sample.has_reference, {}};
  for (const Order& family : sample.families) histogram.series.push_back(series_of(family, sample));
  add_singles(sample, histogram);
  if (const auto values = value_range(histogram.series); values && !sample.has_reference) {
    histogram.axis.origin = values->low;
    histogram.axis.quantity = "above least";
  }
  return histogram;
}

Report report_of(const SampleResult& result) {
  const SampleView sample(result);
  Report report;
  report.title = sample_title(result.input);
  report.notes = result.notes;
  report.verdict = verdict_of(result);
  report.facts = yardsticks(result, sample);
  if (result.by_ranks.size() > 1) {
    report_rank_counts(result, sample, report);
    return report;
  }
  if (!result.by_ranks.empty()) report.facts.push_back({"ranks", ranks_text(result, sample)});
  report.facts.push_back({"trees", method_text(result, sample)});

  if (!sample.families.empty()) {
    report.tables = {summary_table(sample), full_table(sample), range_table(sample)};
  }
  if (Table results = results_table(sample, kResultsOnPage); results.rows.size() > 1) {
    report.figures_on_terminal = results.rows.size() > 1 + kHandful;
    if (report.figures_on_terminal) results.shown = Shown::on_page;
    report.tables.push_back(std::move(results));
  }
  if (!sample.singles.empty()) report.tables.push_back(singles_table(sample, sample.singles));
  report.figures.emplace_back(histogram_of(result));
  report.data = sample_rows(result, sample);
  return report;
}

}  // namespace redscope
