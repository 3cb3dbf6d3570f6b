#pragma once

#include "analysis/compare/printout.hpp"
#include "analysis/compare/reading.hpp"

// The lines of a restart and of an unbroken run. A stream or file of the restart may hold all its
// launches, or only the last.

namespace redscope {

/// Of the stream or file that shows it best, if any holds only later steps.
std::optional<Resumption> resumption_in(const Printout& unbroken, const Printout& restart);

/// As `align`, but the lines before and after the restart are paired apart. Adds to `heads`.
std::vector<std::uint32_t> align_restart(const Printout& reference, const Printout& other,
                                         const Restart& restart, std::vector<TextHead>& heads);

}  // namespace redscope
