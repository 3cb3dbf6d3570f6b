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

/// The median lies between the 10th and the 22nd of 31 values with a chance of 97%.
constexpr std::size_t kTurnsOutsideInterval = 9;

/// A chosen number. Their trees are numbered from 2^63, where those of no other run are.
constexpr std::uint64_t kTrainingRuns = 64;
constexpr std::uint64_t kFirstTrainingTree = std::uint64_t{1} << 63;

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
  SolveRequest request = clean_request(protection, 0);
  request.fault = fault;
  const Solved solved = protected_solve(system_, request);
  if (!solved.has_converged) return Effect::crash;
  const double moved = distance(solved.x, clean_.x);
  if (moved > noise_ && distance(solved.x, converged_) > tolerated_) return Effect::silent;
  if (solved.alarms > 0) return Effect::detected;
  return moved == 0 ? Effect::masked : moved <= noise_ ? Effect::noise : Effect::tolerated;
}

SolveRequest Campaign::clean_request(Protection protection, std::uint64_t number) const {
  return {protection,   request_.tolerance, request_.most_iterations, request_.tree_seed + number,
          std::nullopt, &learned_};
}

bool Campaign::has_false_alarm(Protection protection, std::uint64_t number) {
  return protected_solve(system_, clean_request(protection, number)).alarms > 0;
}

bool Campaign::has_false_alarm(Protection protection, std::uint64_t number, const cg::Field& load) {
  return solve_for(load, clean_request(protection, number)).alarms > 0;
}

Solved Campaign::solve_for(cg::Field load, const SolveRequest& request) {
  std::swap(load, system_.problem().load);
  Solved solved = protected_solve(system_, request);
  std::swap(load, system_.problem().load);
  return solved;
}

/// White noise for an even number. For an odd one it is the solution for white noise, which is
/// smooth.
cg::Field Campaign::random_load(std::uint64_t number, bool is_for_training) {
  cg::Problem& problem = system_.problem();
  RandomStream random({request_.tree_seed, Purpose::data, number}, is_for_training ? 1 : 0);
  cg::Field load(problem.load.size());
  problem.mesh.for_each_point(
      [&](std::size_t, const cg::Triple&, std::size_t index) { load[index] = random.bell(); });
  problem.gather_scatter.sum_copies(load);
  problem.mask(load);
  return number % 2 == 0 ? load : solve_for(load, request_).x;
}

cg::Field Campaign::held_out_load(std::uint64_t number) { return random_load(number, false); }

void Campaign::learn() {
  for (std::uint64_t k = 0; k < kTrainingRuns; ++k) {
    SolveRequest request = clean_request(Protection::learned, kFirstTrainingTree + k);
    request.clean_signals = nullptr;
    learned_.add(solve_for(random_load(k, true), request).signals.peaks);
  }
}

TimeRatio Campaign::cost_of(Protection protection) {
  if (protection == Protection::none) return {};
  const auto seconds = [&](Protection timed) {
    const double start = thread_seconds();
    has_false_alarm(timed, 0);
    return thread_seconds() - start;
  };
  std::array<double, kTimedTurns> ratios;
  for (double& ratio : ratios) {
    const double plain = seconds(Protection::none);
    ratio = seconds(protection) / plain;
  }
  std::ranges::sort(ratios);
  return {ratios[kTimedTurns / 2],
          {ratios[kTurnsOutsideInterval], ratios[kTimedTurns - 1 - kTurnsOutsideInterval]}};
}

}  // namespace redscope::approx
