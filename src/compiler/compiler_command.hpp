#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "src/compiler/compiler_arguments.hpp"

namespace redscope {

/// GCC names a plugin's arguments after its file.
inline constexpr const char* kPluginFile = "redscope_gcc.so";

struct CompileOptions {
  std::filesystem::path plugin;
  std::filesystem::path libraries;  ///< the folder of the runtime and the interposer
  bool lists_sums = false;
  std::vector<std::string> included = {};
  std::vector<std::string> excluded = {};
  bool traces = false;           ///< statements report to `explain`, and sums are left alone
  bool perforates = false;       ///< loops are made tunable, and sums are left alone
  std::string baked_knobs = {};  ///< with these, only the loops that they name are touched

  [[nodiscard]] bool makes_sums_exact() const { return !traces && !perforates; }
};

/// The user's `words` with the plugin, the floating-point flags that exact sums need and, for a
/// link, the libraries, and without -flto. A query is left as it is. Throws a UserError for a
/// static link.
std::vector<std::string> compiler_command(std::vector<std::string> words,
                                          const CompilerArguments& arguments,
                                          const CompileOptions& options);

/// One line on the user's flags that the command overrides; empty if there are none.
std::string overridden_flags_note(const CompilerArguments& arguments);

}  // namespace redscope
