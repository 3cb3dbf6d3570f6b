#include "reducers/trees/reducer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <memory>

#include "reducers/trees/algorithms.hpp"
#include "support/names.hpp"

namespace redscope {
namespace {

/// The 8 of "knomial:8", or 0 if the word has no parameter.
std::size_t parameter_in(std::string_view word, const Algorithm& algorithm) {
  if (word == algorithm.word) return 0;
  if (algorithm.least_parameter == 0) {
    throw UserError(fmt::format("{} takes no number, as \"{}\" has", algorithm.word, word));
  }
  std::uint32_t parameter = 0;
  const char* const end = word.data() + word.size();
  const auto parsed = std::from_chars(word.data() + algorithm.word.size() + 1, end, parameter);
  if (parsed.ptr != end || parameter < algorithm.least_parameter) {
    throw UserError(fmt::format("\"{}\" needs a whole number of at least {} after its colon", word,
                                algorithm.least_parameter));
  }
  return parameter;
}

}  // namespace

std::optional<Reducer> Reducer::find(std::string_view word) {
  const auto members_of = [](Family family) {
    return [family](const CallShape& call, std::size_t) {
      return Segment{0, call.count, random_tree(family, call.ranks, call.trial)};
    };
  };
  if (word == "native") return Reducer("native", Kind::native, {});
  if (word == "exact") return Reducer("exact", Kind::exact, members_of(Family::canon));
  for (const Family family : kFamilies) {
    if (word == name(family)) return Reducer(std::string(word), Kind::tree, members_of(family));
  }
  for (const Algorithm& algorithm : algorithms()) {
    if (word.substr(0, word.find(':')) != algorithm.word) continue;
    const std::size_t parameter = parameter_in(word, algorithm);
    Reducer reducer(std::string(word), Kind::tree,
                    [&algorithm, parameter](const CallShape& call, std::size_t element) {
                      return algorithm.segment_at(call, element, parameter);
                    });
    reducer.needs_nodes_ = algorithm.follows_nodes && parameter == 0;
    return reducer;
  }
  return std::nullopt;
}

Reducer Reducer::named(std::string_view word) {
  if (auto reducer = find(word)) return std::move(*reducer);
  throw UserError(fmt::format("there is no reducer \"{}\"; choose from native, exact, {}, {}", word,
                              list_names(kFamilies), list_names(algorithms())));
}

Reducer Reducer::replaying(const std::string& name, std::vector<Segment> segments) {
  const auto kept = std::make_shared<const std::vector<Segment>>(std::move(segments));
  Reducer reducer(name, Kind::tree, [name, kept](const CallShape& call, std::size_t element) {
    const std::size_t ranks = kept->front().tree.order.size();
    if (call.ranks != ranks) {
      throw UserError(fmt::format("{} is for {} ranks, not {}", name, ranks, call.ranks));
    }
    if (kept->size() == 1) return Segment{0, call.count, kept->front().tree};
    if (call.count != kept->back().end) {
      throw UserError(fmt::format("{} has several trees for a count of {}, and fits no count of {}",
                                  name, kept->back().end, call.count));
    }
    return *std::ranges::upper_bound(*kept, element, {}, &Segment::end);
  });
  reducer.is_replay_ = true;
  return reducer;
}

std::vector<std::string> Reducer::algorithm_words() {
  std::vector<std::string> words;
  for (const Algorithm& algorithm : algorithms()) words.emplace_back(algorithm.word);
  return words;
}

}  // namespace redscope
