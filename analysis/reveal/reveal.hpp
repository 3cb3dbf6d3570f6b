#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "analysis/reveal/reveal_result.hpp"
#include "reducers/mpi/group.hpp"

namespace redscope {

/// A document's nesting is limited, and a tree may be as deep as it has ranks.
inline constexpr std::size_t kMostRanksRevealed = 8192;

/// A sum across ranks whose order is to be found.
struct ProbedSum {
  std::function<void(InputElements, OutputElements)> sum;
  std::size_t count = 1;
  ElementType type = ElementType::f64;
  int root = 0;             ///< the rank whose trees are found
  bool all_receive = true;  ///< else only the root has a result
};

/// Finds the trees by probing, and replays them on random data. Collective; all get the result.
/// The caller fills in its `run`, `call` and `algorithms`.
RevealResult reveal(const Group& group, const ProbedSum& probed, std::uint64_t seed);

/// The words of the reducers that follow these canonical trees on this call. On few ranks, several
/// do.
std::vector<std::string> matching_reducers(std::span<const Segment> segments,
                                           const CallShape& call);

}  // namespace redscope
