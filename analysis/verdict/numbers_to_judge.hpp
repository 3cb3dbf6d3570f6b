#pragma once

#include "analysis/verdict/value.hpp"

namespace redscope {

/// The ids of the selected numbers, in order. Of a very long text, it leaves out most of those that
/// every run prints alike, which can only agree.
std::vector<std::uint32_t> numbers_to_judge(const Experiments& experiments);

/// How many it left out of these values.
std::uint64_t steady_numbers_beside(const Values& values, const Experiments& experiments);

}  // namespace redscope
