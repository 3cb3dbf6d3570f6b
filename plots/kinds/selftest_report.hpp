#pragma once

#include "analysis/selftest/selftest_result.hpp"
#include "plots/report.hpp"

namespace redscope {

Verdict verdict_of(const SelftestResult& result);
Report report_of(const SelftestResult& result);

}  // namespace redscope
