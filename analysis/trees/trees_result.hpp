#pragma once

#include <cstdint>
#include <span>

#include "reducers/trees/family.hpp"
#include "support/document.hpp"

namespace redscope {

inline constexpr std::uint64_t kMostLeavesDrawn = 64;

/// How many trees each family has, and some of them.
struct TreesResult : Result {
  struct Sample {
    std::uint64_t trial = 0;
    Tree tree;
  };

  struct FamilyTrees {
    std::string name;
    std::optional<BigCount> members;  ///< up to 1,000 digits
    std::uint64_t digits = 0;
    std::string approximately;
    std::vector<Sample> samples;
  };

  TreesResult() : Result{"trees"} {}

  std::uint64_t count = 0;
  std::vector<FamilyTrees> families;
};

void map_value(Mapping& json, TreesResult& result);

/// Each family's size, and `samples` of its trees: those of the first trials of the run's seed.
TreesResult count_trees(std::uint64_t leaves, std::span<const Family> families,
                        std::uint64_t samples, const RunRecord& run);

}  // namespace redscope
