#pragma once

#include <string>
#include <vector>

#include "reducers/trees/reducer.hpp"

namespace redscope {

/// The trees in a result of `redscope reveal`. Throws a UserError if they were not confirmed.
std::vector<Segment> read_revealed(const std::string& path);

/// Whether the user means a file, since no reducer's word has a dot or a slash.
inline bool names_a_file(const std::string& word) {
  return word.find_first_of("./") != std::string::npos;
}

/// What a user may give for a reducer: its word, or a revealed file to replay.
Reducer reducer_from(const std::string& word_or_path);

}  // namespace redscope
