#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "reducers/numbers/elements.hpp"
#include "reducers/trees/segment.hpp"
#include "support/document.hpp"

namespace redscope {

/// The trees that an MPI library follows in one call.
struct RevealResult : Result {
  RevealResult() : Result{"reveal"} {}

  std::string call;  ///< such as "MPI_Allreduce"
  std::uint64_t count = 0;
  ElementType type = ElementType::f64;
  int root = 0;
  std::optional<int> warm_up_calls;
  std::uint64_t probes = 0;
  std::optional<std::size_t> treeless_element;  ///< the first that fits no tree
  std::uint64_t replayed_sums = 0;
  std::uint64_t mismatches = 0;         ///< of those, on the root
  std::vector<int> disagreeing_ranks;   ///< that got other bits than the root
  std::vector<std::string> algorithms;  ///< the reducers that follow these trees
  std::vector<Segment> segments;        ///< canonical; empty if some element fits no tree

  [[nodiscard]] bool is_confirmed() const { return !segments.empty() && mismatches == 0; }
};

void map_value(Mapping& json, RevealResult& result);

}  // namespace redscope
