#pragma once

#include "analysis/compare/blame_result.hpp"
#include "analysis/compare/check.hpp"
#include "analysis/compare/diff.hpp"
#include "analysis/compare/vary_result.hpp"
#include "analysis/verdict/explain_result.hpp"
#include "plots/report.hpp"

// The reports on a user's program.
namespace redscope {

Report report_of(const ObserveResult& result);
Report report_of(const PerturbResult& result);
Report report_of(const DiffResult& result);
Report report_of(const VaryResult& result);
Report report_of(const BlameResult& result);
Report report_of(const CheckResult& result);
Report report_of(const ExplainResult& result);

}  // namespace redscope
