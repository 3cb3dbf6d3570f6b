#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace redscope {

/// The decimal marks with which a text reads as one number, perhaps with grouped thousands.
enum class DecimalMark {
  neither,  ///< "1,2,3"
  point,    ///< "1.5" or "1,234.5"
  comma,    ///< "1,5" or "1.234,5"
  either,   ///< "1,234", "1.234" or "15"
};

DecimalMark decimal_mark_of(std::string_view text);

/// "1234.5" for "1,234.5", "1 234.5" or "1'234.5". Nothing unless the groups are of three digits.
std::optional<std::string> without_thousands(std::string_view text, char decimal);

}  // namespace redscope
