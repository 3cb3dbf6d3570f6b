#include "plots/kinds/reveal_report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "analysis/trees/tree_json.hpp"
#include "analysis/trees/trees_result.hpp"
#include "plots/kinds/tree_drawing.hpp"
#include "plots/wording.hpp"

namespace redscope {
namespace {

// Chosen limits, which keep the report short.
constexpr std::size_t kMostTreesDrawn = 12;
constexpr std::size_t kMostRanksListed = 8;

struct DistinctTree {
  const Segment* first_use;
  bool is_reused = false;
};

std::vector<DistinctTree> distinct_trees(const RevealResult& result) {
  std::vector<DistinctTree> distinct;
  for (const Segment& segment : result.segments) {
    const auto known = std::ranges::find_if(
        distinct, [&](const DistinctTree& seen) { return seen.first_use->tree == segment.tree; });
    if (known == distinct.end()) {
      distinct.push_back({&segment});
    } else {
      known->is_reused = true;
    }
  }
  return distinct;
}

Verdict verdict_on_trees(const RevealResult& result) {
  if (result.treeless_element) {
    return {Status::inconclusive, fmt::format("No tree fits element {}. The library's order "
                                              "changes from call to call, or it does not "
                                              "round each sum to the type.",
                                              *result.treeless_element)};
  }
  if (!result.is_confirmed()) {
    return {Status::inconclusive,
            fmt::format("Not confirmed: {} of {} random sums differ from these trees' results.",
                        counted(result.mismatches), counted(result.replayed_sums))};
  }
  return {
      Status::fine,
      fmt::format("The library follows {}, confirmed bit for bit on {} random sums: {}.",
                  counted(distinct_trees(result).size(), "tree"), counted(result.replayed_sums),
                  result.algorithms.empty() ? "none of the algorithms that redscope knows"
                                            : "the order of " + joined(result.algorithms, " = "))};
}

}  // namespace

Verdict verdict_of(const RevealResult& result) {
  Verdict verdict = verdict_on_trees(result);
  if (result.disagreeing_ranks.empty()) return verdict;
  std::vector<std::string> listed;
  for (const int rank : result.disagreeing_ranks) {
    if (listed.size() > kMostRanksListed) break;
    listed.push_back(listed.size() < kMostRanksListed ? std::to_string(rank) : "...");
  }
  return {Status::finding,
          fmt::format("{} Ranks disagree, which MPI forbids: {} ({}) got other bits than rank 0.",
                      verdict.text, counted(result.disagreeing_ranks.size(), "rank"),
                      joined(listed, ", "))};
}

Report report_of(const RevealResult& result) {
  Report report;
  report.title = fmt::format("{} of {} on {}", result.call,
                             counted(result.count, fmt::format("{} value", name(result.type))),
                             counted(result.run.ranks, "rank"));
  if (result.call == "MPI_Reduce") report.title += fmt::format(", to rank {}", result.root);
  report.facts = {{"library", result.run.mpi_library}, {"probes", counted(result.probes)}};
  if (result.warm_up_calls) {
    report.facts.back().value +=
        fmt::format(", after {} calls that may take another order", *result.warm_up_calls);
  }
  report.data = {{"first", "last", "height", "tree"}};
  for (const auto& [first, end, tree] : result.segments) {
    report.data.push_back({std::to_string(first), std::to_string(end - 1),
                           std::to_string(tree.shape.height()), Document::of(tree).one_line()});
  }
  report.verdict = verdict_of(result);

  if (std::cmp_greater(result.run.ranks, kMostLeavesDrawn)) {
    report.notes.push_back(fmt::format("Trees are drawn for up to {} ranks; --json saves them all.",
                                       kMostLeavesDrawn));
    return report;
  }
  std::vector<DistinctTree> distinct = distinct_trees(result);
  if (distinct.size() > kMostTreesDrawn) {
    report.notes.push_back(
        fmt::format("The first {} trees are drawn; --json saves them all.", kMostTreesDrawn));
    distinct.resize(kMostTreesDrawn);
  }
  Forest forest{report.title, {{}}};
  for (const auto& [segment, is_reused] : distinct) {
    TreeDrawing& drawing = forest.groups[0].emplace_back(drawing_of(segment->tree));
    drawing.colour = 2;
    drawing.caption = fmt::format("elements {}", segment->first);
    if (segment->end > segment->first + 1) drawing.caption += fmt::format("-{}", segment->end - 1);
    if (is_reused) drawing.caption += ", ...";
    if (result.segments.size() == 1) drawing.caption = "every element";
  }
  if (!distinct.empty()) report.figures.emplace_back(std::move(forest));
  return report;
}

}  // namespace redscope
