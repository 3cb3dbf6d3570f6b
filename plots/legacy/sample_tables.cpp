#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <map>

#include "plots/legacy/sample.hpp"
#include "plots/wording.hpp"

namespace redscope {
namespace {

using Family = SampleView::Family;
using NumberFormat = std::string (*)(Wide);

/// Builds a table with one column per family, and leaves out the rows that no family fills.
class FamilyTable {
 public:
  FamilyTable(const SampleView& sample, std::string title, const std::string& corner, Shown shown)
      : sample_(sample), table_{std::move(title), {}, shown} {
    table_.rows.push_back({corner});
    for (const Family& family : sample.families) table_.rows[0].push_back(family.style.name);
  }

  void add(const std::string& label, const std::function<std::string(const Family&)>& cell) {
    bool filled = false;
    Row row{label};
    for (const Family& family : sample_.families) {
      row.push_back(cell(family));
      filled = filled || !row.back().empty();
    }
    if (filled) table_.rows.push_back(std::move(row));
  }

  /// The number at `group.key`, divided by `unit`.
  void add_number(const std::string& label, const char* group, const char* key,
                  NumberFormat format = brief, Wide unit = 1) {
    add(label, [&](const Family& family) {
      const Field field = family.field[group][key];
      return field ? format(field.number() / unit) : "";
    });
  }

  [[nodiscard]] const Table& table() const { return table_; }

