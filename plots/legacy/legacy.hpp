#pragma once

#include <cstddef>
#include <string>

#include "plots/any_result.hpp"
#include "plots/kinds/family_style.hpp"
#include "plots/legacy/field.hpp"
#include "plots/report.hpp"

namespace redscope {

std::vector<Kind> legacy_kinds();

/// A list of words as a shell takes them.
std::string command_text(const Field& words);

}  // namespace redscope
