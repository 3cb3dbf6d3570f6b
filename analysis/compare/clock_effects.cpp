#include "analysis/compare/clock_effects.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/compare/evidence.hpp"
#include "analysis/compare/printed_number.hpp"

namespace redscope {
namespace {

/// Work that is shared out by timers rounds in another way, but moves its results less than this.
constexpr double kLeastChange = 1e-6;

/// Threads and polling loops read the clock unequally often, so their timings do not quite repeat.
constexpr double kUnsteadiness = 0.3;

/// Seconds since 1970 as a controlled clock gives them, or thousandths of those, and so on.
bool is_date(double value) {
  return std::ranges::any_of(std::array{1.0, 1e3, 1e6, 1e9}, [&](double unit) {
    return value / unit >= 0x1p30 && value / unit < 0x1p31;
  });
}

std::uint64_t skeleton_of(const ReferenceRun& reference, Spot spot) {
  const Printout& text = reference.text();
  if (spot.kind == Spot::Kind::extra_line) return spot.key;
  return text.lines()[spot.kind == Spot::Kind::number ? text.numbers()[spot.key].line : spot.key]
      .skeleton;
}

std::pair<std::uint64_t, std::size_t> column_of(const ReferenceRun& reference, Spot number) {
  const Printout& text = reference.text();
  const Printout::Line& line = text.lines()[text.numbers()[number.key].line];
  return {line.skeleton, number.key - line.first_number};
}

std::vector<double> numbers_at(const ReferenceRun& reference, std::span<const Reading* const> runs,
                               Spot spot) {
  std::vector<double> values;
  for (const Reading* run : runs) {
    if (const auto text = reference.number_in(*run, spot.key))
      values.push_back(printed_value(*text));
  }
  return values;
}

bool is_variable_timed(const ClockRuns& runs, Spot spot) {
  const auto gap_in = [&](const Reading* run) {
    const auto found = run->fields.find(spot.key);
    return found != run->fields.end() && found->second.differing > 0 ? &found->second : nullptr;
  };
  const FieldGap* const gap = gap_in(runs.retimed[0]);
  if (gap == nullptr || gap->worst.relative() <= kLeastChange) return false;
  if (gap->elements == 1) {
    const auto value_in = [&](const Reading* run) {
      const FieldGap* const own = gap_in(run);
      return own == nullptr ? gap->worst.reference : own->worst.value;
    };
    ClockSamples samples{value_in(runs.first), {}, {}};
    for (const Reading* run : runs.retimed) samples.retimed.push_back(value_in(run));
    for (const Reading* run : runs.same_ticks) samples.same_ticks.push_back(value_in(run));
    return follows_clock(samples);
  }
  // An array is known only by a digest, so it must repeat exactly.
  const auto is_as_retimed = [&](const Reading* run) {
    return run->at(spot) == runs.retimed[0]->at(spot);
  };
  return std::ranges::all_of(runs.retimed, is_as_retimed) &&
         std::ranges::none_of(runs.same_ticks, is_as_retimed);
}

}  // namespace

bool follows_clock(const ClockSamples& samples) {
  const double first = samples.first;
  if (samples.retimed.size() < 2) return false;
  const double retimed = samples.retimed[0];
  const double change = distance_between(first, retimed);
  const auto are_all = [](const std::vector<double>& values, auto holds) {
    return std::ranges::all_of(values, holds);
  };
  // A race may strike in any run. Under the first run's clock, a timing stays near the first run's.
  const auto is_near_first = [&](double value) {
    return distance_between(value, first) < kUnsteadiness * change;
  };
  if (is_date(first)) {
    const auto is_other_date = [&](double value) {
      return is_date(value) && change > 1e-3 * first;
    };
    if (are_all(samples.retimed, is_other_date) && are_all(samples.same_ticks, is_near_first))
      return true;
  }
  // A choice between a few results, as by a seed, is no timing.
  if (samples.real == first || samples.real == retimed) return false;
  const double larger = std::fmax(std::abs(first), std::abs(retimed));
  if (change == 0 || (std::isfinite(change) && change <= kLeastChange * larger)) return false;
  const bool is_far = change > kUnsteadiness * larger;
  const auto is_near_retimed = [&](double value) {
    return distance_between(value, retimed) <= (is_far ? kUnsteadiness : kLeastChange) * change &&
           (std::isfinite(change) || std::isfinite(value) == std::isfinite(retimed));
  };
  return are_all(samples.retimed, is_near_retimed) && are_all(samples.same_ticks, is_near_first);
}

void ClockEffects::add(const ReferenceRun& reference, const ClockRuns& runs) {
  if (runs.retimed.size() < 2) return;
  for (const Spot spot : reference.differences(*runs.first, *runs.retimed[0])) {
    if (spot.kind == Spot::Kind::number) add_number(reference, runs, spot);
    if (spot.kind != Spot::Kind::data || !reference.items()[spot.key].variable) continue;
    if (is_variable_timed(runs, spot)) spots_.insert(spot);
  }
  add_lines(reference, runs);
  add_coarse_timings(reference, runs);
}

void ClockEffects::add_number(const ReferenceRun& reference, const ClockRuns& runs, Spot spot) {
  const auto first = reference.number_in(*runs.first, spot.key);
  if (!first) return;
  ClockSamples samples{printed_value(*first), numbers_at(reference, runs.retimed, spot),
                       numbers_at(reference, runs.same_ticks, spot)};
  constexpr std::size_t kDigitsPastChance = 5;
  const auto real = runs.real == nullptr ? std::nullopt : reference.number_in(*runs.real, spot.key);
  if (real && significant_places(*real).size() >= kDigitsPastChance && !is_whole_number(*real) &&
      !real->ends_with("00")) {
    samples.real = printed_value(*real);
  }
  // Beside a date, a whole number that only the date changes is a part of it, as in 04-05-06.
  const bool is_part_of_date =
      reference.text().lines()[reference.text().numbers()[spot.key].line].has_date &&
      is_whole_number(*first) && std::abs(samples.first) <= 60 &&
      std::ranges::all_of(samples.same_ticks, [&](double one) { return one == samples.first; });
  if (!is_part_of_date && !follows_clock(samples)) return;
  spots_.insert(spot);
  timed_lines_.insert(skeleton_of(reference, spot));
  timed_columns_.insert(column_of(reference, spot));
}

void ClockEffects::add_lines(const ReferenceRun& reference, const ClockRuns& runs) {
  std::map<std::uint64_t, std::vector<std::uint64_t>> counts;  // in the first and the retimed runs
  std::vector<const Reading*> all{runs.first};
  all.insert(all.end(), runs.retimed.begin(), runs.retimed.end());
  for (std::size_t run = 0; run < all.size(); ++run) {
    for (const auto& [skeleton, count] : reference.changed_line_counts(*all[run]))
      counts.try_emplace(skeleton, all.size(), reference.line_count(skeleton)).first->second[run] =
          count;
  }
  for (const auto& [skeleton, by_run] : counts) {
    if (std::ranges::count(by_run, by_run[0]) == 1) uneven_lines_.insert(skeleton);
  }
  for (const Reading* run : runs.same_ticks) {
    const auto own = reference.changed_line_counts(*run);
    std::erase_if(uneven_lines_, [&](std::uint64_t skeleton) {
      const auto count = own.find(skeleton);
      return counts.contains(skeleton) &&
             counts[skeleton][0] !=
                 (count == own.end() ? reference.line_count(skeleton) : count->second);
    });
  }
}

/// A timing of few digits may show only under the machine's clock. And a share of the time may
/// change too little to tell, but stands in a line with timings.
void ClockEffects::add_coarse_timings(const ReferenceRun& reference, const ClockRuns& runs) {
  std::vector<const Reading*> others = runs.retimed;
  if (runs.real != nullptr) others.push_back(runs.real);
  for (const Reading* run : others) {
    for (const Spot spot : reference.differences(*runs.first, *run)) {
      if (spot.kind != Spot::Kind::number) continue;
      const auto [ours, theirs] = std::pair(reference.number_in(*runs.first, spot.key),
                                            reference.number_in(*run, spot.key));
      if (!ours || !theirs || !(is_short_number(*ours) || is_short_number(*theirs))) continue;
      const auto is_as_first = [&](const Reading* one) {
        return one->at(spot) == runs.first->at(spot);
      };
      const bool is_only_real = std::ranges::all_of(runs.retimed, is_as_first);
      // A whole number may name the slowest rank, as its like on other lines does.
      const bool is_timing =
          is_whole_number(*ours) && is_whole_number(*theirs)
              ? timed_columns_.contains(column_of(reference, spot))
              : is_only_real || timed_lines_.contains(skeleton_of(reference, spot));
      if (is_timing) spots_.insert(spot);
    }
  }
}

bool ClockEffects::covers(const ReferenceRun& reference, Spot spot) const {
  if (spot.kind == Spot::Kind::missing_line || spot.kind == Spot::Kind::extra_line)
    return uneven_lines_.contains(skeleton_of(reference, spot));
  return spots_.contains(spot);
}

}  // namespace redscope
