#include "plots/kinds/files_report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "plots/kinds/outputs.hpp"
#include "plots/wording.hpp"
#include "support/characters.hpp"

namespace redscope {
namespace {

using Item = ComparedItem;

constexpr std::size_t kItemsOnTerminal = 20;
constexpr std::size_t kWidestLabel = 24;  // so that the table fits 80 columns
constexpr std::size_t kMapsOnPage = 12;
constexpr std::size_t kRangesListed = 6;

/// In the order of Item::Outcome.
constexpr std::array kOutcomeLabels{"same",      "within tolerance", "differ",
                                    "only in A", "only in B",        "unreadable"};

std::string label_of(const Item& item) {
  return item.full_name().empty() ? "the file" : item.full_name();
}

std::vector<std::string> names_with(const FilesResult& result, Item::Outcome outcome) {
  std::vector<std::string> names;
  for (const Item& item : result.items) {
    if (item.outcome == outcome) names.push_back(label_of(item));
  }
  return names;
}

/// Those that both sides have and that are not the same, the worst first. A log's lone numbers,
/// which are often timings, come after its tables.
std::vector<const Item*> changed_items(const FilesResult& result) {
  std::vector<const Item*> changed;
  for (const Item& item : result.items) {
    if (item.outcome == Item::Outcome::differs || item.outcome == Item::Outcome::within_tolerance)
      changed.push_back(&item);
  }
  std::ranges::stable_sort(changed, {}, [](const Item* item) {
    return std::tuple(item->outcome != Item::Outcome::differs, item->kind == Item::Kind::attribute,
                      item->kind == Item::Kind::column && item->elements == 1,
                      item->digits_of_largest().value_or(-1), item->digits().value_or(-1));
  });
  return changed;
}

/// Lines count from 1, and all else from 0.
std::uint64_t first_index(const Item& item) { return item.kind == Item::Kind::column ? 1 : 0; }

std::string place_text(const Item& item, const Shape64& index) {
  if (item.kind == Item::Kind::column) return fmt::format("line {}", index.at(0) + 1);
  return index_text(index);
}

std::string ranges_text(const Item& item) {
  std::vector<std::string> axes;
  for (const auto& ranges : item.gaps->ranges) {
    std::vector<std::string> parts;
    for (const auto& [first, last] : ranges) {
      parts.push_back(std::to_string(first + first_index(item)));
      if (last > first) parts.back() += fmt::format("-{}", last + first_index(item));
    }
    if (parts.size() > kRangesListed) {
      parts.erase(parts.begin() + kRangesListed - 1, parts.end() - 1);
      parts[kRangesListed - 2] = "...";
    }
    axes.push_back(joined(parts, " "));
  }
  const std::string all = joined(axes, ", ");
  return item.kind == Item::Kind::column ? "lines " + all : "[" + all + "]";
}

std::string pair_text(const Item& item, const ElementPair& pair) {
  std::string text = fmt::format("{}{}{} against {}", place_text(item, pair.index),
                                 pair.index.empty() ? "" : ": ", pair.values[0], pair.values[1]);
  if (pair.ulps) text += fmt::format(", {} ulp{}", brief(*pair.ulps), *pair.ulps == 1 ? "" : "s");
  return text;
}

/// Sentences on what the table's figures leave out.
std::string details_of(const Item& item) {
  std::vector<std::string> parts = item.remarks;
  if (const auto& gaps = item.gaps) {
    if (item.digits()) {
      parts.push_back((gaps->count > 1 ? "worst " : "") + pair_text(item, gaps->worst));
      // The worst element may be one that is nearly 0.
      if (item.digits_of_largest() > *item.digits() + 1 && gaps->widest.index != gaps->worst.index)
        parts.push_back("widest " + pair_text(item, gaps->widest));
    }
    if (gaps->not_finite > 0 && gaps->count > 1)
      parts.push_back(counted(gaps->not_finite) + " with NaN, infinity or a fill value");
    if ((gaps->count > 1 && gaps->count < item.elements) || !item.digits())
      parts.push_back((gaps->are_ranges_exact ? "at " : "within ") + ranges_text(item));
    if (gaps->count < item.differing)
      parts.push_back(counted(item.differing - gaps->count) + " more within tolerance");
  }
  if (item.outcome == Item::Outcome::within_tolerance) parts.emplace_back("within tolerance");
  return joined(parts, "; ");
}

Table changes_table(std::span<const Item* const> changed, Shown shown) {
  Table table{
      "What differs", {{"", "differ", "of", "digits", "of largest", "max abs", "max rel"}}, shown};
  for (const Item* item : changed) {
    Row& row = table.rows.emplace_back(table.rows[0].size());
    const std::string label = printable(label_of(*item));
    const bool is_cut = shown == Shown::on_terminal && text_width(label) > kWidestLabel;
    row[0] = is_cut ? wrapped(label, kWidestLabel - 3)[0] + "..." : label;
    if (item->differing > 0) {
      row[1] = counted(item->gaps ? item->gaps->count : item->differing);
      row[2] = counted(item->elements);
    }
    if (item->digits()) {
      row[3] = std::to_string(*item->digits());
      row[4] = std::to_string(*item->digits_of_largest());
      row[5] = brief(item->gaps->widest.absolute);
      row[6] = brief(item->gaps->worst.relative);
    }
    table.details.push_back((is_cut ? label + ": " : "") + details_of(*item));
  }
  return table;
}

Row data_row(const Item& item) {
  const auto text = [](const auto& number) { return number ? fmt::format("{}", *number) : ""; };
  Row row{
      item.file,
      item.name,
      std::string(name(item.outcome)),
      std::to_string(item.elements),
      std::to_string(item.differing),
      std::to_string(item.gaps && item.outcome == Item::Outcome::differs ? item.gaps->count : 0),
      text(item.digits()),
      text(item.digits_of_largest()),
      text(item.rms()),
      joined(item.remarks, "; ")};
  if (const auto& gaps = item.gaps) {
    row.insert(row.end(),
               {fmt::format("{}", gaps->widest.absolute), fmt::format("{}", gaps->worst.relative),
                place_text(item, gaps->worst.index), gaps->worst.values[0], gaps->worst.values[1],
                text(gaps->worst.ulps), ranges_text(item)});
  }
  return row;
}

/// "3 variables and 1 attribute", of the items that `counts` takes.
template <class Counts>
std::string counted_items(const FilesResult& result, Counts counts) {
  constexpr std::array kNouns{"file", "variable", "attribute", "column", "text", "binary file"};
  std::array<std::size_t, kNouns.size()> by_kind{};
  for (const Item& item : result.items) {
    if (counts(item)) ++by_kind[static_cast<std::size_t>(item.kind)];
  }
  std::vector<std::string> parts;
  for (std::size_t kind = 0; kind < kNouns.size(); ++kind) {
    if (by_kind[kind] > 0) parts.push_back(counted(by_kind[kind], kNouns[kind]));
  }
  if (parts.size() < 2) return joined(parts, "");
  return joined({parts.begin(), parts.end() - 1}, ", ") + " and " + parts.back();
}

std::string fewest_digits(const std::vector<const Item*>& changed) {
  const Item* worst = nullptr;
  for (const Item* item : changed) {
    if (item->digits() && item->outcome == changed[0]->outcome &&
        (worst == nullptr || item->digits() < worst->digits())) {
      worst = item;
    }
  }
  if (worst == nullptr) return "";
  return fmt::format(" The worst element, in {}, keeps {}.", label_of(*worst),
                     *worst->digits() == 0 ? "no digit" : counted(*worst->digits(), "digit"));
}

Verdict verdict_of(const FilesResult& result, const std::vector<const Item*>& changed) {
  const auto with = [&](Item::Outcome outcome) {
    return counted_items(result, [&](const Item& item) { return item.outcome == outcome; });
  };
  std::vector<std::string> findings;
  if (const std::string some = with(Item::Outcome::differs); !some.empty())
    findings.push_back((result.rules.has_tolerance() ? "beyond tolerance in " : "in ") + some);
  if (const std::string some = with(Item::Outcome::only_in_a); !some.empty())
    findings.push_back("only A has " + some);
  if (const std::string some = with(Item::Outcome::only_in_b); !some.empty())
    findings.push_back("only B has " + some);
  const std::string found = joined(findings, "; ");
  if (const std::string some = with(Item::Outcome::unreadable); !some.empty()) {
    return {Status::bad_usage,
            fmt::format("INCOMPLETE: {} could not be read.{}", some,
                        found.empty() ? "" : " The rest differs: " + found + ".")};
  }
  if (!found.empty()) {
    const bool has_gap = !changed.empty() && changed[0]->outcome == Item::Outcome::differs;
    return {Status::finding, "DIFFERENT: " + found + "." + (has_gap ? fewest_digits(changed) : "")};
  }
  // Attributes are no data, unless the user has asked for them.
  const std::vector<std::string>& wanted = result.rules.variables;
  const bool wants_attributes =
      std::ranges::any_of(wanted, [](const std::string& name) { return contains(name, '@'); });
  const auto holds_data = [&](const Item& item) {
    return item.elements > 0 && (item.kind != Item::Kind::attribute || wants_attributes) &&
           (item.kind != Item::Kind::lines || wanted.empty());
  };
  if (std::ranges::none_of(result.items, holds_data))
    return {Status::inconclusive, "Inconclusive: there were no data to compare."};
  const std::string all = counted_items(result, [](const Item& item) { return item.elements > 0; });
  if (changed.empty()) return {Status::fine, "Same: " + all + "."};
  return {Status::fine, "Within tolerance: " + all + "." + fewest_digits(changed)};
}

/// What is taken for no difference, and still worth knowing.
void note_what_passed(const FilesResult& result, Report& report) {
  const auto note = [&](const char* label, auto describe) {
    std::vector<std::string> places;
    for (const Item& item : result.items) {
      if (const std::string text = describe(item); !text.empty())
        places.push_back(fmt::format("{} ({})", label_of(item), text));
    }
    if (!places.empty()) report.facts.push_back({label, some_of(places)});
  };
  note("other types", [](const Item& item) {
    return item.outcome == Item::Outcome::same ? joined(item.remarks, "; ") : "";
  });
  note("NaN in both", [](const Item& item) { return item.nans > 0 ? counted(item.nans) : ""; });
  note("0 against -0",
       [](const Item& item) { return item.zero_signs > 0 ? counted(item.zero_signs) : ""; });
}

void add_file_facts(const FilesResult& result, Report& report) {
  const DiffRules& rules = result.rules;
  if (rules.has_tolerance()) {
    std::vector<std::string> parts;
    if (rules.abs_tol > 0) parts.push_back(fmt::format("{} absolute", rules.abs_tol));
    if (rules.rel_tol > 0) parts.push_back(fmt::format("{} relative", rules.rel_tol));
    report.facts.push_back({"tolerance", joined(parts, ", or ")});
  }
  const auto list = [&](const char* label, const std::vector<std::string>& names) {
    if (names.empty()) return;
    report.facts.push_back({label, some_of(names), Shown::on_terminal});
    report.facts.push_back({label, joined(names, ", "), Shown::on_page});
  };
  for (const Item::Outcome outcome :
       {Item::Outcome::same, Item::Outcome::only_in_a, Item::Outcome::only_in_b})
    list(kOutcomeLabels[static_cast<std::size_t>(outcome)], names_with(result, outcome));
  list("left out", result.left_out);
  for (const Item& item : result.items) {
    if (item.outcome == Item::Outcome::unreadable)
      report.facts.push_back({"unreadable", joined(item.remarks, "; ")});
  }
  note_what_passed(result, report);
}

FieldMap map_of_item(const Item& item) {
  FieldMap map = map_of(item.shape, item.gaps->worst.index, item.gaps->tiles);
  map.title = fmt::format("Digits that agree in {}", label_of(item));
  if (item.kind == Item::Kind::column) map.columns.label = "line, from 0";
  return map;
}

/// For where no array has a map.
Chart outcomes_chart(const FilesResult& result) {
  Chart::Panel panel{"", {""}, {"variables, columns and files"}};
  constexpr std::array<std::size_t, kOutcomeLabels.size()> kColours{2, 6, 5, 3, 3, 0};
  std::size_t most = 1;
  for (const Item::Outcome outcome : all_values<Item::Outcome>()) {
    const auto at = static_cast<std::size_t>(outcome);
    const std::size_t count = names_with(result, outcome).size();
    most = std::max(most, count);
    panel.x.ticks.emplace_back(at, kOutcomeLabels[at]);
    panel.curves.push_back({"",
                            kColours[at],
                            Curve::Style::bars,
                            {{static_cast<double>(at), static_cast<double>(count), 0}}});
  }
  for (const std::size_t count : {std::size_t{0}, most / 2, most})
    panel.y.ticks.emplace_back(count, counted(count));
  return {fmt::format("{} against {}", result.paths[0], result.paths[1]), {panel}};
}

}  // namespace

Report report_of(const FilesResult& result) {
  const std::vector<const Item*> changed = changed_items(result);
  Report report;
  report.title = fmt::format("{} (A) against {} (B)", result.paths[0], result.paths[1]);
  report.verdict = verdict_of(result, changed);
  report.is_verdict_first = true;
  report.notes = result.remarks;
  add_file_facts(result, report);
  if (!changed.empty()) {
    const std::size_t shown = std::min(changed.size(), kItemsOnTerminal);
    report.tables = {changes_table(std::span(changed).first(shown), Shown::on_terminal),
                     changes_table(changed, Shown::on_page)};
    if (shown < changed.size()) {
      report.facts.push_back({"not shown",
                              counted(changed.size() - shown) + " more; --plot FILE.csv lists all",
                              Shown::on_terminal});
    }
  }
  for (const Item* item : changed) {
    if (!item->digits() || item->gaps->tiles.size() < 2 || item->elements < 2) continue;
    if (report.figures.empty()) {
      report.figures.emplace_back(map_of_item(*item));
      report.figures_on_terminal = item->gaps->count > 1 && item->shape.size() > 1;
    }
    if (report.sections.size() < kMapsOnPage)
      report.sections.push_back({label_of(*item), {}, {map_of_item(*item)}, {details_of(*item)}});
  }
  if (report.figures.empty()) {
    report.figures.emplace_back(outcomes_chart(result));
    report.figures_on_terminal = false;
  }
  if (report.verdict.status == Status::finding && !fewest_digits(changed).empty())
    report.notes.emplace_back("Two files cannot tell rounding from a bug. redscope explain can.");
  report.data = {{"file", "name", "outcome", "elements", "differing", "beyond_tolerance", "digits",
                  "digits_of_largest", "rms", "remarks", "max_absolute", "max_relative", "worst",
                  "worst_a", "worst_b", "worst_ulps", "ranges"}};
  for (const Item& item : result.items)
    report.data.emplace_back(data_row(item)).resize(report.data[0].size());
  return report;
}

}  // namespace redscope
