#pragma once

#include <span>

#include "analysis/selftest/selftest.hpp"
#include "support/document.hpp"

namespace redscope {

Json selftest_document(std::span<const Check> checks, const RunRecord& run);

}  // namespace redscope
