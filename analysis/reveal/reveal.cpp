#include "analysis/reveal/reveal.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <map>

#include "reducers/mpi/collectives.hpp"

namespace redscope {
namespace {

/// Made before the first probe, since MPICH changes its algorithm after a communicator's fifth
/// call.
constexpr int kWarmUpCalls = 16;

using Node = LinkedTree::Node;

/// The buffers of the probed calls, seen as real numbers.
class Buffers {
 public:
  explicit Buffers(const ProbedSum& probed)
      : probed_(probed),
        size_(element_bytes(probed.type)),
        input_(probed.count * size_),
        output_(input_.size()) {}

  template <class Next>
  void sum_of(Next next) {
    with_element(probed_.type, [&]<class T>(T) {
      using Part = decltype(std::real(T{}));
      std::generate_n(reinterpret_cast<Part*>(input_.data()), input_.size() / sizeof(Part),
                      [&] { return static_cast<Part>(next()); });
    });
    probed_.sum(input(), {output_.data(), probed_.count, probed_.type});
  }

  [[nodiscard]] InputElements input() const { return {input_.data(), probed_.count, probed_.type}; }
  [[nodiscard]] std::span<const std::byte> output() const { return output_; }

  [[nodiscard]] double result(std::size_t element) const {
    return with_element(probed_.type, [&]<class T>(T) -> double {
      return std::real(reinterpret_cast<const T*>(output_.data())[element]);
    });
  }

  [[nodiscard]] bool result_is(std::size_t element, const std::byte* wanted) const {
    return std::memcmp(&output_[element * size_], wanted, size_) == 0;
  }

  [[nodiscard]] bool same_result(std::size_t a, std::size_t b) const {
    return result_is(a, &output_[b * size_]);
  }

 private:
  const ProbedSum& probed_;
  std::size_t size_;
  std::vector<std::byte> input_;
  std::vector<std::byte> output_;
};

/// Finds the tree of one element, by the method of FPRev. The probes determine the tree, so every
/// element that answers them all alike has it too.
class TreeSearch {
 public:
  TreeSearch(const Group& group, const ProbedSum& probed, Buffers& buffers, std::size_t element)
      : answered_alike(probed.count, true),
        group_(group),
        probed_(probed),
        buffers_(buffers),
        element_(element) {}

  std::optional<Tree> find() {
    const std::optional<Node> root = subtree_of(given_order(group_.size()));
    return root ? std::optional(canonical(links_.tree(*root))) : std::nullopt;
  }

  std::uint64_t probes = 0;
  std::vector<bool> answered_alike;  ///< on the root

 private:
  /// Rank `plus` gives 2^120, rank `minus` gives -2^120, and the others 1. Each 1 that is added to
  /// a huge value before the two cancel is lost. So the shortfall of the sum is the number of
  /// leaves under the pair's lowest common ancestor.
  double leaves_above(Node plus, Node minus) {
    constexpr double kHuge = 0x1p120;  // absorbs any count of ranks, and is finite as a float
    const double mine = group_.rank() == plus ? kHuge : group_.rank() == minus ? -kHuge : 1;
    buffers_.sum_of([&] { return mine; });
    ++probes;
    for (std::size_t i = element_; i < probed_.count; ++i) {
      if (!buffers_.same_result(i, element_)) answered_alike[i] = false;
    }
    double result = buffers_.result(element_);
    group_.broadcast(result, probed_.root);
    return static_cast<double>(group_.size()) - result;
  }

  /// Picks one leaf, and groups the others by where they join its path to the root. As in
  /// quicksort, a random pick keeps the probes near ranks·log(ranks), even for a chain.
  std::optional<Node> subtree_of(const std::vector<Node>& leaves) {
    Node top = leaves[pivots_.below(leaves.size())];
    std::map<double, std::vector<Node>> siblings;
    for (const Node leaf : leaves) {
      if (leaf == top) continue;
      const double size = leaves_above(top, leaf);
      if (std::isnan(size)) return std::nullopt;
      siblings[size].push_back(leaf);
    }
    std::size_t joined = 1;
    for (const auto& [size, sibling] : siblings) {
      joined += sibling.size();
      const auto found = size == static_cast<double>(joined) ? subtree_of(sibling) : std::nullopt;
      if (!found) return std::nullopt;
      top = links_.join(top, *found);
    }
    return top;
  }

  const Group& group_;
  const ProbedSum& probed_;
  Buffers& buffers_;
  std::size_t element_;
  LinkedTree links_{group_.size()};
  RandomStream pivots_{StreamName{}};
};

void find_segments(const Group& group, const ProbedSum& probed, Buffers& buffers,
                   RevealResult& found) {
  constexpr std::size_t kUnknown = SIZE_MAX;
  std::vector<Tree> trees;
  std::vector<std::size_t> tree_of(probed.count, kUnknown);  // valid only on the root
  for (std::size_t first = 0; first < probed.count; first = found.segments.back().end) {
    group.broadcast(tree_of[first], probed.root);
    if (tree_of[first] == kUnknown) {
      TreeSearch search(group, probed, buffers, first);
      std::optional<Tree> tree = search.find();
      found.probes += search.probes;
      if (!tree) {
        found.treeless_element = first;
        return found.segments.clear();
      }
      for (std::size_t i = first; i < probed.count; ++i) {
        if (search.answered_alike[i]) tree_of[i] = trees.size();
      }
      trees.push_back(std::move(*tree));
    }
    std::size_t end = first + 1;
    while (end < probed.count && tree_of[end] == tree_of[first]) ++end;
    group.broadcast(end, probed.root);
    found.segments.push_back({first, end, trees[tree_of[first]]});
  }
}

void replay(const Group& group, const ProbedSum& probed, Buffers& buffers, std::uint64_t seed,
            RevealResult& found) {
  std::optional<Collectives> twin;
  if (!found.segments.empty()) {
    twin.emplace(group.communicator(), Reducer::replaying("revealed", found.segments));
  }
  RandomStream random({seed, Purpose::data, group.rank()});
  std::vector<std::byte> wanted(buffers.output().size());
  bool agrees = true;
  // Chosen: about 100,000 sums in all, in 4 to 1,000 calls.
  const std::size_t rounds = std::clamp<std::size_t>(100'000 / probed.count, 4, 1000);
  for (std::size_t round = 0; round < rounds; ++round) {
    buffers.sum_of([&] { return (random.uniform() - 0.5) / (0.01 + random.uniform()); });
    if (probed.all_receive && !group.agrees_with(probed.root, buffers.output())) agrees = false;
    if (!twin) continue;
    twin->allreduce(buffers.input(), {wanted.data(), probed.count, probed.type});
    for (std::size_t i = 0; i < probed.count; ++i) {
      if (!buffers.result_is(i, &wanted[i * element_bytes(probed.type)])) ++found.mismatches;
    }
    found.replayed_sums += probed.count;
  }
  group.broadcast(found.mismatches, probed.root);
  found.disagreeing_ranks = group.ranks_where(!agrees);
}

}  // namespace

RevealResult reveal(const Group& group, const ProbedSum& probed, std::uint64_t seed) {
  Buffers buffers(probed);
  for (int call = 0; call < kWarmUpCalls; ++call) buffers.sum_of([] { return 1; });
  RevealResult found;
  found.count = probed.count;
  found.type = probed.type;
  found.root = probed.root;
  found.warm_up_calls = kWarmUpCalls;
  find_segments(group, probed, buffers, found);
  replay(group, probed, buffers, seed, found);
  return found;
}

}  // namespace redscope
