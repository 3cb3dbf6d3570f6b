#pragma once

#include "analysis/reveal/reveal_result.hpp"
#include "plots/report.hpp"

namespace redscope {

Verdict verdict_of(const RevealResult& result);
Report report_of(const RevealResult& result);

}  // namespace redscope
