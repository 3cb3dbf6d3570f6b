#pragma once

#include "analysis/compare/selection.hpp"
#include "src/launch/settings.hpp"
#include "src/program/command_line.hpp"

namespace redscope {

/// What the commands that run a program many times all take.
struct RerunOptions {
  std::vector<std::string> command;
  Selection selection;
  std::string reducer = "rora";
  std::uint64_t runs = 8;
  std::uint64_t seed = 1;
  std::uint64_t timeout = 0;
  std::uint64_t jobs = 1;
  std::uint64_t depth = InterposerSettings().depth;
  bool needs_many_orders = true;  ///< false where the runs differ in more than their order

  void declare_orders(CommandLine& options);
  void declare(CommandLine& options);

  /// After parsing. Throws a UserError for options that do not go together.
  void settle(const CommandLine& options);

  /// Perturbs every site, under the `order`-th seed.
  [[nodiscard]] InterposerSettings perturbing(std::uint64_t order) const;

  /// Leaves every call to the library, and counts it.
  [[nodiscard]] InterposerSettings ordinary() const;
};

}  // namespace redscope
