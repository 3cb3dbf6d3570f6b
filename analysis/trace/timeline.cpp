#include "analysis/trace/timeline.hpp"

#include <algorithm>

namespace redscope::traced {
namespace {

/// Of the line through these points, whose `xs` do not fall.
double interpolated(const std::vector<double>& xs, const std::vector<double>& ys, double x) {
  if (x <= xs.front()) return ys.front();
  if (x >= xs.back()) return ys.back();
  const auto next = static_cast<std::size_t>(std::ranges::upper_bound(xs, x) - xs.begin());
  const double share = (x - xs[next - 1]) / (xs[next] - xs[next - 1]);
  return ys[next - 1] + share * (ys[next] - ys[next - 1]);
}

}  // namespace

Timeline::Timeline(const Recording& recording, const std::vector<std::uint64_t>& lengths) {
  const bool are_in_step = recording.size() == lengths.size() &&
                           std::ranges::all_of(recording, [&](const RecordedProcess& process) {
                             return process.reductions.size() == recording[0].reductions.size();
                           });
  for (std::size_t rank = 0; rank < lengths.size(); ++rank) {
    std::vector<double>& positions = positions_.emplace_back(1, 0.0);
    if (are_in_step) {
      for (const std::uint64_t position : recording[rank].reductions)
        positions.push_back(std::max(positions.back(), static_cast<double>(position)));
    }
    positions.push_back(std::max(positions.back(), static_cast<double>(lengths[rank])));
    times_.resize(positions.size());
    for (std::size_t i = 0; i < positions.size(); ++i) times_[i] += positions[i];
  }
  const double total = times_.back();
  for (double& time : times_) time /= total;
}

double Timeline::time_at(std::uint64_t rank, std::uint64_t position) const {
  return interpolated(positions_[rank], times_, static_cast<double>(position));
}

std::vector<Stretch> Timeline::stretches(double from, double to) const {
  std::vector<Stretch> stretches;
  for (const std::vector<double>& positions : positions_) {
    const auto at = [&](double time) {
      return static_cast<std::uint64_t>(interpolated(times_, positions, time));
    };
    stretches.push_back({at(from), to >= 1 ? UINT64_MAX : at(to)});
  }
  return stretches;
}

std::optional<double> Timeline::time_in(const Timeline& other, double time) const {
  constexpr std::size_t kFewestReductions = 10;  // fewer may all be of the set-up
  if (times_.size() != other.times_.size() || times_.size() < kFewestReductions) return {};
  return interpolated(times_, other.times_, time);
}

}  // namespace redscope::traced
