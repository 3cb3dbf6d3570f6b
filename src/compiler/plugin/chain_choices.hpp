#pragma once

#include "src/compiler/plugin/facts.hpp"

namespace redscope::plugin {

/// What becomes of a chain's result, unchanged but for a few operations.
struct Fate {
  bool is_reduced = false;  ///< by MPI or by threads, in this function
  bool is_returned = false;
  bool is_passed_on = false;  ///< to a call, a variable or another total
  bool is_scattered = false;  ///< as the term of a scatter-add
  tree element = nullptr;     ///< of an array, in which it is stored
  int dimensions = 0;         ///< large loops that the element's address follows
};

/// The treatment of each step that has been chosen so far; none for one that is left alone.
using Chosen = std::map<const gimple*, std::optional<Treatment>>;

Fate fate_of(const Chain& chain, const Chosen& chosen, const Facts& facts);

Choice choose_for_chain(const Chain& chain, const Fate& fate, const Facts& facts);

}  // namespace redscope::plugin
