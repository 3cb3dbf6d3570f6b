#pragma once

#include <functional>

#include "src/program/command_line.hpp"
#include "src/program/program.hpp"

namespace redscope {

Command sample_command(CommandLine options);
Command growth_command(CommandLine options);
Command gradient_command(CommandLine options);
Command trees_command(CommandLine options);
Command reveal_command(CommandLine options);
Command selftest_command(CommandLine options);
Command observe_command(CommandLine options);
Command perturb_command(CommandLine options);
Command fix_command(CommandLine options);
Command compile_command(CommandLine options);
Command vary_command(CommandLine options);
Command blame_command(CommandLine options);
Command check_command(CommandLine options);
Command explain_command(CommandLine options);
Command run_command(CommandLine options);
Command diff_command(CommandLine options);
Command report_command(CommandLine options);
Command plot_command(CommandLine options);

/// A link to this program that is named redscope-COMPILER stands for `redscope compile
/// $REDSCOPE_COMPILE_OPTIONS -- COMPILER`. Any other command line is returned as it is.
std::vector<std::string> spelled_out(std::vector<std::string> words);

}  // namespace redscope
