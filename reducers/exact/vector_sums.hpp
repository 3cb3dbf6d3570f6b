#pragma once

#include <cstddef>
#include <span>

#include "reducers/exact/exponent_bins.hpp"

/// The fast path behind ExactSum's members of the same names. Each function works through a prefix
/// of whole vectors and returns its length; the rest is the caller's to add.
namespace redscope::vector_sums {

std::size_t add(ExactSum& sum, std::span<const double> terms);
std::size_t add(ExactSum& sum, std::span<const float> terms);
std::size_t add_every_second(ExactSum& sum, std::span<const double> terms);
std::size_t add_every_second(ExactSum& sum, std::span<const float> terms);
std::size_t add_products(ExactSum& sum, std::span<const double> x, std::span<const double> y);
std::size_t add_products(ExactSum& sum, std::span<const float> x, std::span<const float> y);

/// For one of many batches, whose caller empties the bins into the sum after the last.
std::size_t add_batch(ExactSum& sum, ExponentBins& bins, std::span<const double> terms);

}  // namespace redscope::vector_sums
