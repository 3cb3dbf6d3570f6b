// Pairs the runs' values, and sets aside timings and what describes the launch.

#include <algorithm>
#include <cmath>

#include "analysis/compare/gauging.hpp"
#include "analysis/compare/printed_number.hpp"
#include "analysis/compare/timings.hpp"
#include "analysis/compare/variation.hpp"

namespace redscope {
namespace {

/// Two runs hardly take the same time to four digits, and noise from rounding starts far below
/// that.
constexpr double kSteadiestReducedTime = 1e-4;

}  // namespace

Judge::Judge(const ReferenceRun* reference, const JudgedRun& first, bool has_one_rank_count,
             std::set<std::string> settings)
    : reference_(reference),
      first_(first),
      has_one_rank_count_(has_one_rank_count),
      words_(std::move(settings)),
      calls_(first.observed, !has_one_rank_count) {
  calls_.add_groups(first.observed);
  unrounded_calls_ = calls_.keep_rounding_calls();
}

const CallPartners& Judge::partners_in(const JudgedRun& run) const {
  auto found = matched_.find(&run);
  if (found == matched_.end()) {
    found =
        matched_.try_emplace(&run, CallSequence(run.observed, !has_one_rank_count_), std::nullopt)
            .first;
    found->second.first.add_groups(run.observed);
    found->second.first.keep_rounding_calls();
    found->second.second.emplace(calls_, found->second.first);
  }
  return *found->second.second;
}

std::optional<std::vector<double>> Judge::values_in(const JudgedRun& run, std::size_t call) const {
  const SequencedCall* const partner = partners_in(run).of[call];
  if (partner == nullptr) return std::nullopt;
  const bool has_results =
      partner->row->results_by_part.size() == calls_.calls[call].row->results_by_part.size();
  return has_results ? values_of(*partner->row) : totals_of(*partner->row);
}

/// Those whose first difference is between two positive values, and over `least_share` of them;
/// with a share of 0, all that differ.
std::set<Judge::Column> Judge::columns_that_differ(const JudgedRun& a, const JudgedRun& b,
                                                   double least_share) const {
  std::map<Column, bool> found;
  for (std::size_t call = 0; call < calls_.calls.size(); ++call) {
    const auto [ours, theirs] = std::pair(values_in(a, call), values_in(b, call));
    for (std::size_t part = 0; ours && theirs && part < ours->size(); ++part) {
      const auto [x, y] = std::pair((*ours)[part], (*theirs)[part]);
      if (bits(x) == bits(y)) continue;
      const bool is_large =
          x >= 0 && y >= 0 &&
          std::abs(x - y) > least_share * size_of(*calls_.calls[call].row, part, x);
      found.try_emplace({calls_.calls[call].site, part}, least_share == 0 || is_large);
    }
  }
  std::set<Column> columns;
  for (const auto& [column, counts] : found) {
    if (counts) columns.insert(column);
  }
  return columns;
}

void Judge::learn_timings(const JudgedRun& run, const JudgedRun& repeat) {
  timed_columns_.merge(columns_that_differ(run, repeat, kSteadiestReducedTime));
  if (reference_ == nullptr) return;
  Variation variation(*reference_);
  variation.add_repeat(variation.add_order(run.reading), repeat.reading);
  for (const Spot spot : variation.differing()) {
    if (variation.behaviour(spot).is_timing) timings_.insert(spot);
  }
}

void Judge::clear_suspects(const JudgedRun& run, const JudgedRun& repeat) {
  const std::set<Column> unsteady = columns_that_differ(run, repeat, 0);
  std::erase_if(timed_columns_, [&](const Column& column) { return !unsteady.contains(column); });
}

/// Whether a run has as many lines of this skeleton for each rank as the first has.
bool Judge::is_printed_per_rank(std::uint64_t skeleton, std::string_view line,
                                const Reading& reading) const {
  const auto [counts, is_new] = line_counts_.try_emplace(&reading);
  if (is_new) counts->second = reference_->changed_line_counts(reading);
  const auto theirs = counts->second.find(skeleton);
  const std::uint64_t ours = reference_->line_count(skeleton);
  const auto ranks = static_cast<std::uint64_t>(first_.observed.run.ranks);
  return theirs != counts->second.end() && ours > 0 && ours % ranks == 0 &&
         theirs->second != ours && theirs->second > 0 &&
         words_.is_setting(static_cast<double>(theirs->second) * static_cast<double>(ranks) /
                           static_cast<double>(ours)) &&
         (ours == ranks || words_.excuse_line(line));
}

bool Judge::is_set_aside(Spot spot, const Reading& reading) const {
  const Printout& text = reference_->text();
  const std::string_view other = reference_->text_in(reading, spot);
  switch (spot.kind) {
    case Spot::Kind::number: {
      const TimingWords words = timing_words(text, spot.key);
      const auto [least, greatest] =
          std::minmax({printed_value(other), printed_value(text.number(spot.key))});
      // A timing that repeats, such as a coarse one or a size in memory, still depends on the
      // setting.
      const bool is_timing = differ_as_timings(least, greatest, greatest - least) &&
                             (words == TimingWords::clear ||
                              (words == TimingWords::possible && is_short_number(other) &&
                               is_short_number(text.number(spot.key))));
      const std::size_t line = text.numbers()[spot.key].line;
      // In the ranks' own files, such lines may be all the result that there is.
      const bool may_be_excused = !joins_ranks(source_of(text.sources(), line).name);
      return is_timing || timings_.contains(spot) || words_.excuse_number(text, spot.key, other) ||
             (may_be_excused &&
              is_printed_per_rank(text.lines()[line].skeleton, text.line(line), reading));
    }
    case Spot::Kind::missing_line:
      return words_.excuse_line(text.line(spot.key)) ||
             is_printed_per_rank(text.lines()[spot.key].skeleton, text.line(spot.key), reading);
    case Spot::Kind::extra_line: {
      const std::string& line = reading.extras.at(spot.key).text;
      return words_.excuse_line(line) || is_printed_per_rank(spot.key, line, reading);
    }
    case Spot::Kind::swapped_lines: return true;  // MPI does not order what ranks print
    default: {
      const auto field = reading.fields.find(spot.key);
      const bool is_one_element = spot.kind == Spot::Kind::data && field != reading.fields.end() &&
                                  field->second.elements == 1;
      return timings_.contains(spot) ||
             (is_one_element && words_.is_setting(field->second.worst.reference) &&
              words_.is_setting(field->second.worst.value));
    }
  }
}

bool Judge::differ(const JudgedRun& a, const JudgedRun& b) const {
  for (const Column& column : columns_that_differ(a, b, 0)) {
    if (!timed_columns_.contains(column) && !counting_columns_.contains(column)) return true;
  }
  if (reference_ == nullptr) return false;
  return std::ranges::any_of(reference_->differences(a.reading, b.reading), [&](Spot spot) {
    return std::ranges::any_of(std::array{&a, &b}, [&](const JudgedRun* run) {
      return run->reading.at(spot) && !is_set_aside(spot, run->reading);
    });
  });
}

bool Judge::starts_with_order(const JudgedRun& other) const {
  for (std::size_t call = 0; call < calls_.calls.size(); ++call) {
    const SequencedCall* const partner = partners_in(other).of[call];
    const SequencedCall& ours = calls_.calls[call];
    const bool is_set_aside =
        timed_columns_.contains({ours.site, 0}) || counting_columns_.contains({ours.site, 0});
    if (partner == nullptr || is_set_aside) continue;
    if (partner->row->totals != ours.row->totals) return false;
    if (values_of(*partner->row) != values_of(*ours.row)) return true;
  }
  return false;
}

}  // namespace redscope
