#include <fmt/core.h>

#include <algorithm>

#include "reducers/trees/layout.hpp"
#include "reducers/trees/reducer.hpp"
#include "reducers/trees/serial_orders.hpp"
#include "support/user_error.hpp"
#include "tests/catch.hpp"

namespace redscope {
namespace {

std::string text(const Tree& tree) {
  return tree.fold(
      [](std::uint32_t leaf) { return std::to_string(leaf); },
      [](const std::string& a, const std::string& b) { return fmt::format("({} {})", a, b); });
}

std::string text(const char* word, const CallShape& call, std::size_t element = 0) {
  return text(Reducer::named(word).segment_at(call, element).tree);
}

TEST_CASE("algorithms that Open MPI cannot be forced to have the trees of their definitions") {
  CHECK(text("knomial", {.ranks = 10}) == "(((((0 1) 2) 3) (((4 5) 6) 7)) (8 9))");
  CHECK(text("knomial:3", {.ranks = 5, .root = 4}) == "(((4 0) 1) (2 3))");
  CHECK(text("two-level:3", {.ranks = 8}) == "((((0 1) 2) ((3 4) 5)) (6 7))");
  const std::vector<std::uint32_t> alternating{0, 1, 0, 1, 0};
  CHECK(text("two-level", {.ranks = 5, .node_leaders = alternating}) == "(((0 2) 4) (1 3))");
}

TEST_CASE("every algorithm covers each element once, with a tree of every rank") {
  for (const std::string& word : Reducer::algorithm_words()) {
    for (std::size_t ranks = 1; ranks <= 40; ++ranks) {
      const CallShape call{.ranks = ranks, .count = 37, .root = ranks / 3};
      for (std::size_t element = 0; element < call.count;) {
        Segment segment = Reducer::named(word).segment_at(call, element);
        REQUIRE(segment.first == element);
        element = segment.end;
        REQUIRE(Reducer::named(word).segment_at(call, element - 1).tree == segment.tree);
        std::ranges::sort(segment.tree.order);
        REQUIRE(segment.tree.order == given_order(ranks));
      }
    }
  }
}

TEST_CASE("a bad word is refused") {
  for (const char* word :
       {"", "Ring", "ring:2", "knomial:1", "knomial:", "two-level:2x", "rora:1"}) {
    CHECK_THROWS_AS(Reducer::named(word), UserError);
  }
}

TEST_CASE("the canonical form puts the lowest leaf first") {
  CHECK(text(canonical({{2, 1, 3, 0}, left_to_right(4)})) == "(0 ((1 2) 3))");
}

TEST_CASE("a fold does what a plain stack does with the steps") {
  for (std::size_t leaves = 1; leaves <= 130; ++leaves) {
    Shape chain;
    for (std::size_t leaf = 0; leaf < leaves; ++leaf) {
      chain.push_leaf();
      if (leaf > 0) chain.join();
    }
    CHECK(left_to_right(leaves) == chain);

    const Tree tree = random_tree(Family::fora, leaves, {1, 0});
    std::vector<std::string> stack;
    for (std::size_t step = 0, leaf = 0; step < tree.shape.steps(); ++step) {
      if (tree.shape.joins_at(step)) {
        stack.end()[-2] = fmt::format("({} {})", stack.end()[-2], stack.back());
        stack.pop_back();
      } else {
        stack.push_back(std::to_string(leaf++));
      }
    }
    CHECK(stack == std::vector{text(tree)});
  }
}

TEST_CASE("a whole tree gives what the tree over the ranks makes of their partial sums") {
  RandomStream random({1});
  std::vector<double> values(23);
  for (double& value : values) value = random.uniform() - 0.4;
  for (const Layout layout : kLayouts) {
    for (const std::size_t ranks : {1U, 2U, 7U, 23U, 30U}) {
      const Partition partition{ranks, layout};
      const Tree tree = random_tree(Family::rora, ranks, {1, 0});
      CHECK(evaluate(partition.whole_tree(tree, values.size()), values, {}) ==
            evaluate(tree, partition.partial_results(values, {}), {}));
    }
  }
  const Tree pair{{0, 1}, left_to_right(2)};
  CHECK(text(Partition{2, Layout::block}.whole_tree(pair, 5)) == "(((0 1) 2) (3 4))");
  CHECK(text(Partition{2, Layout::cyclic}.whole_tree(pair, 5)) == "(((0 2) 4) (1 3))");
}

TEST_CASE("serial orders sort by magnitude, halve, or compensate") {
  const std::vector<double> values{-3, 1, 5, -1, 2};
  CHECK(text(serial_tree(SerialOrder::sorted_up, values)) == "((((1 3) 4) 0) 2)");
  CHECK(text(serial_tree(SerialOrder::sorted_down, values)) == "((((2 0) 4) 1) 3)");
  CHECK(text(serial_tree(SerialOrder::pairwise, values)) == "((0 1) (2 (3 4)))");
  CHECK(kahan_sum(std::vector<double>(512, 1), FloatType::bf16) == 512);
}

}  // namespace
}  // namespace redscope
