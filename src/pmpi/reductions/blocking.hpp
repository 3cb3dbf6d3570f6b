#pragma once

#include <functional>

#include "src/pmpi/reductions/reduction.hpp"

namespace redscope::pmpi {

/// `native` hands the program's own arguments to the library. Returns an MPI error code.
int run_blocking(Session& session, const Arguments& arguments, const std::function<int()>& native);

}  // namespace redscope::pmpi
