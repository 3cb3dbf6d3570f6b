#include "experiments/approx/flips/campaign.hpp"

#include <algorithm>

#include "support/stopwatch.hpp"
#include "support/user_error.hpp"

namespace redscope::approx {
namespace {

/// A further clean run is the largest of all with a chance of at most 1 in 101, so noise is seldom
/// mistaken for a flip's effect.
constexpr std::uint64_t kRunsForNoise = 100;
constexpr std::size_t kTimedTurns = 31;                // odd, so that the median is one of them
constexpr std::size_t kMostCleanIterations = 100'000;  // only ends a solve that never converges
constexpr double kBelowRoundoff = 1e-17;  // a tolerance under the unit roundoff, 1.1e-16

}  // namespace

Campaign::Campaign(cg::System& system, double tolerance, std::uint64_t seed)
    : system_(system),
      request_{Protection::none, tolerance, kMostCleanIterations, seed},
      clean_(protected_solve(system, request_)),
      converged_(
          protected_solve(system, {Protection::none, kBelowRoundoff, kMostCleanIterations, seed})
              .x),
      tolerated_(tolerance) {
  if (!clean_.has_converged) throw UserError("this problem does not converge even without a flip");
  request_.most_iterations = kMostSlowdown * clean_.iterations;
  for (const double value : converged_) size_ = std::max(size_, std::abs(value));
  for (SolveRequest other = request_; other.tree_seed - seed < kRunsForNoise; ++other.tree_seed) {
    const cg::Field x = protected_solve(system, other).x;
    noise_ = std::max(noise_, distance(x, clean_.x));
    tolerated_ = std::max(tolerated_, distance(x, converged_));
  }
}

double Campaign::distance(const cg::Field& a, const cg::Field& b) const {
  double largest = 0;
  for (std::size_t i = 0; i < a.size(); ++i)
    largest = std::isnan(a[i]) ? HUGE_VAL : std::max(largest, std::abs(a[i] - b[i]));
  return largest / size_;
}

Fault Campaign::fault(std::uint64_t number) const {
  RandomStream random({request_.tree_seed, Purpose::fault, number});
  const cg::Mesh& mesh = system_.problem().mesh;
  const std::size_t element = random.below(mesh.own_elements());
  const std::size_t index = mesh.index(
      element,
      {random.below(mesh.points()), random.below(mesh.points()), random.below(mesh.points())});
  return {kTargets[random.below(kTargets.size())], random.below(clean_.iterations), index,
          number % kBitsOfDouble};
}

Effect Campaign::effect_of(const Fault& fault, Protection protection) {
  SolveRequest request = request_;
  request.protection = protection;
  request.fault = fault;
  const Solved solved = protected_solve(system_, request);
  if (!solved.has_converged) return Effect::crash;
  const double moved = distance(solved.x, clean_.x);
  if (moved > noise_ && distance(solved.x, converged_) > tolerated_) return Effect::silent;
  if (solved.alarms > 0) return Effect::detected;
  return moved == 0 ? Effect::masked : moved <= noise_ ? Effect::noise : Effect::tolerated;
}

bool Campaign::has_false_alarm(Protection protection, std::uint64_t number) {
  return protected_solve(system_, {protection, request_.tolerance, request_.most_iterations,
                                   request_.tree_seed + number})
             .alarms > 0;
}

double Campaign::cost_of(Protection protection) {
  std::array<double, kTimedTurns> ratios;
  for (double& ratio : ratios) {
    const Stopwatch watch;
    has_false_alarm(Protection::none, 0);
    const double plain = watch.seconds();
    has_false_alarm(protection, 0);
    ratio = watch.seconds() / plain - 1;
  }
  std::ranges::sort(ratios);
  return protection == Protection::none ? 1 : ratios[kTimedTurns / 2];
}

}  // namespace redscope::approx
