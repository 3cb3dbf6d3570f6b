#pragma once

#include <string>
#include <vector>

#include "analysis/observation/interposed_run.hpp"
#include "plots/report.hpp"

// What the reports on a program's reductions share.
namespace redscope {

using CallStack = std::vector<Frame>;

/// Without its result type, parameters and template arguments.
std::string bare_name(const std::string& function);

/// All frames on one line, each as "dot (solver.c:41)", or "libx.so+0x1a2b" where it has no name.
std::string stack_text(const CallStack& stack);

/// For each site's stack, its innermost named frames and the first that tells it from the others.
std::vector<std::string> short_stacks(const std::vector<CallStack>& sites);

/// The whole stack, a frame to a fact.
std::vector<Fact> stack_facts(const CallStack& stack);

/// Such as "ex2 on 4 ranks".
std::string program_text(const RunRecord& run);

/// Such as "12 calls of MPI_Reduce (a user-defined op)", of the calls that can round.
std::string uncovered_text(const std::vector<UncoveredCalls>& uncovered);

void note_uncovered(const std::vector<UncoveredCalls>& uncovered, Report& report);

/// What in a rebuilt program may depend on the rank count: up to `most` lines, and then a count.
std::vector<std::string> inexact_lines(const std::vector<InexactCalls>& entries, std::size_t most);

/// Notes what was not covered or not exact, and whether the run ended early.
void note_gaps(const InterposedRun& result, Report& report);

inline constexpr const char* kRankCountCaveat =
    "Exact sums across ranks remove the effect of the library and its order. Each rank's own "
    "partial sum is still rounded, so results still depend on the rank count. To cure that too, "
    "rebuild the program with redscope compile.";

/// What a run of a rebuilt program comes to, in any mode.
Verdict rebuilt_verdict(const Observations& seen);

/// A run that is unfinished, or left its replay, is never fine, whatever the verdict on its calls.
Verdict unless_unfinished(const InterposedRun& result, const Verdict& so_far);

}  // namespace redscope
