#include "analysis/compare/timings.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "analysis/compare/printed_number.hpp"
#include "analysis/compare/printout.hpp"
#include "analysis/compare/words.hpp"

namespace redscope {
namespace {

constexpr std::string_view kClearLabels =
    " walltime wallclock wtime cpu cputime elapsed clock execution runtime took timer timers timing"
    " timings pid performance throughput bandwidth speedup flops mflop mflops gflop gflops gup"
    " memory mem rss date created creation timestamp ";
constexpr std::string_view kPossibleLabels = " time times sec secs seconds duration ";
constexpr std::string_view kClearUnits =
    " cpu wall flops mflop mflops gflop gflops tflops mlups kb mb gb kib mib gib kbytes mbytes"
    " gbytes ";
constexpr std::string_view kTimeUnits =
    " s sec secs second seconds ms msec us usec ns milliseconds microseconds minutes ";
constexpr std::string_view kCountedPerTime =
    " steps timesteps step it its iter iters iterations ops updates cells samples ";
/// After a timing's word, these show that it was not the subject: "time step", "time average".
constexpr std::string_view kResultLabels =
    " residual error errors energy norm mass value result drift sum averaged integral level ";
/// Between the numbers of one timing: "time 1.2 min 1.1 max 1.3".
constexpr std::string_view kConnectives = " min max avg ave mean total ";

TimingWords by_label(std::span<const std::string> words) {
  TimingWords found = TimingWords::none;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::string before = i > 0 ? words[i - 1] : "";
    const bool is_wall_time = words[i] == "time" && before == "wall";
    const bool is_simulated = before == "time" && is_among(words[i], " step steps average ");
    if (is_among(words[i], kPossibleLabels)) found = std::max(found, TimingWords::possible);
    if (is_among(words[i], kClearLabels) || is_wall_time) found = TimingWords::clear;
    if (is_among(words[i], kResultLabels) || is_simulated) found = TimingWords::none;
  }
  return found;
}

/// `text` follows a number.
TimingWords by_unit(std::string_view text) {
  text = text.substr(std::min(text.find_first_not_of(" %"), text.size()));
  const std::string_view unit = text.substr(0, text.find(' '));
  const Words words = words_in(text);
  const bool is_next_label = trim(text.substr(unit.size())).starts_with('=') || contains(unit, '=');
  if (words.empty() || !is_letter(text[0]) || is_next_label) return TimingWords::none;
  const bool is_rate = contains(unit, '/') && words.size() > 1;
  if (is_among(words[0], kClearUnits) || (is_rate && is_among(words[0], kCountedPerTime)) ||
      (is_rate && words[1] == "day")) {
    return TimingWords::clear;
  }
  if (!is_among(words[0], kTimeUnits)) return TimingWords::none;
  return words.size() > 1 && is_among(words[1], " cpu wall elapsed ") ? TimingWords::clear
                                                                      : TimingWords::possible;
}

TimingWords by_heading(const Printout& printout, const Printout::Line& row, std::size_t index) {
  if (&printout.lines()[row.heading] == &row) return TimingWords::none;
  const Words heading = words_in(printout.line(row.heading));
  if (heading.size() == row.numbers || heading.size() == row.numbers + 1)
    return by_label(std::span(heading).subspan(heading.size() - row.numbers + index, 1));
  const auto is_result = [](const std::string& word) { return is_among(word, kResultLabels); };
  if (std::ranges::any_of(heading, is_result)) return TimingWords::none;
  return std::min(by_label(heading), TimingWords::possible);
}

TimingWords by_surroundings(const Printout& printout, std::size_t number) {
  constexpr std::size_t kLongestRow = 16;  // no table of timings is wider, and it bounds the work
  const Printout::Line& line = printout.lines()[printout.numbers()[number].line];
  const std::size_t own = number - line.first_number;
  const TimingWords unit = by_unit(printout.before_number(line, own + 1));
  for (std::size_t index = own; index < kLongestRow || index == own; --index) {
    const std::string_view gap = printout.before_number(line, index);
    const TimingWords earlier_unit = index > 0 ? by_unit(gap) : TimingWords::none;
    Words label = words_in(gap);
    if (earlier_unit != TimingWords::none && label[0] != "cpu") label.erase(label.begin());
    std::erase_if(label, [](const std::string& word) { return is_among(word, kConnectives); });
    const TimingWords found = std::max(unit, by_label(label));
    if (found != TimingWords::none) return found;
    if (index > 0 && !label.empty()) return TimingWords::none;
    if (earlier_unit != TimingWords::none) return earlier_unit;
    if (index == 0) return line.numbers > 1 ? by_heading(printout, line, own) : TimingWords::none;
  }
  return TimingWords::none;
}

}  // namespace

TimingWords timing_words(std::string_view label) { return by_label(words_in(label)); }

TimingWords timing_words(const Printout& printout, std::size_t number) {
  const TimingWords found = by_surroundings(printout, number);
  if (found == TimingWords::none || !is_whole_number(printout.number(number))) return found;
  // "took 134 iterations" and "created 999" are counts.
  const Printout::Line& line = printout.lines()[printout.numbers()[number].line];
  const std::size_t index = number - line.first_number;
  const std::string_view after = printout.before_number(line, index + 1);
  if (by_unit(after) != TimingWords::none) return found;
  const Words label = words_in(printout.before_number(line, index));
  const Words unit = words_in(after);
  const auto is_loose = [](const std::string& word) {
    return is_among(word, " took created creation execution performance ");
  };
  const bool is_count = !unit.empty() && is_among(unit[0], kCountedPerTime);
  return is_count || (!label.empty() && is_loose(label.back())) ? TimingWords::none : found;
}

bool differ_as_timings(double least, double greatest, double gap) {
  constexpr double kShortestTime = 1e-10;  // seconds; under one cycle of a processor
  constexpr double kSteadiestTime = 1e-6;  // no two runs take the same time to six digits
  constexpr double kClockTick = 1e-3;      // for a time since 1970, whose first digits do repeat
  return least >= 0 && greatest >= kShortestTime && std::isfinite(greatest) &&
         (gap > kSteadiestTime * greatest || gap > kClockTick);
}

}  // namespace redscope
