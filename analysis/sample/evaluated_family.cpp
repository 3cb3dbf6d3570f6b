#include "analysis/sample/evaluated_family.hpp"

#include <algorithm>

#include "analysis/exhaustive/distribution.hpp"
#include "analysis/exhaustive/extremes.hpp"
#include "analysis/exhaustive/family_size.hpp"

namespace redscope {
namespace {

EvaluatedFamily no_results(std::string_view word, Coverage coverage) {
  EvaluatedFamily results;
  results.name = word;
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
  EvaluatedFamily results = no_results(name(family), Coverage::sampled);
  set_outcomes(results, tally);
  results.tally = std::move(tally);
  return results;
}

EvaluatedFamily one_result(std::string_view name, double value) {
  EvaluatedFamily results = no_results(name, Coverage::one);
  results.outcomes = {{value, "1"}};
  results.trials = {"1"};
  return results;
}

EvaluatedFamily one_tree_results(std::string_view name, const Problem& problem, Tree tree) {
  EvaluatedFamily results =
      one_result(name, evaluate(tree, problem.operands(), problem.arithmetic()));
  results.tree = std::move(tree);
  return results;
}

EvaluatedFamily listed_tree_results(std::string_view name, const Problem& problem,
                                    const std::vector<Tree>& trees) {
  if (trees.size() == 1) return one_tree_results(name, problem, trees[0]);
  Tally tally;
  for (const Tree& tree : trees) {
    ++tally.results[bits(evaluate(tree, problem.operands(), problem.arithmetic()))].count;
  }
  EvaluatedFamily results = no_results(name, Coverage::all);
  set_outcomes(results, tally);
  return results;
}

EvaluatedFamily exhaustive_results(Family family, const Problem& problem) {
  if (problem.count() <= distribution_limit(family)) {
    if (auto outcomes = exact_distribution(family, problem.operands(), problem.arithmetic())) {
      EvaluatedFamily results = no_results(name(family), Coverage::all);
      results.outcomes = std::move(*outcomes);
      results.trials = {family_size(family, problem.count()).exact.value()};
      return results;
    }
  }
  EvaluatedFamily results = no_results(name(family), Coverage::extremes);
  for (const double value : extreme_results(family, problem.operands(), problem.arithmetic())) {
    results.outcomes.push_back({value, "1"});
  }
  return results;
}

}  // namespace redscope
