#include "analysis/compare/resumption.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <vector>

namespace redscope {
namespace {

/// Of one kind, in each run.
struct Occurrences {
  std::vector<std::size_t> unbroken;
  std::vector<std::size_t> restart;

  [[nodiscard]] bool is_shared() const { return !unbroken.empty() && !restart.empty(); }
  /// How many the restart leaves out.
  [[nodiscard]] std::size_t surplus() const {
    return is_shared() && unbroken.size() > restart.size() ? unbroken.size() - restart.size() : 0;
  }
};

/// The runs are taken to end together, unless the values clearly say otherwise. That holds however
/// wrong the restart is, and the values hold however many iterations its steps take.
Resumption resumption_by(const Occurrences& kind, const Steps& steps) {
  constexpr std::size_t kMostCompared = 4;
  constexpr double kClearlyBetter = 2;
  const std::size_t compared = std::min(kind.restart.size(), kMostCompared);
  const auto fit_after = [&](std::size_t skipped) {
    double digits = 0;
    for (std::size_t k = 0; k < compared && skipped + k < kind.unbroken.size(); ++k)
      digits += steps.digits(kind.unbroken[skipped + k], kind.restart[k]);
    return digits / static_cast<double>(compared);
  };
  std::size_t best = kind.surplus();
  double to_beat = fit_after(best) + kClearlyBetter;
  for (std::size_t skipped = 0; skipped < kind.unbroken.size(); ++skipped) {
    const double fit = fit_after(skipped);
    if (fit <= to_beat) continue;
    best = skipped;
    to_beat = fit;
  }
  return {kind.unbroken[best], kind.restart[0],
          static_cast<double>(best) / static_cast<double>(kind.unbroken.size()),
          fit_after(best) - fit_after(0)};
}

/// Goes back to the start of the step, over what both runs do in each.
void take_in_whole_step(const Steps& steps, const std::map<std::uint64_t, Occurrences>& kinds,
                        Resumption& found) {
  const auto back_to_shared = [&](std::span<const std::uint64_t> run, std::size_t at) {
    while (at > 0 && !kinds.at(run[at - 1]).is_shared()) --at;
    return at;
  };
  for (;;) {
    const std::size_t i = back_to_shared(steps.unbroken, found.in_unbroken);
    const std::size_t j = back_to_shared(steps.restart, found.in_restart);
    if (i == 0 || j == 0 || steps.unbroken[i - 1] != steps.restart[j - 1] ||
        kinds.at(steps.unbroken[i - 1]).surplus() == 0)
      return;
    found.in_unbroken = i - 1;
    found.in_restart = j - 1;
  }
}

}  // namespace

double shared_digits(double a, double b) {
  constexpr double kAll = 16;
  if (a == b) return kAll;
  const double digits = -std::log10(std::abs(a - b) / std::max(std::abs(a), std::abs(b)));
  return std::isnan(digits) ? 0 : std::clamp(digits, 0.0, kAll);
}

std::optional<Resumption> find_resumption(const Steps& steps) {
  std::map<std::uint64_t, Occurrences> kinds;
  for (std::size_t i = 0; i < steps.unbroken.size(); ++i)
    kinds[steps.unbroken[i]].unbroken.push_back(i);
  for (std::size_t j = 0; j < steps.restart.size(); ++j)
    kinds[steps.restart[j]].restart.push_back(j);
  std::vector<const Occurrences*> of_loop;
  for (const auto& [key, kind] : kinds) {
    if (kind.surplus() > 0 && steps.has_value(kind.unbroken[0])) of_loop.push_back(&kind);
  }
  std::ranges::stable_sort(of_loop, std::greater(), &Occurrences::surplus);

  // A conserved sum fits anywhere, so several kinds are tried.
  constexpr std::size_t kMostKinds = 8;
  std::optional<Resumption> best;
  for (std::size_t i = 0; i < std::min(of_loop.size(), kMostKinds); ++i) {
    if (4 * of_loop[i]->surplus() < of_loop[0]->surplus()) break;
    const Resumption found = resumption_by(*of_loop[i], steps);
    if (found.share == 0) return std::nullopt;
    if (!best || found.gain > best->gain) best = found;
  }
  if (best) take_in_whole_step(steps, kinds, *best);
  return best;
}

}  // namespace redscope
