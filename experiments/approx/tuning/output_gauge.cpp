#include "experiments/approx/tuning/output_gauge.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "analysis/compare/clock_effects.hpp"
#include "analysis/compare/printed_number.hpp"

namespace redscope::approx {
namespace {

/// Then their numbers pair off in order.
bool have_same_words(const Printout& one, const Printout& other) {
  const auto words_of = [](const Printout& printout) {
    std::vector<std::pair<std::uint64_t, std::uint32_t>> words;
    for (const Printout::Line& line : printout.lines())
      if (!line.is_left_out) words.emplace_back(line.skeleton, line.numbers);
    return words;
  };
  return words_of(one) == words_of(other);
}

}  // namespace

OutputGauge::OutputGauge(Printout plain, const std::array<Printout, 3>& clocked)
    : plain_(std::move(plain)), is_timing_(plain_.numbers().size()) {
  const auto can_pair = [&](const Printout& other) { return have_same_words(plain_, other); };
  if (!std::ranges::all_of(clocked, can_pair)) return;
  for (std::size_t id = 0; id < is_timing_.size(); ++id) {
    const auto value_in = [&](std::size_t run) { return printed_value(clocked[run].number(id)); };
    is_timing_[id] = follows_clock({value_in(0), {value_in(1), value_in(2)}});
  }
}

std::optional<OutputGauge::Worst> OutputGauge::worst_of(const Printout& output) const {
  if (!have_same_words(plain_, output)) return std::nullopt;
  struct Column {
    std::uint32_t line;
    double changes = 0;
    double sizes = 0;
  };
  std::map<std::pair<std::uint64_t, std::size_t>, Column> columns;
  for (std::size_t id = 0; id < is_timing_.size(); ++id) {
    if (is_timing_[id]) continue;
    const std::uint32_t index = plain_.numbers()[id].line;
    const Printout::Line& line = plain_.lines()[index];
    Column& column =
        columns.try_emplace({line.skeleton, id - line.first_number}, Column{index}).first->second;
    const double value = printed_value(plain_.number(id));
    if (std::isfinite(value)) column.sizes += std::abs(value);
    if (output.number(id) != plain_.number(id))
      column.changes += std::abs(printed_value(output.number(id)) - value);
  }
  Worst worst;
  for (const auto& [place, column] : columns) {
    const double error = column.changes == 0          ? 0
                         : std::isnan(column.changes) ? HUGE_VAL
                                                      : column.changes / column.sizes;
    if (error > worst.error) worst = {error, std::string(plain_.line(column.line))};
  }
  return worst;
}

std::size_t OutputGauge::results() const {
  return static_cast<std::size_t>(std::ranges::count(is_timing_, false));
}

std::vector<std::string> OutputGauge::timing_lines() const {
  std::vector<std::string> lines;
  std::set<std::uint64_t> seen;
  for (std::size_t id = 0; id < is_timing_.size(); ++id) {
    const std::uint32_t line = plain_.numbers()[id].line;
    if (is_timing_[id] && seen.insert(plain_.lines()[line].skeleton).second)
      lines.emplace_back(plain_.line(line));
  }
  return lines;
}

}  // namespace redscope::approx
