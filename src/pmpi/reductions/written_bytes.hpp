#pragma once

#include <span>

#include "src/pmpi/reductions/arguments.hpp"

namespace redscope::pmpi {

/// What a reduction of any op and type may write on this rank, with the gaps of a derived type.
std::span<const std::byte> written_bytes(const Arguments& given);

}  // namespace redscope::pmpi
