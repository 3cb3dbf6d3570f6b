#pragma once

#include "experiments/approx/kernel.hpp"
#include "experiments/datasets/datasets.hpp"

namespace redscope::approx {

/// The input's file, or overlapping clouds whose middles move by `drift` from the first point to
/// the last. They are shifted to mean zero, which keeps the search accurate.
Points load_points(const KernelInput& input, std::size_t default_size, double drift);

/// The starting centres: distinct points, drawn at random from the first `among`.
Points first_centres(const Points& points, std::size_t among, const KernelInput& input);

}  // namespace redscope::approx
