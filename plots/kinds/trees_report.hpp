#pragma once

#include "analysis/trees/trees_result.hpp"
#include "plots/report.hpp"

namespace redscope {

Report report_of(const TreesResult& result);

}  // namespace redscope
