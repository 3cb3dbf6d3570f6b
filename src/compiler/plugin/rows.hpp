#pragma once

#include "src/compiler/plugin/destinations.hpp"
#include "src/compiler/plugin/sums.hpp"

namespace redscope::plugin {

/// Leaves alone the loop sums that make one element of a field, such as a matrix's row or a
/// stencil. They are short, so that exactness would cost most there, and they are the same however
/// the work is divided.
void leave_rows_alone(const Destinations& destinations, Sums& sums);

}  // namespace redscope::plugin
