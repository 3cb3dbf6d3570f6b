#include "analysis/sample/orders.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/errors/reference.hpp"
#include "analysis/trees/reducer_file.hpp"
#include "reducers/trees/algorithms.hpp"
#include "support/characters.hpp"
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

constexpr std::string_view kLanesPrefix = "simd:";

std::size_t lanes_in(std::string_view word) {
  constexpr std::size_t kMostLanes = 1 << 16;  // a chosen limit
  const std::size_t lanes = parse_count(word.substr(kLanesPrefix.size())).value_or(0);
  if (!std::has_single_bit(lanes) || lanes > kMostLanes) {
    throw UserError(
        fmt::format("\"{}\" needs a power of two up to {} after its colon", word, kMostLanes));
  }
  return lanes;
}

bool needs_factors(SerialOrder order) {
  return order == SerialOrder::fma || order == SerialOrder::dot2;
}

bool goes_with(SerialOrder order, Reduction reduction) {
  using enum SerialOrder;
  if (needs_factors(order)) return reduction == Reduction::dot;
  return reduction != Reduction::prod ||
         (order != kahan && order != neumaier && order != numpy && order != numpy_whole);
}

EvaluatedFamily serial_result(SerialOrder order, const Problem& problem) {
  const std::string_view word = name(order);
  const Arithmetic arithmetic = problem.arithmetic();
  switch (order) {
    case SerialOrder::kahan: return one_result(word, kahan_sum(problem.operands(), arithmetic));
    case SerialOrder::neumaier:
      return one_result(word, neumaier_sum(problem.operands(), arithmetic));
    case SerialOrder::fma: return one_result(word, fma_dot(problem.x(), problem.y(), arithmetic));
    case SerialOrder::dot2: return one_result(word, dot2(problem.x(), problem.y(), arithmetic));
    default: break;
  }
  EvaluatedFamily results = one_tree_results(word, problem, serial_tree(order, problem.operands()));
  if (order == SerialOrder::numpy || order == SerialOrder::numpy_whole) {
    double& sum = results.outcomes[0].value;
    sum = arithmetic.add(0, sum);  // NumPy starts from +0, so it never gives -0
  }
  return results;
}

}  // namespace

void Orders::add(const std::string& word) {
  if (add_if_named(families, kFamilies, word) || add_if_named(serial, kSerialOrders, word)) return;
  if (word.starts_with(kLanesPrefix)) return add_once(lanes, lanes_in(word));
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

void Orders::add_serial(Reduction reduction) {
  for (const SerialOrder order : kSerialOrders) {
    if (goes_with(order, reduction)) add_once(serial, order);
  }
}

std::vector<std::string> Orders::misfits(Reduction reduction) const {
  std::vector<std::string> causes;
  for (const SerialOrder order : serial) {
    if (goes_with(order, reduction)) continue;
    causes.push_back(fmt::format("{} is a {}, and does not go with --op {}", name(order),
                                 needs_factors(order) ? "dot product" : "sum", name(reduction)));
  }
  return causes;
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
      results.push_back(one_result(reducer.word(), Reference(problem).rounded()));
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
    if (goes_with(order, problem.reduction())) results.push_back(serial_result(order, problem));
  }
  for (const std::size_t width : lanes) {
    results.push_back(one_tree_results(fmt::format("{}{}", kLanesPrefix, width), problem,
                                       lanes_tree(problem.count(), width)));
  }
  return results;
}

}  // namespace redscope
