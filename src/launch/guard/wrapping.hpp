#pragma once

#include <dlfcn.h>

#include <atomic>

#include "src/launch/guard/kernel.hpp"
#include "src/launch/guard/target.hpp"

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and parameter lists

/// Starts a function that takes the place of the C library's `name`. It has another name in C++,
/// since the library's headers declare, rename or inline theirs in ways that vary.
#define GUARDED(result, name, parameters)                                                \
  extern "C" [[gnu::visibility("default")]] result guarded_##name parameters asm(#name); \
  result guarded_##name parameters

/// The function that ours stands before: the C library's, or another tool's.
#define NEXT(name)                                                   \
  [] {                                                               \
    static constinit std::atomic<void*> next = nullptr;              \
    if (next == nullptr) next = dlsym(RTLD_NEXT, #name);             \
    return reinterpret_cast<decltype(&guarded_##name)>(next.load()); \
  }()

/// A function that only has its parameter `path` redirected. Its `arguments` call the target `to`.
#define PATH_CALL(result, name, parameters, folder, use, arguments)                             \
  GUARDED(result, name, parameters) {                                                           \
    return redirected(folder, path, use, [&](const char* to) { return NEXT(name) arguments; }); \
  }

// NOLINTEND(bugprone-macro-parentheses)
