#include "analysis/trees/reducer_file.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "analysis/trees/tree_json.hpp"
#include "support/user_error.hpp"

namespace redscope {
namespace {

std::vector<Segment> segments_in(const Json& document) {
  if (document["kind"] != "reveal") throw UserError("it is not a result of redscope reveal");
  if (!document.value("confirmed", true)) throw UserError("reveal could not confirm its trees");
  std::vector<Segment> segments;
  for (const Json& entry : document.at("trees")) {
    const std::size_t next = segments.empty() ? 0 : segments.back().end;
    const Json& elements = entry.at("elements");
    const Json& last = elements.at(1);
    if (elements.at(0) != next || !last.is_number_unsigned() || last < next || last >= INT64_MAX) {
      throw UserError("the ranges of elements must follow each other, from 0");
    }
    segments.push_back({next, last.get<std::size_t>() + 1, tree_in(entry.at("tree"))});
    if (segments.back().tree.order.size() != segments.front().tree.order.size()) {
      throw UserError("its trees differ in their number of ranks");
    }
  }
  if (segments.empty()) throw UserError("it holds no tree");
  return segments;
}

}  // namespace

std::vector<Segment> read_revealed(const std::string& path) {
  const Json document = read_document(path);
  try {
    return segments_in(document);
  } catch (const std::exception& error) {
    throw UserError(fmt::format("cannot replay {}: {}", path, error.what()));
  }
}

Reducer reducer_from(const std::string& word_or_path) {
  return names_a_file(word_or_path) ? Reducer::replaying(word_or_path, read_revealed(word_or_path))
                                    : Reducer::named(word_or_path);
}

}  // namespace redscope
