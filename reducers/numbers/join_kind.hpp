#pragma once

#include <array>
#include <string_view>

namespace redscope {

/// What a reduction works on, which decides what order can do to it.
enum class JoinKind {
  floats,   ///< a sum or a product of float, double or their complex types
  wide,     ///< the same of long double or quadruple precision
  extreme,  ///< a floating-point minimum or maximum: order matters only with a NaN or -0
  integer,  ///< any predefined op on integers or logicals: order never matters
  user,     ///< the program's own op
};

constexpr std::array<std::string_view, 5> words_of(JoinKind) {
  return {"floats", "wide", "extreme", "integer", "user_op"};
}

}  // namespace redscope
