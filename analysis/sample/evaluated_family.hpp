#pragma once

#include <optional>
#include <string_view>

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

EvaluatedFamily one_tree_results(std::string_view name, const Problem& problem, Tree tree);
EvaluatedFamily one_result(std::string_view name, double value);

/// Each tree counts once.
EvaluatedFamily listed_tree_results(std::string_view name, const Problem& problem,
                                    const std::vector<Tree>& trees);

/// The whole distribution of FORA, RORA or ROLA where that is in reach, and else its extremes.
/// The problem has at most `extremes_limit(family)` values.
EvaluatedFamily exhaustive_results(Family family, const Problem& problem);

/// Measures each order's results against the reference, and enters them in `result` beside the
/// bounds and the estimates.
void measure_errors(const Problem& problem, const Reference& reference,
                    std::span<const Partition> partitions, std::span<EvaluatedFamily> tried,
                    SampleResult& result);

// Both come after `measure_errors`.

/// Adds a sentence on whatever is unusual in the data or its results.
void add_notes(const Problem& problem, const Reference& reference,
               std::span<const EvaluatedFamily> tried, SampleResult& result);

/// A sentence on how many digits to trust, and on what evidence.
std::string digits_to_trust(const Reference& reference, std::span<const EvaluatedFamily> tried,
                            const SampleResult& result);

}  // namespace redscope
