// Numbers are read and printed to nearest, so that a directed mode changes no input, and tips no
// last digit. The streams of C++ and gfortran's formats end in these functions too.

#include <clocale>
#include <cstdarg>
#include <cstdio>

#include "src/pmpi/system/nearest.hpp"

namespace redscope::pmpi {

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and parameter lists

#define PARSES(Real, name)                                                                    \
  UNDER_NEAREST(Real, name, (const char* text, char** end), (text, end))                      \
  UNDER_NEAREST(Real, name##_l, (const char* text, char** end, locale_t in), (text, end, in)) \
  UNDER_NEAREST(Real, __##name##_l, (const char* text, char** end, locale_t in), (text, end, in))

PARSES(float, strtof)
PARSES(double, strtod)
PARSES(long double, strtold)
UNDER_NEAREST(double, atof, (const char* text), (text))

#define LISTED(...) __VA_ARGS__

/// A function whose last parameter is a `format`, and its twin that takes a va_list.
#define FORMATS(name, list_name, parameters, arguments)                                      \
  UNDER_NEAREST(int, list_name, (LISTED parameters, va_list list), (LISTED arguments, list)) \
  REPLACED(int, name, (LISTED parameters, ...)) {                                            \
    va_list list;                                                                            \
    va_start(list, format);                                                                  \
    const int count = wrapped_##list_name(LISTED arguments, list);                           \
    va_end(list);                                                                            \
    return count;                                                                            \
  }

// NOLINTEND(bugprone-macro-parentheses)

FORMATS(printf, vprintf, (const char* format), (format))
FORMATS(fprintf, vfprintf, (FILE * file, const char* format), (file, format))
FORMATS(sprintf, vsprintf, (char* text, const char* format), (text, format))
FORMATS(snprintf, vsnprintf, (char* text, size_t most, const char* format), (text, most, format))

// What _FORTIFY_SOURCE makes of those.
FORMATS(__printf_chk, __vprintf_chk, (int level, const char* format), (level, format))
FORMATS(__fprintf_chk, __vfprintf_chk, (FILE * file, int level, const char* format),
        (file, level, format))
FORMATS(__sprintf_chk, __vsprintf_chk, (char* text, int level, size_t room, const char* format),
        (text, level, room, format))
FORMATS(__snprintf_chk, __vsnprintf_chk,
        (char* text, size_t most, int level, size_t room, const char* format),
        (text, most, level, room, format))

// The headers choose among these by the language's version.
#define SCANS(prefix)                                                                         \
  FORMATS(prefix##scanf, prefix##vscanf, (const char* format), (format))                      \
  FORMATS(prefix##fscanf, prefix##vfscanf, (FILE * file, const char* format), (file, format)) \
  FORMATS(prefix##sscanf, prefix##vsscanf, (const char* text, const char* format), (text, format))

SCANS(__isoc99_)
SCANS(__isoc23_)

}  // namespace redscope::pmpi
