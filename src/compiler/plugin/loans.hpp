#pragma once

#include "src/compiler/plugin/gcc.hpp"

namespace redscope::plugin {

/// Numbers that a callee may overwrite unseen, if it turns out not to be rebuilt.
struct Loan {
  tree address;
  std::size_t bytes;  ///< 0 for an array of unknown length
  bool is_struct = false;

  /// A test for before the call, which spares most calls of a member function their record.
  [[nodiscard]] tree may_have_shadows() const;
};

std::vector<Loan> loans_of(gcall* call);

/// Whether a caller may take an argument of this type for one.
bool may_be_loan(tree type);

}  // namespace redscope::plugin
