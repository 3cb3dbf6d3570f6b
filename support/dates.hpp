#pragma once

#include <string_view>

// Dates and times of day, such as 2024-01-02, "Dec 27 2026" or 05:52:04.
namespace redscope {

/// The end of the date that starts here in running text, or `start` if none does. The text must end
/// in a line break or a null character.
const char* date_end(const char* start);

/// Whether a table's cell starts with a date. Here short forms count too, such as 2/1/24 and 12:30,
/// which in running text may be numbers.
bool looks_like_date(std::string_view cell);

}  // namespace redscope
