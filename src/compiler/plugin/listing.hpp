#pragma once

#include "src/compiler/plugin/gcc.hpp"

// What the user asked of the plugin, and what it tells them.

namespace redscope::plugin {

struct Options {
  bool lists = false;
  bool perforates = false;            ///< in place of making sums exact
  bool traces = false;                ///< likewise
  std::string baked_knobs;            ///< if empty, every loop is made tunable
  std::vector<std::string> included;  ///< globs, each for a file, a function or FILE:LINE
  std::vector<std::string> excluded;
};

inline Options options;

struct Frame {
  location_t location;
  tree function;
};

/// The statement itself, and then each call through which it was inlined.
std::vector<Frame> frames_of(const gimple* statement);

/// "file:line" in the user's own code, for a statement that may be inlined from a system header.
std::string source_of(const gimple* statement);

bool is_included(const gimple* statement);
bool is_excluded(const gimple* statement);

void add_to_list(const gimple* statement, std::string text);

/// Prints the list, in order and without repeats.
void print_list();

}  // namespace redscope::plugin
