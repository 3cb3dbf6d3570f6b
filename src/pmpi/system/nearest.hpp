#pragma once

#include "src/pmpi/process/rounding.hpp"
#include "src/pmpi/system/wrapping.hpp"

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and parameter lists

/// The body of a wrapper whose function is to run without the imposed rounding mode.
#define CALL_UNDER_NEAREST(next, arguments)              \
  const auto function = next.get();                      \
  if (!is_rounding_imposed()) return function arguments; \
  const NearestRounding nearest;                         \
  return function arguments;

/// Such a wrapper, for a function of the C library.
#define UNDER_NEAREST(result, name, parameters, arguments) \
  WRAPPED(result, name, parameters) { CALL_UNDER_NEAREST(next_##name, arguments) }

// NOLINTEND(bugprone-macro-parentheses)
