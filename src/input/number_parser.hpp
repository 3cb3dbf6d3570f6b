#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "reducers/numbers/parse_real.hpp"

namespace redscope {

/// "1234.5" for "1,234.5", "1 234.5" or "1'234.5". Nothing unless the groups are of three digits.
std::optional<std::string> without_thousands(std::string_view text, char decimal);

/// NA, a spreadsheet's error code, Fortran's asterisks and the like.
bool marks_missing_value(std::string_view text);

/// Such as 2024-01-02, 2/1/2024 or 12:30.
bool looks_like_date(std::string_view text);

/// The cause and the remedy, for a text that `parse_real` refused.
std::string why_not_a_number(std::string_view text, char decimal = '.');

}  // namespace redscope
