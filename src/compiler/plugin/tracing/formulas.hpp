#pragma once

#include "src/compiler/plugin/gcc.hpp"

// Puts GIMPLE's single operations together again as the source's statements.

namespace redscope::plugin {

using traced::StatementKind;

struct Formula {
  struct Operand {
    tree value;
    tree address;  ///< null unless it is read from memory
    std::string description;
  };

  /// What is copied or filled as a whole, from `address` on.
  struct Block {
    tree source;  ///< null for a fill
    tree bytes;
    std::size_t element_bytes;  ///< 0 unless it is known to hold floats or doubles alone
  };

  StatementKind kind = StatementKind::computes;
  gimple* root = nullptr;
  bool is_after_root = true;
  tree result = nullptr;   ///< null for a test
  tree address = nullptr;  ///< at which the result is stored
  std::string code = {};   ///< in postfix
  std::string target = {};
  int running = -1;  ///< the operand that is the old value of a sum, a minimum or a maximum
  std::vector<Operand> operands = {};
  std::vector<std::pair<std::string, tree>> indices = {};
  std::optional<Block> block = {};

  /// For the runtime and the comparison; analysis/trace/statement.cpp reads it.
  [[nodiscard]] std::string description() const;
};

/// Of the function's floats and doubles, and its calls of MPI.
std::vector<Formula> find_formulas(const std::vector<gimple*>& statements);

}  // namespace redscope::plugin
