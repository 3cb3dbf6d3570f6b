#include "analysis/sample/orders.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/errors/reference.hpp"
#include "analysis/trees/reducer_file.hpp"
#include "reducers/trees/algorithms.hpp"
#include "support/names.hpp"

namespace redscope {
namespace {

/// No ranks are launched, so algorithms that work node by node assume this many ranks on each.
constexpr std::string_view kRanksPerNode = ":32";

template <class T>
void add_once(std::vector<T>& list, const T& item) {
  if (std::ranges::count(list, item) == 0) list.push_back(item);
}

template <class Choices, class Choice>
bool add_if_named(std::vector<Choice>& list, const Choices& choices, std::string_view word) {
  const auto found = std::ranges::find(choices, word, [](Choice choice) { return name(choice); });
  if (found != choices.end()) add_once(list, *found);
  return found != choices.end();
}

}  // namespace

void Orders::add(const std::string& word) {
  if (add_if_named(families, kFamilies, word) || add_if_named(serial, kSerialOrders, word)) return;
  if (names_a_file(word)) {
    if (std::ranges::count(revealed, word, &Revealed::path) > 0) return;
    Revealed& file = revealed.emplace_back(Revealed{word, {}});
    for (const Segment& segment : read_revealed(word)) add_once(file.trees, segment.tree);
    if (file.trees.front().order.size() == revealed_ranks()) return;
    throw UserError(
        fmt::format("{} and {} are for different numbers of ranks", revealed[0].path, word));
  }
  std::optional<Reducer> reducer = Reducer::find(word);
  if (!reducer || reducer->kind() == Reducer::Kind::native) {
    throw UserError(fmt::format(
        "there is no family \"{}\"; choose from {}, {}, exact, {}, or a file saved by redscope "
        "reveal",
        word, list_names(kFamilies), list_names(algorithms()), list_names(kSerialOrders)));
  }
  if (reducer->needs_nodes()) reducer = Reducer::named(word + std::string(kRanksPerNode));
  if (std::ranges::count(reducers, reducer->word(), &Reducer::word) == 0)
    reducers.push_back(*reducer);
}

std::size_t Orders::revealed_ranks() const {
  return revealed.empty() ? 0 : revealed.front().trees.front().order.size();
}

std::vector<EvaluatedFamily> Orders::across_ranks(const Problem& problem) const {
  std::vector<EvaluatedFamily> results;
  // The first element of a call that is long enough for no algorithm to fall back on another.
  const CallShape call{.ranks = problem.count(), .count = problem.count()};
  for (const Reducer& reducer : reducers) {
    const bool is_exact =
        reducer.kind() == Reducer::Kind::exact && problem.reduction() != Reduction::prod;
    if (is_exact) {
      const Problem terms(Reduction::sum, problem.type(),
                          {problem.operands().begin(), problem.operands().end()});
      results.push_back(one_result(reducer.word(), Reference(terms).rounded()));
    } else {
      results.push_back(
          one_tree_results(reducer.word(), problem, reducer.segment_at(call, 0).tree));
    }
  }
  for (const Revealed& file : revealed) {
    results.push_back(listed_tree_results(file.path, problem, file.trees));
  }
  return results;
}

std::vector<EvaluatedFamily> Orders::on_one_rank(const Problem& problem) const {
  std::vector<EvaluatedFamily> results;
  for (const SerialOrder order : serial) {
    const std::string_view word = name(order);
    if (order != SerialOrder::kahan) {
      results.push_back(one_tree_results(word, problem, serial_tree(order, problem.operands())));
    } else if (problem.reduction() != Reduction::prod) {
      results.push_back(one_result(word, kahan_sum(problem.operands(), problem.type())));
    }
  }
  return results;
}

}  // namespace redscope
