#pragma once

#include <string_view>

namespace redscope {

/// Open MPI passes on to other nodes only the variables that start with OMPI_. Ours travel as
/// copies under this prefix, and start_rank.cpp gives them their names back.
inline constexpr std::string_view kCarriedPrefix = "OMPI_REDSCOPE_CARRIES_";

}  // namespace redscope
