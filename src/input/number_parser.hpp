#pragma once

#include <string>
#include <string_view>

#include "reducers/numbers/decimal_mark.hpp"
#include "reducers/numbers/parse_real.hpp"

namespace redscope {

/// NA, a spreadsheet's error code, Fortran's asterisks and the like.
bool marks_missing_value(std::string_view text);

/// The cause and the remedy, for a text that `parse_real` refused.
std::string why_not_a_number(std::string_view text, char decimal = '.');

}  // namespace redscope
