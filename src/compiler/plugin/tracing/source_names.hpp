#pragma once

#include "src/compiler/plugin/gcc.hpp"

namespace redscope::plugin {

/// Spells a statement's operands as the source does, from the code before any optimisation.
class SourceNames {
 public:
  /// Of a value or a place; empty if it has none.
  std::string of(tree value);
  std::string of_call(const gcall* call);

  /// The integer variables that those names have used, with their values.
  std::vector<std::pair<std::string, tree>> indices;

 private:
  struct Linear;

  std::string of_definition(tree name);
  std::string behind(tree pointer, std::int64_t offset, std::size_t element_bytes);
  std::string of_fortran_element(tree place);
  void add_terms(tree value, std::int64_t factor, Linear& sum);
  void find_subscripts(tree index, std::uint64_t stride,
                       std::multimap<std::uint64_t, std::string>& subscripts);
  std::string noted(tree value, std::string name);

  int steps_left_ = 400;  // keeps compile time linear
};

/// As the source has it, also for the part that GCC makes of a parallel region.
std::string function_name(tree function);

/// Of the variable that an SSA name stands for; empty for one that the compiler made up.
std::string variable_name(tree name);

}  // namespace redscope::plugin
