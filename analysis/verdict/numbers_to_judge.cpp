#include "analysis/verdict/numbers_to_judge.hpp"

#include <algorithm>
#include <unordered_map>

#include "support/digest.hpp"

namespace redscope {
namespace {

/// Steady numbers still tell where the set-up ends, and whether a result follows a gap. So these
/// are kept: the first and the last of the text, and the first of each column.
constexpr std::size_t kSteadyAtEachEnd = 200'000;
constexpr std::size_t kSteadyInColumn = 16;
constexpr std::size_t kMostColumnsWatched = 20'000;

std::vector<bool> changed_numbers(const Experiments& experiments) {
  std::vector<bool> is_changed(experiments.reference->text().numbers().size());
  for (const SettingRuns& setting : experiments.settings) {
    std::vector<const JudgedRun*> runs = setting.ordinary();
    runs.insert(runs.end(), setting.retimed.begin(), setting.retimed.end());
    runs.push_back(setting.real);
    for (const RoundedRuns& rounded : {setting.rounded, setting.rounded_late})
      runs.insert(runs.end(), {rounded.nearest, rounded.up, rounded.down});
    std::erase(runs, nullptr);
    for (const JudgedRun* run : runs) {
      for (const Spot spot : run->reading.spots()) {
        if (spot.kind == Spot::Kind::number) is_changed[spot.key] = true;
      }
    }
  }
  return is_changed;
}

}  // namespace

std::vector<std::uint32_t> numbers_to_judge(const Experiments& experiments) {
  const Printout& text = experiments.reference->text();
  const std::vector<bool> is_changed = changed_numbers(experiments);
  std::unordered_map<std::uint64_t, std::size_t> seen;  // by column
  const auto starts_column = [&](std::uint32_t id) {
    const Printout::Line line = text.lines()[text.numbers()[id].line];
    const std::uint64_t column = Digest().add(line.skeleton, id - line.first_number).value();
    return (seen.size() < kMostColumnsWatched || seen.contains(column)) &&
           ++seen[column] <= kSteadyInColumn;
  };
  std::vector<std::uint32_t> ids;
  for (std::uint32_t id = 0; id < is_changed.size(); ++id) {
    if (!experiments.reference->selects_number(id)) continue;
    const bool is_at_end =
        ids.size() < kSteadyAtEachEnd || is_changed.size() - id <= kSteadyAtEachEnd;
    if (is_at_end || is_changed[id] || starts_column(id)) ids.push_back(id);
  }
  return ids;
}

std::uint64_t steady_numbers_beside(const Values& values, const Experiments& experiments) {
  const ReferenceRun* const reference = experiments.reference;
  const auto judged =
      static_cast<std::uint64_t>(std::ranges::count(values, Value::Kind::number, &Value::kind));
  if (reference == nullptr || judged < kSteadyAtEachEnd) return 0;
  std::uint64_t selected = 0;
  for (std::size_t id = 0; id < reference->text().numbers().size(); ++id)
    selected += reference->selects_number(id) ? 1 : 0;
  return selected - judged;
}

}  // namespace redscope
