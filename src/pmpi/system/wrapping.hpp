#pragma once

#include "src/pmpi/process/next_function.hpp"

// The files of this folder wrap functions of the C library and of the compilers' runtimes.
// exports.map must list each of them.

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and parameter lists

/// Starts a function that takes the place of `name`. It has another name in C++, since headers
/// declare, rename or inline theirs in ways that vary.
#define REPLACED(result, name, parameters)                                  \
  extern "C" [[gnu::noinline]] result wrapped_##name parameters asm(#name); \
  result wrapped_##name parameters

/// The same for a function of the C library, which the body can call as `next_NAME.get()`. That is
/// looked up at the start: later, dlsym could wait for a lock, or free the text of a dlerror.
#define WRAPPED(result, name, parameters)                                    \
  static constinit NextFunction<result parameters> next_##name{#name};       \
  [[gnu::constructor]] static void find_next_##name() { next_##name.get(); } \
  REPLACED(result, name, parameters)

/// In such a function, the code that called it.
#define CALLER __builtin_return_address(0)

// NOLINTEND(bugprone-macro-parentheses)