 private:
  const SampleView& sample_;
  Table table_;
};

/// An error in the unit of the report. The document's figure in ulps is the more precise where
/// the absolute one is subnormal, and overflows where the ulp is tiny.
Wide error_in_unit(const SampleView& sample, const Field& absolute, const Field& ulps) {
  if (sample.in_ulps() && ulps && std::isfinite(ulps.number())) return ulps.number();
  return sample.scaled(absolute);
}

std::string error_cell(const SampleView& sample, const Family& family, const char* absolute,
                       const char* ulps) {
  const Field error = family.field["error"];
  return error[absolute] ? brief(error_in_unit(sample, error[absolute], error[ulps])) : "";
}

Interval interval_in(const Field& pair) {
  const std::vector<Field> ends = pair.items();
  if (ends.size() != 2) pair.refuse("a pair of numbers");
  return {ends[0].number(), ends[1].number()};
}

std::string bias_cell(const SampleView& sample, const Family& family) {
  const Field error = family.field["error"];
  if (!error["mean"]) return "";
  std::string cell = brief_signed(error_in_unit(sample, error["mean"], error["mean_ulps"]));
  if (const Field interval = error[sample.in_ulps() ? "mean_interval_ulps" : "mean_interval"]) {
    const auto [low, high] = interval_in(interval);
    const Wide half = (high - low) / 2;
    const bool tiny = half > 0 && half < 1e-9L;  // its long exponent leaves room for one digit
    cell += " ±" + (tiny ? fmt::format("{:.0e}", half) : brief(half));
  }
  return cell;
}

/// A single tree leaves nothing to predict, and has nothing to agree with.
std::string predicted_cell(const SampleView& sample, const Family& family) {
  const Field predicted = family.field["predicted_rms"];
  return predicted && family.is_random() ? brief(sample.scaled(predicted)) : "";
}

std::string shared_cell(const Family& family) {
  return family.coverage == "one" ? "" : family.field["digits"]["shared"].count_digits();
}

std::string count_cell(const Field& count) { return count ? counted(count.count()) : ""; }

std::string trees_cell(const Family& family) {
  return family.coverage == "extremes" ? "extremes of all" : count_cell(family.field["trials"]);
}

std::string distinct_cell(const Family& family) {
  return family.results.empty() ? "" : counted(static_cast<Wide>(family.results.size()));
}

std::string trial_cell(const Family& family) {
  const Field trial = family.field["worst"]["trial"];
  return trial ? trial.count_digits() : "";
}

std::string heights_cell(const Family& family) {
  const Field heights = family.field["heights"];
  if (!heights) return "";
  const std::string least = heights["min"].count_digits();
  const std::string most = heights["max"].count_digits();
  if (least == most) return counted(heights["min"].count());
  return fmt::format("{} ({}-{})", brief(heights["mean"].number()), least, most);
}

void add_bias(const SampleView& sample, FamilyTable& table, const std::string& unit) {
  table.add("bias" + unit + (sample.is_sampled() ? " (±95%)" : ""),
            [&](const Family& family) { return bias_cell(sample, family); });
}

/// The prediction stands beside the measurement while both are short, and below it otherwise.
void add_rms(const SampleView& sample, FamilyTable& table) {
  constexpr std::size_t kWidestCell = 14;
  const auto rms = [&](const Family& f) { return error_cell(sample, f, "rms", "rms_ulps"); };
  const auto both = [&](const Family& family) {
    const std::string predicted = predicted_cell(sample, family);
    return rms(family) + (predicted.empty() ? "" : " (" + predicted + ")");
  };
  if (std::all_of(sample.families.begin(), sample.families.end(),
                  [&](const Family& family) { return both(family).size() <= kWidestCell; })) {
    table.add("RMS (predicted)", both);
  } else {
    table.add("RMS", rms);
    table.add("  predicted", [&](const Family& f) { return predicted_cell(sample, f); });
  }
}

}  // namespace

Table summary_table(const SampleView& sample) {
  FamilyTable table(sample, "", sample.in_ulps() ? "errors in ulps" : "", Shown::on_terminal);
  const bool all_single = std::all_of(sample.families.begin(), sample.families.end(),
                                      [](const Family& f) { return f.coverage == "one"; });
  if (!all_single && !sample.common_trials()) table.add("trees", trees_cell);
  if (!all_single) table.add("distinct results", distinct_cell);
  table.add("not finite", [](const Family& f) { return count_cell(f.field["not_finite"]); });
  add_bias(sample, table, "");
  add_rms(sample, table);
  table.add_number("  the tree's part", "tree_error", "rms", brief, sample.axis.unit);
  table.add("largest error",
            [&](const Family& f) { return error_cell(sample, f, "max_abs", "max_ulps"); });
  if (sample.in_ulps()) table.add_number("  absolute", "error", "max_abs");
  table.add_number("  relative", "error", "max_relative");
  table.add("  in trial", trial_cell);
  table.add("height (range)", heights_cell);
  table.add("shared digits", shared_cell);
  table.add_number("correct digits", "digits", "correct");
  return table.table();
}

Table full_table(const SampleView& sample) {
  const Wide unit = sample.axis.unit;
  const std::string in_unit = sample.in_ulps() ? ", ulps" : "";
  FamilyTable table(sample, "Families", "", Shown::on_page);
  const auto add_other_units = [&](const char* absolute, const char* relative,
                                   NumberFormat format) {
    if (sample.in_ulps()) table.add_number("  absolute", "error", absolute, format);
    table.add_number("  relative", "error", relative, format);
  };
  table.add("coverage", [](const Family& family) { return family.coverage; });
  table.add("trees", trees_cell);
  table.add("distinct results", distinct_cell);
  table.add("not finite", [](const Family& f) { return count_cell(f.field["not_finite"]); });
  table.add("shared digits", shared_cell);
  table.add_number("correct digits", "digits", "correct");
  add_bias(sample, table, in_unit);
  add_other_units("mean", "mean_relative", brief_signed);
  table.add("RMS error" + in_unit,
            [&](const Family& f) { return error_cell(sample, f, "rms", "rms_ulps"); });
  add_other_units("rms", "rms_relative", brief);
  table.add_number("  the tree's part" + in_unit, "tree_error", "rms", brief, unit);
  table.add("predicted RMS" + in_unit, [&](const Family& f) { return predicted_cell(sample, f); });
  table.add("largest error" + in_unit,
            [&](const Family& f) { return error_cell(sample, f, "max_abs", "max_ulps"); });
  add_other_units("max_abs", "max_relative", brief);
  table.add("  in trial", trial_cell);
  table.add_number("height bound" + in_unit, "tree", "height_bound", brief_bound, unit);
  table.add_number("running bound" + in_unit, "tree", "running_bound", brief_bound, unit);
  table.add("height (range)", [](const Family& family) {
    const Field height = family.field["tree"]["height"];
    return height ? count_cell(height) : heights_cell(family);
  });
  return table.table();
}

Table range_table(const SampleView& sample) {
  Table table{"Range of results", {{"", "least", "greatest"}}, Shown::on_page};
  for (const Family& family : sample.families) {
    Row& row = table.rows.emplace_back(Row{family.style.name});
    for (const Field& end : {family.field["least"], family.field["greatest"]}) {
      row.push_back(end ? shortest(end.number(), sample.type) : "");
    }
    if (family.coverage == "extremes") table.shown = Shown::everywhere;
  }
  return table;
}

std::vector<SharedResult> shared_results(const std::vector<Family>& singles) {
  std::map<double, std::vector<std::string>, bool (*)(double, double)> names(comes_before);
  for (const Family& single : singles) names[single.results[0].value].push_back(single.style.name);
  std::vector<SharedResult> results;
  results.reserve(names.size());
  for (auto& [value, list] : names) results.push_back({value, std::move(list)});
  return results;
}

Table singles_table(const SampleView& sample, const std::vector<Family>& singles) {
  constexpr std::size_t kWidestNames = 42;
  Table table{"Single orders", {{"", "result"}}};
  if (sample.has_reference) table.rows[0].emplace_back(sample.in_ulps() ? "error, ulps" : "error");
  for (const auto& [value, names] : shared_results(singles)) {
    for (const std::string& line : wrapped(joined(names, ", "), kWidestNames)) {
      table.rows.emplace_back(table.rows[0].size())[0] = line;
    }
    table.rows.back()[1] = shortest(value, sample.type);
    if (sample.has_reference) table.rows.back()[2] = brief_signed(sample.axis.position(value));
  }
  return table;
}

Table results_table(const SampleView& sample, std::size_t most) {
  const std::size_t columns = sample.families.size();
  std::map<double, Row, bool (*)(double, double)> counts(comes_before);
  Row header{"trees that give"};
  if (sample.has_reference) header.emplace_back(sample.in_ulps() ? "error, ulps" : "error");
  for (std::size_t column = 0; column < columns; ++column) {
    const Family& family = sample.families[column];
    if (family.results.empty() || family.results.size() > most) return {};
    header.push_back(family.style.name);
    for (const auto& result : family.results) {
      Row& row = counts.try_emplace(result.value, columns).first->second;
      row[column] = counted(std::stold(result.count));
    }
  }
  if (counts.size() > most) return {};
  Table table{"Distinct results", {header}, Shown::everywhere};
  for (const auto& [value, cells] : counts) {
    Row& row = table.rows.emplace_back(Row{shortest(value, sample.type)});
    if (sample.has_reference) row.push_back(brief_signed(sample.axis.position(value)));
    row.insert(row.end(), cells.begin(), cells.end());
  }
  return table;
}

}  // namespace redscope
