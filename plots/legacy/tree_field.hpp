#pragma once

#include "plots/legacy/field.hpp"

namespace redscope {

inline constexpr std::size_t kMostLeavesInDrawing = 64;

/// Reads nested pairs, of at most `kMostLeavesInDrawing` leaves.
TreeDrawing drawing_in(const Field& tree);

}  // namespace redscope
