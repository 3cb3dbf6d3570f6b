#include "src/input/summary_rows.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "src/input/fields.hpp"
#include "support/characters.hpp"
#include "support/number_words.hpp"

namespace redscope {
namespace {

bool labels_summary(std::string_view cell) {
  constexpr std::array<std::string_view, 10> kLabels{"total",   "totals", "subtotal", "grand total",
                                                     "sum",     "summe",  "gesamt",   "mean",
                                                     "average", "avg"};
  if (cell.empty() || !is_letter(cell[0])) return false;
  const std::string label = lower_case(trim(cell.substr(0, cell.find_first_of(":("))));
  return label.starts_with("total ") || std::ranges::find(kLabels, label) != kLabels.end();
}

/// The margin is chosen to cover cells that were printed with three digits.
bool is_printed_form_of(double cell, double sum) {
  return std::abs(cell - sum) <= 0.005 * std::abs(sum);
}

/// `places` rise.
void erase_places(std::vector<double>& values, const std::vector<std::size_t>& places) {
  std::size_t kept = 0;
  auto place = places.begin();
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (place != places.end() && *place == i) {
      ++place;
    } else {
      values[kept++] = values[i];
    }
  }
  values.resize(kept);
}

}  // namespace

void SummaryRows::watch(const std::vector<std::string_view>& cells, std::size_t line,
                        std::size_t values_before) {
  const auto label = std::ranges::find_if(cells, [](auto cell) { return !cell.empty(); });
  const bool is_summary = label != cells.end() && labels_summary(*label);
  if (is_summary) labelled_.push_back({excerpt(*label), line, values_before});
  closing_ = is_summary ? closing_ + 1 : 0;
  if (cells[0].empty()) ++unlabelled_;
  unlabelled_last_.line = cells[0].empty() && !is_summary ? line : 0;
  unlabelled_last_.values_before = values_before;
}

bool SummaryRows::has_closing() const {
  return closing_ > 0 && labelled_[labelled_.size() - closing_].values_before > 0;
}

std::size_t SummaryRows::values_before_closing(std::size_t values) const {
  return has_closing() ? labelled_[labelled_.size() - closing_].values_before : values;
}

void SummaryRows::settle(Numbers& numbers, bool has_one_value_to_a_row) const {
  std::vector<Row> doubtful = labelled_;
  if (has_closing()) {
    const Row& first = labelled_[labelled_.size() - closing_];
    numbers.notes.push_back(fmt::format("The closing summary, from line {} (\"{}\"), was left out.",
                                        first.line, first.label));
    doubtful.resize(doubtful.size() - closing_);
  }
  if (unlabelled_ == 1 && unlabelled_last_.line > 0 && unlabelled_last_.values_before > 0)
    doubtful.push_back(unlabelled_last_);

  const std::vector<double>& values =
      (numbers.unrounded.empty() ? numbers.arrays : numbers.unrounded)[0];
  std::vector<std::size_t> totals;
  const Row* first_total = nullptr;
  const Row* first_kept = nullptr;
  double of_block = 0;
  double of_all = 0;
  for (std::size_t next = 0; const Row& row : doubtful) {
    for (; next < row.values_before; ++next) {
      of_block += values[next];
      of_all += values[next];
    }
    const bool is_total =
        has_one_value_to_a_row && next > 0 &&
        (is_printed_form_of(values[next], of_block) || is_printed_form_of(values[next], of_all));
    if (!is_total) {
      if (first_kept == nullptr) first_kept = &row;
      continue;
    }
    if (first_total == nullptr) first_total = &row;
    totals.push_back(next++);
    of_block = 0;
  }
  if (first_total != nullptr) {
    for (std::vector<double>& array : numbers.arrays) erase_places(array, totals);
    for (std::vector<double>& array : numbers.unrounded) erase_places(array, totals);
    numbers.notes.push_back(fmt::format(
        "Line {} holds the sum of rows above it, and was left out{}.", first_total->line,
        totals.size() > 1 ? " with " + counted(totals.size() - 1, "more such line") : ""));
  }
  if (first_kept == nullptr) return;
  numbers.notes.push_back(
      first_kept->label.empty()
          ? fmt::format(
                "Line {} starts with an empty cell, as a total might, but was read as data.",
                first_kept->line)
          : fmt::format("Line {} (\"{}\") looks like a summary, but was read as data.",
                        first_kept->line, first_kept->label));
}

}  // namespace redscope
