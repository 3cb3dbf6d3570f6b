#pragma once

#include <string>
#include <string_view>

// Numbers as reports and messages write them.
namespace redscope {

/// A whole number with commas between its thousands.
std::string grouped(std::string digits);

/// Two or three significant digits, or a whole number, as in 0.25, 12.3, 3,010 and 1.2e-8.
std::string brief(long double number);
std::string brief_signed(long double number);

/// As `brief`, but never below the number, so that a bound stays a bound.
std::string brief_bound(long double number);

/// 1,234,567; rounded as by `brief` from 10^12 on.
std::string counted(long double count);

/// "1 rank", "1,024 ranks".
std::string counted(long double count, std::string_view noun);

}  // namespace redscope
