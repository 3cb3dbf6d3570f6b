#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "plots/bins.hpp"
#include "plots/legacy/sample.hpp"
#include "plots/wording.hpp"
#include "support/names.hpp"

namespace redscope {
namespace {

using Family = SampleView::Family;

/// Up to this many distinct results say more as a list than as a histogram.
constexpr std::size_t kHandful = 6;
constexpr std::size_t kResultsOnPage = 40;

/// In ulps, unless the exact result is 0, whose ulp is no yardstick, or is not finite.
ErrorAxis error_axis(const Field& reference) {
  const double rounded = reference["rounded"].number();
  if (!std::isfinite(rounded)) return {};
  if (rounded == 0 && !reference["ulp"]) return {"error", "", 0, 1, 0};
  const double ulp = reference["ulp"].number();
  const double rounding = reference["rounding_ulps"].number();
  if (!(ulp > 0) || std::isinf(ulp) || std::abs(rounded) / ulp > 0x1p53) {
    reference["ulp"].refuse("the spacing of the type at the exact result");
  }
  if (!(std::abs(rounding) <= 1)) reference["rounding_ulps"].refuse("between -1 and 1");
  if (rounded == 0) return {"error", "", 0, 1, Wide{rounding} * ulp};
  return {"error", "ulps", rounded, ulp, rounding};
}

std::vector<SampleView::Result> results_in(const Field& list) {
  std::vector<SampleView::Result> results;
  Wide total = 0;
  for (const Field& item : list.items()) {
    const Field count = item["count"];
    if (count.count() == 0) count.refuse("at least 1");
    results.push_back({item["value"].number(), count.count_digits(), count.count()});
    total += results.back().share;
  }
  for (auto& result : results) result.share /= total;
  const auto rising = [](const auto& a, const auto& b) { return comes_before(a.value, b.value); };
  if (!std::is_sorted(results.begin(), results.end(), rising)) list.refuse("in rising order");
  return results;
}

std::string title(const Field& input) {
  const std::string op = input["op"].text();
  const bool one = input["count"].count() == 1;
  return fmt::format("{} of {} {} {}{} from {}",
                     op == "sum"    ? "Sum"
                     : op == "prod" ? "Product"
                     : op == "dot"  ? "Dot product"
                                    : op,
                     counted(input["count"].count()), input["type"].text(),
                     op == "dot" ? "pair" : "value", one ? "" : "s", input["source"].text());
}

void add_reference(const Field& document, const SampleView& sample, std::vector<Fact>& facts) {
  const Field reference = document["reference"];
  const std::string rounded = shortest(reference["rounded"].number(), sample.type);
  std::string line = rounded;
  if (sample.in_ulps()) {
    line += fmt::format(" ({}1 ulp = {})", sample.axis.origin_error == 0 ? "" : "rounded; ",
                        brief(sample.axis.unit));
  }
  if (const Field condition = document["condition"]) {
    line += ", condition " + brief(condition.number());
  }
  facts.push_back({"exact", line, Shown::on_terminal});

  facts.push_back({"exact result", reference["decimal"].text(), Shown::on_page});
  facts.push_back({fmt::format("rounded to {}", name(sample.type)), rounded, Shown::on_page});
  if (sample.in_ulps()) facts.push_back({"1 ulp", brief(sample.axis.unit), Shown::on_page});
  if (const Field condition = document["condition"]) {
    facts.push_back({"condition number", brief(condition.number()), Shown::on_page});
  }
}

void add_bounds(const Field& document, const SampleView& sample, std::vector<Fact>& facts) {
  const std::string unit = sample.in_ulps() ? " ulps" : "";
  std::vector<std::string> bounds;
  if (const Field wilkinson = document["bounds"]["wilkinson"]) {
    const std::string bound = brief_bound(sample.scaled(wilkinson)) + unit;
    bounds.push_back("Wilkinson " + bound);
    std::string line = bound;
    if (sample.in_ulps()) line += fmt::format(" ({} absolute)", brief_bound(wilkinson.number()));
    if (const Field digits = document["bounds"]["digits"]) {
      line += fmt::format(", which guarantees {} digits in any order", brief(digits.number()));
    } else {
      line += ", for a tree that does not leave the type's range";
    }
    facts.push_back({"Wilkinson's bound", line, Shown::on_page});
  }
  for (const Family& family : sample.families) {
    const Field tree = family.field["tree"];
    if (!tree["height_bound"] || !tree["running_bound"]) continue;
    bounds.push_back(fmt::format("{} by height {}, running {}", family.style.name,
                                 brief_bound(sample.scaled(tree["height_bound"])),
                                 brief_bound(sample.scaled(tree["running_bound"]))));
  }
  if (!bounds.empty()) facts.push_back({"bounds", joined(bounds, "; "), Shown::on_terminal});
  if (const Field estimate = document["estimates"]["robertazzi_rms"];
      estimate && !document["by_ranks"]) {
    facts.push_back({"estimate", fmt::format("Robertazzi {}{}, for ROLA's RMS error",
                                             brief(sample.scaled(estimate)), unit)});
  }
}

Fact method(const Field& document, const SampleView& sample) {
  const std::string method = document["method"].text();
  const std::string seed = document["run"]["seed"].count_digits();
  if (method == "exhaustive") return {"trees", "all of each family"};
  if (method == "replay") return {"trees", "one trial replayed from seed " + seed};
  if (!sample.is_sampled()) return {"trees", "one of each family"};
  const std::optional<Wide> trials = sample.common_trials();
  return {"trees", fmt::format("{}{}, seed {}; --family F --replay I repeats trial I",
                               trials ? counted(*trials) + " per family" : "sampled",
                               document["interrupted"].is_true() ? " until Ctrl-C" : "", seed)};
}

Fact ranks_fact(const Field& document, const Field& dealt, const SampleView& sample) {
  std::string text =
      fmt::format("{}, {} layout", counted(dealt["ranks"].count()), document["layout"].text());
  if (const Field local = dealt["local_error"]) {
    text += fmt::format("; {}{} of each error is local, the rest the tree's",
                        brief_signed(sample.scaled(local)), sample.in_ulps() ? " ulps" : "");
  }
  return {"ranks", text};
}

/// One line for each result. A terminal has their table instead.
void add_singles(const SampleView& sample, Histogram& histogram) {
  for (const auto& [value, names] : shared_results(sample.singles)) {
    if (!std::isfinite(value)) continue;
    Series& series = histogram.series.emplace_back();
    series.name = names.size() <= 2 ? joined(names, ", ")
                                    : fmt::format("{} and {} more", names[0], names.size() - 1);
    series.colour = family_style(series.name, histogram.series.size()).colour;
    series.shape = Series::Shape::single;
    series.outcomes = {{value, 1}};
    series.is_on_terminal = false;
  }
}

Series series_of(const Family& family, const SampleView& sample) {
  Series series;
  series.name = family.style.name;
  series.colour = family.style.colour;
  if (family.coverage == "extremes") {
    series.shape = Series::Shape::extremes;
    for (const Field& end : {family.field["least"], family.field["greatest"]}) {
      if (end && std::isfinite(end.number())) series.outcomes.push_back({end.number(), 0});
    }
    if (series.outcomes.size() < 2) series.remark = "not all finite";
    return series;
  }
  Wide not_finite = 0;
  for (const auto& result : family.results) {
    if (std::isfinite(result.value)) {
      series.outcomes.push_back({result.value, result.share});
    } else {
      not_finite += result.share;
    }
  }
  if (not_finite > 0) {
    series.remark = series.outcomes.empty() ? "not finite" : percent(not_finite) + " not finite";
  }
  if (family.coverage == "one" || (family.field.key() == "canon" && family.results.size() == 1)) {
    series.shape = Series::Shape::single;
  } else if (const Field rms = family.field["predicted_rms"];
             rms && sample.has_reference && family.is_random()) {
    if (std::isfinite(rms.number()) && rms.number() > 0) series.estimate = sample.scaled(rms);
  }
  return series;
}

std::vector<Row> data(const Field& document, const SampleView& sample) {
  std::vector<Row> rows{{"family", "value", "count", "error", "error_ulps"}};
  const auto add = [&](const Family& family, double value, const std::string& count) {
    Row row{family.field.key(), fmt::format("{}", value), count, "", ""};
    if (sample.has_reference) {
      const Wide error = sample.axis.position(value) * sample.axis.unit;
      row[3] = fmt::format("{}", static_cast<double>(error));
      if (const Field ulp = document["reference"]["ulp"]) {
        row[4] = fmt::format("{}", static_cast<double>(error / ulp.number()));
      }
    }
    rows.push_back(std::move(row));
  };
  for (const Family& family : sample.families) {
    for (const auto& result : family.results) add(family, result.value, result.count);
    if (family.coverage != "extremes") continue;
    for (const Field& end : {family.field["least"], family.field["greatest"]}) {
      if (end) add(family, end.number(), "");
    }
  }
  for (const Family& single : sample.singles) add(single, single.results[0].value, "1");
  return rows;
}

}  // namespace

SampleView::SampleView(const Field& document)
    : type(find_named(kFloatTypes, document["input"]["type"].text(), "type")),
      has_reference(std::isfinite(document["reference"]["rounded"].number())),
      axis(error_axis(document["reference"])) {
  for (const Field& field : document["families"].members()) {
    Family family{field, family_style(field.key(), families.size()), field["coverage"].text(), {}};
    if (family.coverage != "extremes") family.results = results_in(field["results"]);
    const bool is_single = family.coverage == "one" && !family.is_family();
    if (is_single && family.results.size() != 1) field["results"].refuse("one result");
    (is_single ? singles : families).push_back(std::move(family));
  }
  if (families.empty() && singles.empty())
    document["families"].refuse("an object with at least one family");
}

bool SampleView::is_sampled() const {
  return std::any_of(families.begin(), families.end(),
                     [](const Family& family) { return family.coverage == "sampled"; });
}

std::optional<Wide> SampleView::common_trials() const {
  std::optional<Wide> common;
  for (const Family& family : families) {
    if (!family.is_random()) continue;
    if (family.coverage != "sampled") return std::nullopt;
    const Wide trials = family.field["trials"].count();
    if (common && *common != trials) return std::nullopt;
    common = trials;
  }
  return common;
}

Report sample_report(const Field& document) {
  const SampleView sample(document);
  Report report;
  report.title = title(document["input"]);
  add_reference(document, sample, report.facts);
  add_bounds(document, sample, report.facts);
  const Field by_ranks = document["by_ranks"];
  const std::vector<Field> rank_counts = by_ranks ? by_ranks.items() : std::vector<Field>{};
  if (rank_counts.size() == 1) report.facts.push_back(ranks_fact(document, rank_counts[0], sample));
  report.facts.push_back(method(document, sample));

  if (!sample.families.empty()) {
    report.tables = {summary_table(sample), full_table(sample), range_table(sample)};
  }
  if (Table results = results_table(sample, kResultsOnPage); results.rows.size() > 1) {
    report.figures_on_terminal = results.rows.size() > 1 + kHandful;
    if (report.figures_on_terminal) results.shown = Shown::on_page;
    report.tables.push_back(std::move(results));
  }

  Histogram histogram{report.title, sample.type, sample.axis, sample.has_reference, {}};
  for (const Family& family : sample.families) {
    histogram.series.push_back(series_of(family, sample));
  }
  if (!sample.singles.empty()) report.tables.push_back(singles_table(sample, sample.singles));
  add_singles(sample, histogram);
  if (const auto values = value_range(histogram.series); values && !sample.has_reference) {
    histogram.axis.origin = values->low;
    histogram.axis.quantity = "above least";
  }
  report.figures.emplace_back(std::move(histogram));

  report.notes = document["notes"].texts();
  report.verdict.text = document["verdict"].text();
  report.data = data(document, sample);
  if (rank_counts.size() > 1) report_rank_counts(document, sample, report);
  return report;
}

}  // namespace redscope
