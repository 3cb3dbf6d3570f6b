#include "analysis/sample/evaluated_family.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/exhaustive/distribution.hpp"
#include "analysis/exhaustive/extremes.hpp"
#include "analysis/exhaustive/family_size.hpp"
#include "support/user_error.hpp"

namespace redscope {
namespace {

EvaluatedFamily no_results(Family family, Coverage coverage) {
  EvaluatedFamily results;
  results.name = name(family);
  results.coverage = coverage;
  return results;
}

void set_outcomes(EvaluatedFamily& results, const Tally& tally) {
  std::uint64_t trees = 0;
  for (const auto& [value, seen] : tally.results) {
    results.outcomes.push_back({std::bit_cast<double>(value), std::to_string(seen.count)});
    trees += seen.count;
  }
  std::ranges::sort(results.outcomes, comes_before, &Outcome::value);
  results.trials = {std::to_string(trees)};
}

}  // namespace

EvaluatedFamily sampled_results(Family family, Tally tally) {
  EvaluatedFamily results = no_results(family, Coverage::sampled);
  set_outcomes(results, tally);
  results.tally = std::move(tally);
  return results;
}

EvaluatedFamily one_result(std::string name, double value) {
  EvaluatedFamily results;
  results.name = std::move(name);
  results.outcomes = {{value, "1"}};
  results.trials = {"1"};
  return results;
}

EvaluatedFamily one_tree_results(std::string name, const Problem& problem, Tree tree) {
  EvaluatedFamily results =
      one_result(std::move(name), evaluate(tree, problem.operands(), problem.arithmetic()));
  results.tree = std::move(tree);
  return results;
}

EvaluatedFamily listed_tree_results(std::string name, const Problem& problem,
                                    const std::vector<Tree>& trees) {
  if (trees.size() == 1) return one_tree_results(std::move(name), problem, trees[0]);
  Tally tally;
  for (const Tree& tree : trees) {
    ++tally.results[bits(evaluate(tree, problem.operands(), problem.arithmetic()))].count;
  }
  EvaluatedFamily results;
  results.name = std::move(name);
  results.coverage = Coverage::all;
  set_outcomes(results, tally);
  return results;
}

void require_exhaustible(Family family, std::size_t count) {
  if (family == Family::canon || count <= extremes_limit(family)) return;
  throw UserError(fmt::format(
      "--exhaustive takes at most {} values for {}, and there are {}; {}sample with --trials",
      extremes_limit(family), name(family), count,
      count <= extremes_limit(Family::fora) ? "give --family canon,fora, or " : ""));
}

EvaluatedFamily exhaustive_results(Family family, const Problem& problem) {
  require_exhaustible(family, problem.count());
  if (problem.count() <= distribution_limit(family)) {
    if (auto outcomes = exact_distribution(family, problem.operands(), problem.arithmetic())) {
      EvaluatedFamily results = no_results(family, Coverage::all);
      results.outcomes = std::move(*outcomes);
      results.trials = {family_size(family, problem.count()).exact.value()};
      return results;
    }
  }
  EvaluatedFamily results = no_results(family, Coverage::extremes);
  for (const double value : extreme_results(family, problem.operands(), problem.arithmetic())) {
    results.outcomes.push_back({value, "1"});
  }
  return results;
}

}  // namespace redscope
