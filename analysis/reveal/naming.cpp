#include <algorithm>

#include "analysis/reveal/reveal.hpp"
#include "reducers/trees/algorithms.hpp"
#include "reducers/trees/reducer.hpp"

namespace redscope {
namespace {

bool matches(const std::string& word, std::span<const Segment> segments, const CallShape& call) {
  const Reducer reducer = Reducer::named(word);
  CallShape long_call = call;
  long_call.count = std::max(call.count, call.ranks);
  // On a short call, ring falls back on recursive doubling. Only the latter should then be named.
  if (canonical(reducer.segment_at(long_call, 0).tree) != segments.front().tree) return false;
  for (const Segment& segment : segments) {
    for (std::size_t element = segment.first; element < segment.end;) {
      const Segment ours = reducer.segment_at(call, element);
      if (canonical(ours.tree) != segment.tree) return false;
      element = ours.end;
    }
  }
  return true;
}

}  // namespace

std::vector<std::string> matching_reducers(std::span<const Segment> segments,
                                           const CallShape& call) {
  std::vector<std::string> words;
  const auto consider = [&](const std::string& word) {
    if (matches(word, segments, call)) words.push_back(word);
  };
  const bool is_one_node =
      std::ranges::count(call.node_leaders, 0U) == std::ssize(call.node_leaders);
  for (const Algorithm& algorithm : algorithms()) {
    if (!algorithm.follows_nodes || !is_one_node) consider(std::string(algorithm.word));
  }
  if (words.empty()) consider("canon");
  for (std::size_t parameter = 2; words.empty() && parameter < call.ranks; ++parameter) {
    for (const Algorithm& algorithm : algorithms()) {
      if (algorithm.least_parameter == 0) continue;
      consider(std::string(algorithm.word) + ":" + std::to_string(parameter));
    }
  }
  return words;
}

}  // namespace redscope
