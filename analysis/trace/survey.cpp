#include "analysis/trace/survey.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace redscope::traced {
namespace {

constexpr double kFewestDiffering = 5;

template <class Visit>
void for_each_sample(const Recording& recording, Visit visit) {
  for (const RecordedProcess& process : recording) {
    for (const RecordedThread& thread : process.threads) {
      if (thread.samples.empty()) continue;
      const MappedFile file(thread.samples);
      for (const Sample& sample : file.items<Sample>()) {
        if (const Statement* const statement = process.statement(sample.statement))
          visit(process, *statement, sample);
      }
    }
  }
}

/// The value below which this share of them lies; 0 if there are none.
double quantile(std::vector<double> values, double share) {
  if (values.empty()) return 0;
  const auto at =
      values.begin() + static_cast<std::ptrdiff_t>(share * static_cast<double>(values.size() - 1));
  std::ranges::nth_element(values, at);
  return *at;
}

}  // namespace

Survey::Survey(const Recording& reference, const Recording& other) {
  const std::array<const Recording*, 2> runs{&reference, &other};
  for (std::size_t run = 0; run < 2; ++run) {
    std::vector<std::uint64_t> lengths(runs[run]->back().header.rank + 1, 1);
    const auto reach = [&](const RecordedProcess& process, std::uint64_t position) {
      lengths[process.header.rank] = std::max(lengths[process.header.rank], position);
    };
    for (const RecordedProcess& process : *runs[run]) reach(process, process.header.statements);
    for_each_sample(*runs[run], [&](const auto& process, const Statement&, const Sample& sample) {
      level_ = std::max(level_, sample.level);
      reach(process, sample.position);
    });
    totals_[run] = std::reduce(lengths.begin(), lengths.end());
    timelines_.emplace_back(*runs[run], lengths);
  }
  std::array<std::vector<Point>, 2> points;
  for (std::size_t run = 0; run < 2; ++run) {
    for_each_sample(
        *runs[run], [&](const auto& process, const Statement& statement, const Sample& sample) {
          const double value = value_of(sample.bits, statement.is_float);
          if (is_sampled(sampling_hash(statement.key, sample.bits, statement.is_float), level_))
            points[run].push_back({timelines_[run].time_at(process.header.rank, sample.position),
                                   &statement, std::isnan(value) ? HUGE_VAL : value});
        });
  }
  const auto place = [](const Point& point) {
    return std::pair(point.statement->number, point.value);
  };
  for (std::size_t run = 0; run < 2; ++run) {
    std::ranges::sort(points[run], {}, place);
    std::ranges::transform(points[run], std::back_inserter(results_[run]), place);
  }
  points_ = std::move(points[1]);
  std::ranges::sort(points_, {}, &Point::time);
  std::map<const Statement*, double> largest;
  for (const Point& point : points[0]) {
    if (std::isfinite(point.value))
      largest[point.statement] = std::max(largest[point.statement], std::abs(point.value));
  }
  for (Point& point : points_) {
    point.is_sizeable = std::abs(point.value) >= 1e-4 * largest[point.statement];
    point.gap = 1;
    const auto first = std::ranges::lower_bound(points[0], place(point), {}, place);
    const auto end = std::ranges::upper_bound(points[0], place(point), {}, place);
    for (auto near = first - (first != points[0].begin() ? 1 : 0);
         near != points[0].end() && near <= first; ++near) {
      if (near->statement != point.statement) continue;
      const double gap = near->value == point.value ? 0 : std::abs(near->value / point.value - 1);
      if (gap >= point.gap) continue;
      point.gap = gap;
      if (gap < 1e-12 && end - first <= 1) landmarks_.emplace_back(point.time, near->time);
    }
  }
  drop_parts_of_sums();
}

/// They differ on any other layout, and from their first rounds on.
void Survey::drop_parts_of_sums() {
  std::map<const Statement*, std::vector<bool>> do_differ;
  for (const Point& point : points_) {
    if (point.statement->running >= 0) do_differ[point.statement].push_back(point.gap > 1e-8);
  }
  std::erase_if(do_differ, [](const auto& entry) {
    const auto first = std::ssize(entry.second) / 10 + 1;
    return 5 * std::count(entry.second.begin(), entry.second.begin() + first, true) < first;
  });
  std::erase_if(points_, [&](const Point& point) { return do_differ.contains(point.statement); });
}

