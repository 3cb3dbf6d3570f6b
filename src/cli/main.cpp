#include <array>

#include "src/cli/commands.hpp"

namespace redscope {
namespace {

constexpr std::array kCommands{
    CommandEntry{"explain", "Is a gap between runs rounding or a bug, and where does it start?",
                 explain_command, false},
    CommandEntry{"run", "Make one of the runs that explain --plan asks for", run_command, false},
    CommandEntry{"sample", "How far a sum can move under the orders that MPI allows",
                 sample_command},
    CommandEntry{"growth", "How a sum's error grows with n, and with the condition number",
                 growth_command},
    CommandEntry{"gradient", "Which elements of a gradient lose their digits in an allreduce",
                 gradient_command},
    CommandEntry{"trees", "Count and draw the trees of each family", trees_command},
    CommandEntry{"reveal", "Find the trees that the running MPI library uses", reveal_command},
    CommandEntry{"selftest", "Check the running MPI library's reductions", selftest_command},
    CommandEntry{"observe", "Measure every reduction of a program, and change none",
                 observe_command, false},
    CommandEntry{"perturb", "Run a program under another legal order", perturb_command, false},
    CommandEntry{"fix", "Run a program with exact sums across ranks", fix_command, false},
    CommandEntry{"compile", "Rebuild a program to give the same sums on any ranks and threads",
                 compile_command, false},
    CommandEntry{"vary", "Find which printed digits of a program survive a change of order",
                 vary_command, false},
    CommandEntry{"blame", "Find the calls whose order moves a program's output", blame_command,
                 false},
    CommandEntry{"check", "Test a run against the tolerances that vary measured", check_command,
                 false},
    CommandEntry{"diff", "Compare two output files or folders, or two observed runs", diff_command,
                 false},
    CommandEntry{"report", "Name the call stacks in a saved result, and print it", report_command,
                 false},
    CommandEntry{"plot", "Print or draw a saved result, or overlay several", plot_command},
};

}  // namespace
}  // namespace redscope

int main(int argc, char** argv) {
  std::vector<std::string> words = redscope::spelled_out({argv, argv + argc});
  std::vector<char*> pointers;
  pointers.reserve(words.size());
  for (std::string& word : words) pointers.push_back(word.data());
  return redscope::run_commands(
      static_cast<int>(pointers.size()), pointers.data(),
      {"redscope", "Measures the effect of reduction order on MPI results."}, redscope::kCommands);
}
