// The report on how a sum moves with the number of ranks.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "plots/legacy/sample.hpp"
#include "plots/wording.hpp"

namespace redscope {
namespace {

constexpr double kMissing = std::numeric_limits<double>::quiet_NaN();

/// The families and the single orders, which have a result at every count.
struct Sweep {
  const SampleView& sample;
  std::vector<Field> counts;

  [[nodiscard]] double in_unit(const Field& error) const {
    return error ? static_cast<double>(sample.scaled(error)) : kMissing;
  }
  [[nodiscard]] double error_of(const Field& value) const {
    return value ? static_cast<double>(sample.axis.position(value.number())) : kMissing;
  }
  [[nodiscard]] std::string unit() const { return sample.in_ulps() ? " (ulps)" : ""; }
};

std::string cell(double number, std::string (*format)(Wide)) {
  return std::isnan(number) ? "" : format(number);
}

Table sweep_table(const Sweep& sweep) {
  Table table{"By rank count", {{"ranks", "local error"}}};
  for (const auto& family : sweep.sample.families) table.rows[0].push_back(family.style.name);
  table.rows[0].insert(table.rows[0].end(), {"all errors", "digits"});
  for (const Field& count : sweep.counts) {
    Row row{counted(count["ranks"].count()),
            cell(sweep.in_unit(count["local_error"]), brief_signed)};
    for (const auto& family : sweep.sample.families) {
      row.push_back(
          cell(sweep.in_unit(count["families"][family.field.key()]["tree_error"]["rms"]), brief));
    }
    double least = kMissing;
    double greatest = kMissing;
    double digits = kMissing;
    for (const Field& family : count["families"].members()) {
      least = std::fmin(least, sweep.error_of(family["least"]));
      greatest = std::fmax(greatest, sweep.error_of(family["greatest"]));
      digits = std::fmin(digits, family["digits"]["correct"].number());
    }
    row.push_back(cell(least, brief_signed) +
                  (least < greatest ? " to " + brief_signed(greatest) : ""));
    row.push_back(cell(digits, brief));
    table.rows.push_back(std::move(row));
  }
  return table;
}

/// The whole error of each algorithm at each count.
Table algorithms_table(const Sweep& sweep) {
  Table table{"Error of each algorithm" + sweep.unit(), {{"ranks"}}, Shown::on_page};
  for (const Field& count : sweep.counts) table.rows[0].push_back(counted(count["ranks"].count()));
  for (const auto& single : sweep.sample.singles) {
    if (!sweep.counts[0]["families"][single.field.key()]) continue;
    Row& row = table.rows.emplace_back(Row{single.style.name});
    for (const Field& count : sweep.counts) {
      row.push_back(
          cell(sweep.error_of(count["families"][single.field.key()]["least"]), brief_signed));
    }
  }
  return table;
}

Chart sweep_chart(const Sweep& sweep, const std::string& title) {
  using enum Curve::Style;
  const Axis ranks{"ranks", true};
  Chart::Panel whole{"Least to greatest error of the result", ranks, {"error" + sweep.unit()}};
  Chart::Panel parts{
      "Size of the local error, and RMS of each tree's own", ranks, {"size" + sweep.unit(), true}};
  const auto add = [&](Chart::Panel& panel, Curve curve, const auto& point_at) {
    for (const Field& count : sweep.counts) {
      const auto [y, top] = point_at(count);
      curve.points.push_back({count["ranks"].number(), y, top});
    }
    panel.curves.push_back(std::move(curve));
  };
  const auto add_order = [&](const Field& order, const std::string& name, std::size_t colour,
                             Curve::Style range_style, Curve::Style size_style) {
    add(whole, {name, colour, range_style}, [&](const Field& count) {
      const Field family = count["families"][order.key()];
      return std::pair(sweep.error_of(family["least"]), sweep.error_of(family["greatest"]));
    });
    add(parts, {name, colour, size_style}, [&](const Field& count) {
      return std::pair(sweep.in_unit(count["families"][order.key()]["tree_error"]["rms"]), 0.0);
    });
  };
  for (const auto& family : sweep.sample.families) {
    const bool is_one = family.coverage == "one";
    add_order(family.field, family.style.name, family.style.colour, is_one ? line : band, line);
  }
  for (const auto& single : sweep.sample.singles) {
    if (sweep.counts[0]["families"][single.field.key()]) {
      add_order(single.field, "library algorithms", 4, points, points);
    }
  }
  add(whole, {"local error", 5, line_and_points},
      [&](const Field& count) { return std::pair(sweep.in_unit(count["local_error"]), 0.0); });
  add(parts, {"local error", 5, line_and_points}, [&](const Field& count) {
    return std::pair(std::abs(sweep.in_unit(count["local_error"])), 0.0);
  });
  return {title, {whole, parts}};
}

std::vector<Row> sweep_data(const Sweep& sweep) {
  std::vector<Row> rows{
      {"ranks", "family", "least", "greatest", "local_error", "tree_rms", "rms", "max_abs"}};
  const auto number = [](const Field& field) {
    return field ? fmt::format("{}", field.number()) : "";
  };
  for (const Field& count : sweep.counts) {
    for (const Field& family : count["families"].members()) {
      rows.push_back({count["ranks"].count_digits(), family.key(), number(family["least"]),
                      number(family["greatest"]), number(count["local_error"]),
                      number(family["tree_error"]["rms"]), number(family["error"]["rms"]),
                      number(family["error"]["max_abs"])});
    }
  }
  return rows;
}

}  // namespace

void report_rank_counts(const Field& document, const SampleView& sample, Report& report) {
  const Sweep sweep{sample, document["by_ranks"].items()};
  report.data = sweep_data(sweep);
  std::erase_if(report.facts,
                [](const Fact& fact) { return fact.label == "bounds" || fact.label == "trees"; });
  report.facts.push_back({"ranks", fmt::format("{} layout; seed {}", document["layout"].text(),
                                               document["run"]["seed"].count_digits())});
  report.tables.clear();
  report.figures.clear();
  if (!sample.has_reference) return;
  report.facts.push_back(
      {"table", fmt::format("errors{}: what the ranks' own loops lose, then the RMS of "
                            "what each family's trees add to that",
                            sample.in_ulps() ? " in ulps" : "")});
  report.tables.push_back(sweep_table(sweep));
  if (Table table = algorithms_table(sweep); table.rows.size() > 1)
    report.tables.push_back(std::move(table));
  std::vector<SampleView::Family> serial = sample.singles;
  std::erase_if(serial, [&](const auto& single) {
    return bool(sweep.counts[0]["families"][single.field.key()]);
  });
  if (!serial.empty()) report.tables.push_back(singles_table(sample, serial));
  report.figures.emplace_back(sweep_chart(sweep, report.title));
}

}  // namespace redscope
