#pragma once

#include "analysis/observation/observations.hpp"

namespace redscope {

/// Fills in the function, file and line of each site's frames, as far as the modules on this
/// machine tell. A function that was inlined gets a frame of its own. Named frames are left alone.
void name_frames(std::vector<SiteSummary>& sites);

/// The same for all the sites in `seen`: of sums, arrivals, wrong results and inexact calls.
void name_frames(Observations& seen);

}  // namespace redscope
