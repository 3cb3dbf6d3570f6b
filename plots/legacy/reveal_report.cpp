#include <fmt/core.h>

#include <algorithm>

#include "plots/legacy/legacy.hpp"
#include "plots/legacy/tree_field.hpp"
#include "plots/wording.hpp"

namespace redscope {
namespace {

constexpr std::size_t kMostTreesDrawn = 12;
constexpr std::size_t kMostRanksListed = 8;

struct DistinctTree {
  Field tree;
  std::string text;
  std::vector<std::string> ranges;
};

std::string disagreement(const Field& document) {
  const std::vector<Field> ranks = document["disagreeing_ranks"].items();
  std::vector<std::string> listed;
  for (const Field& rank : ranks) {
    if (listed.size() <= kMostRanksListed) {
      listed.push_back(listed.size() < kMostRanksListed ? rank.count_digits() : "...");
    }
  }
  if (ranks.empty()) return "";
  return fmt::format(" Ranks disagree, which MPI forbids: {} ({}) got other bits than rank 0.",
                     counted(static_cast<Wide>(ranks.size()), "rank"), joined(listed, ", "));
}

std::string finding(const Field& document, std::size_t trees) {
  if (const Field element = document["treeless_element"]) {
    return fmt::format(
        "No tree fits element {}. The library's order changes from call to call, or it does not "
        "round each sum to the type.",
        element.count_digits());
  }
  const Field replayed = document["replayed"];
  if (!document["confirmed"].is_true()) {
    return fmt::format("Not confirmed: {} of {} random sums differ from these trees' results.",
                       counted(replayed["mismatches"].count()), counted(replayed["sums"].count()));
  }
  const std::vector<std::string> names = document["algorithms"].texts();
  return fmt::format("The library follows {}, confirmed bit for bit on {} random sums: {}.",
                     counted(static_cast<Wide>(trees), "tree"), counted(replayed["sums"].count()),
                     names.empty() ? "none of the algorithms that redscope knows"
                                   : "the order of " + joined(names, " = "));
}

}  // namespace

Report reveal_report(const Field& document) {
  const Wide ranks = document["run"]["ranks"].count();
  Report report;
  report.title = fmt::format("{} of {} on {}", document["call"].text(),
                             counted(document["count"].count(), document["type"].text() + " value"),
                             counted(ranks, "rank"));
  if (document["call"].text() == "MPI_Reduce")
    report.title += ", to rank " + document["root"].count_digits();
  report.facts = {{"library", document["run"]["mpi_library"].text()},
                  {"probes", counted(document["probes"].count())}};
  if (const Field skipped = document["warm_up_calls"]) {
    report.facts.back().value +=
        fmt::format(", after {} calls that may take another order", skipped.count_digits());
  }
  report.data = {{"first", "last", "height", "tree"}};
  std::vector<DistinctTree> distinct;
  for (const Field& entry : document["trees"].items()) {
    const std::vector<Field> ends = entry["elements"].items();
    if (ends.size() != 2) entry["elements"].refuse("the first and the last element");
    const auto [first, last] = std::pair(ends[0].count_digits(), ends[1].count_digits());
    const std::string text = entry["tree"].json_text();
    report.data.push_back({first, last, entry["height"].count_digits(), text});
    auto known = std::ranges::find(distinct, text, &DistinctTree::text);
    if (known == distinct.end()) known = distinct.insert(known, {entry["tree"], text, {}});
    known->ranges.push_back(first == last ? first : first + "-" + last);
  }
  report.verdict.text = finding(document, distinct.size()) + disagreement(document);

  if (ranks > kMostLeavesInDrawing) {
    report.notes.push_back(fmt::format("Trees are drawn for up to {} ranks; --json saves them all.",
                                       kMostLeavesInDrawing));
    return report;
  }
  if (distinct.size() > kMostTreesDrawn) {
    report.notes.push_back(
        fmt::format("The first {} trees are drawn; --json saves them all.", kMostTreesDrawn));
    distinct.erase(distinct.begin() + kMostTreesDrawn, distinct.end());
  }
  Forest forest{report.title, {{}}};
  for (const DistinctTree& found : distinct) {
    TreeDrawing& drawing = forest.groups[0].emplace_back(drawing_in(found.tree));
    drawing.colour = 2;
    drawing.caption = report.data.size() == 2 ? "every element"
                                              : "elements " + found.ranges[0] +
                                                    (found.ranges.size() > 1 ? ", ..." : "");
  }
  if (!distinct.empty()) report.figures.emplace_back(std::move(forest));
  return report;
}

}  // namespace redscope
