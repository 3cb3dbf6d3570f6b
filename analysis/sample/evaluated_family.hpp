#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "analysis/sample/sample_result.hpp"
#include "reducers/sampling/tally.hpp"
#include "reducers/trees/family.hpp"
#include "reducers/trees/layout.hpp"

namespace redscope {

/// A family whose trees have been evaluated, with what is needed to measure its errors. Until
/// `measure_errors` has run, only its name, coverage, trials and outcomes are set.
struct EvaluatedFamily : FamilyResults {
  Tally tally;                         ///< of the trials that can be replayed
  std::optional<Tree> tree;            ///< for Coverage::one, unless the method is no tree
  std::optional<Partition> partition;  ///< set if the trees' leaves are the ranks' partial results
};

EvaluatedFamily sampled_results(Family family, Tally tally);

EvaluatedFamily one_tree_results(std::string name, const Problem& problem, Tree tree);
EvaluatedFamily one_result(std::string name, double value);

/// Each tree counts once.
EvaluatedFamily listed_tree_results(std::string name, const Problem& problem,
                                    const std::vector<Tree>& trees);

/// Throws a UserError if `exhaustive_results` cannot take that many operands.
void require_exhaustible(Family family, std::size_t count);

/// The whole distribution of FORA, RORA or ROLA where that is in reach, and else its extremes.
EvaluatedFamily exhaustive_results(Family family, const Problem& problem);

}  // namespace redscope
