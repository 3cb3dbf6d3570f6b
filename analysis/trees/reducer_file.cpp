#include "analysis/trees/reducer_file.hpp"

#include <fmt/core.h>

#include "analysis/trees/tree_json.hpp"
#include "support/user_error.hpp"

namespace redscope {
namespace {

/// The keys of a result of `reveal` that a replay needs. A file written by hand may have no others.
struct RevealedTrees {
  std::vector<Segment> segments;
};

void map_value(Mapping& json, RevealedTrees& file) {
  bool is_confirmed = true;
  json.only_if(false, "confirmed", is_confirmed);
  if (!is_confirmed) throw UserError("reveal could not confirm its trees");
  json("trees", file.segments);
  if (file.segments.empty()) throw UserError("it holds no tree");
}

}  // namespace

std::vector<Segment> read_revealed(const std::string& path) {
  const Document document = Document::read(path);
  try {
    if (document.kind() != "reveal") throw UserError("it is not a result of redscope reveal");
    return document.as<RevealedTrees>().segments;
  } catch (const std::exception& error) {
    throw UserError(fmt::format("cannot replay {}: {}", path, error.what()));
  }
}

Reducer reducer_from(const std::string& word_or_path) {
  return names_a_file(word_or_path) ? Reducer::replaying(word_or_path, read_revealed(word_or_path))
                                    : Reducer::named(word_or_path);
}

}  // namespace redscope
