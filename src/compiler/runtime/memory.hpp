#pragma once

#include "src/compiler/runtime/abi.hpp"
#include "src/compiler/runtime/operands.hpp"

// The entries of the program's totals. They lie in a region that is reserved at the start, and of
// which only the pages in use take memory. Any thread may call these.

namespace redscope::compiled::memory {

inline Address address_of(const void* pointer) { return reinterpret_cast<Address>(pointer); }

/// `bytes` is the size of a float or a double.
Entry& entry_at(Address total, std::size_t bytes);
std::uint64_t tag_for(double value, std::uint64_t mark = kRounded);
bool is_for(const Entry& entry, double value);

/// Must be called for each entry that is filled in.
void note_entry(Address total, std::size_t bytes);

double load(const void* total, std::size_t bytes);

bool may_have(const void* first, std::size_t bytes);
void forget(const void* first, std::size_t bytes);

/// These read the values themselves.
void for_each_residual(const void* first, std::size_t bytes, void* context,
                       void (*visit)(void* context, const Residual&));
void keep(const void* first, const Residual& residual);

}  // namespace redscope::compiled::memory