std::optional<bool> Survey::has(std::size_t run, const Statement& statement,
                                std::uint64_t bits) const {
  if (!is_sampled(sampling_hash(statement.key, bits, statement.is_float), level_) ||
      !is_distinctive(bits, statement.is_float))
    return {};
  const double value = value_of(bits, statement.is_float);
  const double margin = std::abs(value) * (statement.is_float ? 2e-7 : 1e-14);
  const auto next =
      std::ranges::lower_bound(results_[run], std::pair(statement.number, value - margin));
  return next != results_[run].end() && *next <= std::pair(statement.number, value + margin);
}

bool Survey::differs_widely(const Point& point) {
  return point.is_sizeable && point.gap > (point.statement->is_float ? 1e-5 : 1e-8);
}

std::vector<std::array<double, 3>> Survey::spread() const {
  const std::size_t bins = std::clamp<std::size_t>(points_.size() / 100, 1, 100);
  std::vector<std::array<double, 3>> curve;
  for (std::size_t bin = 0; bin < bins && !points_.empty(); ++bin) {
    const auto part = std::span(points_)
                          .first(points_.size() * (bin + 1) / bins)
                          .subspan(points_.size() * bin / bins);
    const auto share = [&](auto test) {
      return static_cast<double>(std::ranges::count_if(part, test)) /
             static_cast<double>(part.size());
    };
    curve.push_back({std::round(part[part.size() / 2].time * static_cast<double>(totals_[1])),
                     share([](const Point& point) { return point.gap > 0; }),
                     share(differs_widely)});
  }
  return curve;
}

/// Work on ghost cells differs from the start, but in few statements. So this is when a fifth of
/// the statements that differ often have done so for the first time.
std::optional<double> Survey::onset(bool (*differs)(const Point&)) const {
  struct Tally {
    double first = 0;
    double differing = 0;
    double all = 0;
  };
  std::map<const Statement*, Tally> tallies;
  for (const Point& point : points_) {
    Tally& tally = tallies[point.statement];
    ++tally.all;
    if (differs(point) && tally.differing++ == 0) tally.first = point.time;
  }
  std::erase_if(tallies,
                [](const auto& entry) { return entry.second.differing < kFewestDiffering; });
  if (tallies.empty()) return {};
  std::vector<double> firsts;
  for (const auto& [statement, tally] : tallies) firsts.push_back(tally.first);
  return quantile(firsts, 0.2);
}

std::optional<double> Survey::faint_onset() const {
  return onset([](const Point& point) { return point.gap > 0; });
}

std::optional<double> Survey::onset() const {
  const std::optional<double> of_wide = onset(differs_widely);
  return of_wide ? of_wide : faint_onset();
}

double Survey::drift_at(double time) const {
  constexpr std::size_t kLookedAt = 5000;
  const auto before =
      std::span(points_.begin(), std::ranges::lower_bound(points_, time, {}, &Point::time));
  std::vector<double> gaps;
  for (const Point& point : before.last(std::min(before.size(), kLookedAt))) {
    if (point.is_sizeable && point.gap > 0 && !differs_widely(point)) gaps.push_back(point.gap);
  }
  return quantile(gaps, 0.75);
}

double Survey::time_in_reference(double time) const {
  if (const auto in_step = timelines_[1].time_in(timelines_[0], time); in_step && !is_partial())
    return *in_step;
  constexpr std::size_t kNeighbours = 200;
  if (landmarks_.size() < kNeighbours) return time;
  const double slope =
      is_partial() ? static_cast<double>(totals_[1]) / static_cast<double>(totals_[0]) : 1;
  const auto at = static_cast<std::size_t>(
      std::ranges::lower_bound(landmarks_, time, {}, &std::pair<double, double>::first) -
      landmarks_.begin());
  const std::size_t first =
      std::min(at - std::min(at, kNeighbours / 2), landmarks_.size() - kNeighbours);
  std::vector<double> offsets;
  for (const auto& [own, other] : std::span(landmarks_).subspan(first, kNeighbours))
    offsets.push_back(other - slope * own);
  // Values that recur all through a run, such as a field's background, mark no time.
  constexpr double kMostScatter = 0.05;
  if (quantile(offsets, 0.7) - quantile(offsets, 0.3) > kMostScatter) return 1 - slope * (1 - time);
  return quantile(offsets, 0.5) + slope * time;
}

std::vector<Stretch> Survey::stretches_of_reference(double from, double to) const {
  // A little more, so that it holds all that the other's stretch does.
  const double margin = (to - from) / 20;
  return timelines_[0].stretches(time_in_reference(from) - margin,
                                 to >= 1 ? 1 : time_in_reference(to) + margin);
}

std::vector<Stretch> Survey::stretches_of_other(double from, double to) const {
  return timelines_[1].stretches(from, to);
}

}  // namespace redscope::traced
