#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

// A number in a program's output, known by its text.
namespace redscope {

/// The end of the number that starts here, or `start` if none does. It may be decimal or
/// hexadecimal, in C's or Fortran's spelling, NaN or infinite. The text must end in a line break.
const char* number_end(const char* start, bool takes_comma);

/// Whether a text has numbers such as 0,25 or 1,5E-03, which are not two whole numbers.
bool has_decimal_commas(std::string_view text);

double printed_value(std::string_view number);

/// With the digits of a 64-bit integer, and the range of a long double.
long double wide_printed_value(std::string_view number);

/// Whether a double may have printed it: with at most 17 digits, and if whole, without rounding.
/// `value` is its `printed_value`.
bool names_double(std::string_view number, double value);

/// Whether two texts spell one number, as 3, 3.0 and 0.3D+01 do, in however many digits.
bool is_same_value(std::string_view a, std::string_view b);

/// Where the significant digits are in a number's text.
std::vector<std::size_t> significant_places(std::string_view number);
std::size_t significant_digits(std::string_view number);

bool is_whole_number(std::string_view number);

/// A short number, such as 0.12, can match another by chance.
bool is_short_number(std::string_view number);

/// What a change of 1 in the last printed digit is worth: 0.01 for 1.25.
double last_place(std::string_view number);

/// The greatest value less the least. Infinite if they differ and one is not finite.
double spread_of(const std::vector<std::string_view>& numbers);

/// The significant digits on which two values agree; 0 if either is not finite.
int digits_in_common(double a, double b);

/// The same for printed numbers, and no more than were printed.
int common_digits(const std::vector<std::string_view>& numbers);

}  // namespace redscope
