#pragma once

#include <string_view>

namespace redscope {

/// Open MPI passes on to other nodes only the variables that start with OMPI_. Ours travel as
/// copies under this prefix, and start_rank.cpp gives them their names back.
inline constexpr std::string_view kCarriedPrefix = "OMPI_REDSCOPE_CARRIES_";

/// Set where several jobs run at once. Open MPI would bind each of them to the same cores.
inline constexpr const char* kSharesCoresVariable = "REDSCOPE_SHARES_CORES";

}  // namespace redscope
