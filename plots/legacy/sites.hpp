#pragma once

#include <string>
#include <vector>

#include "plots/legacy/legacy.hpp"

namespace redscope {

// What the reports on a program's reductions share.

/// "dot (solver.c:41)", or "libx.so+0x1a2b" where there are no names.
std::vector<std::string> frame_texts(const Field& site);

/// For each site, its innermost named frames and the first that tells it from the others.
std::vector<std::string> short_stacks(const std::vector<Field>& sites);

/// The whole stack, a frame to a fact.
std::vector<Fact> stack_facts(const Field& site);

/// The program of a result that the interposer wrote, and its ranks.
std::string program_text(const Field& document);

/// Notes what was not covered, and whether the run ended early. True if some of it can round.
bool note_gaps(const Field& document, Report& report);

inline constexpr const char* kRankCountCaveat =
    "Exact sums across ranks remove the effect of the library and its order. Each rank's own "
    "partial sum is still rounded, so results still depend on the rank count. To cure that too, "
    "sum "
    "the original terms with redscope's exact-sum library (redscope_sum, redscope_dot).";

}  // namespace redscope
