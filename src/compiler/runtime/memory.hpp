#pragma once

#include <cstddef>
#include <cstdint>

#include "src/compiler/runtime/shadow.hpp"

// The shadows of values in the program's memory, by address. One counts only while its address
// holds the bits that it was kept with. Any thread may call these.

namespace redscope::compiled::memory {

/// A chosen limit on their number, which takes about 100 MB.
inline constexpr std::size_t kMostShadows = std::size_t{1} << 17;

/// Keeps a copy of the shadow for the float or double that is now at the address.
void keep(const void* address, std::size_t bytes, const Shadow& shadow);

/// Copies the shadow to `found`, if there is one.
bool find(const void* address, std::size_t bytes, Shadow& found);

bool may_have(const void* first, std::size_t bytes);

void forget(const void* first, std::size_t bytes);

/// For `count` stretches of `bytes` bytes, each `stride` bytes after the last.
void forget_strided(const void* first, std::ptrdiff_t stride, std::size_t count, std::size_t bytes);

/// For an array of unknown length: forgets shadows until an element has none.
void forget_run(const void* first);

/// Follows a copy of the bytes.
void copy(const void* to, const void* from, std::size_t bytes);

/// Adds to the total at the address as one atomic step, and leaves the rounded exact sum there.
void add_atomically(void* address, std::size_t bytes, double term, const Shadow* shadow,
                    bool is_negated);

/// Stores `plain`, which is the plain sum of the total and the term. Keeps the exact sum too if
/// either has a shadow, or if `may_start`; returns whether it was only for the last reason.
bool add_in_place(void* address, std::size_t bytes, double plain, double term, const Shadow* shadow,
                  bool is_negated, bool may_start);

double load(const void* address, std::size_t bytes);
void store(void* address, std::size_t bytes, double value);

}  // namespace redscope::compiled::memory
