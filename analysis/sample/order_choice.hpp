#pragma once

#include <array>
#include <set>
#include <string_view>
#include <utility>

#include "analysis/sample/sample.hpp"

// The rules for the options of `redscope sample`, which are also the keywords of Python's `sample`.
namespace redscope {

/// A chosen limit: every tree over the ranks is built in memory.
inline constexpr std::uint64_t kMostRanks = 1 << 24;

/// The pairs of options that do not go together.
inline constexpr std::array<std::pair<std::string_view, std::string_view>, 5> kExclusiveOptions{{
    {"exhaustive", "trials"},
    {"exhaustive", "replay"},
    {"exhaustive", "heights"},
    {"exhaustive", "sampler"},
    {"replay", "trials"},
}};

/// Which orders the user asked for, and on how many ranks. What was not given is empty.
struct OrderChoice {
  std::vector<std::string> families = {};  ///< any words that `Orders::add` takes
  std::vector<std::string> tree_files = {};
  std::set<std::size_t> rank_counts = {};
  std::string layout = {};
  bool adds_serial = false;
  std::string_view option_prefix = "--";  ///< what a message puts before an option's name
};

/// Sets the `orders` and the `partitions` of the options. Throws a UserError for a choice that
/// contradicts itself.
void choose_orders(const OrderChoice& choice, Reduction reduction, SampleOptions& options);

}  // namespace redscope
