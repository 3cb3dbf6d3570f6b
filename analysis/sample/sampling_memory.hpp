#pragma once

#include <cstddef>
#include <cstdint>

#include "analysis/sample/sample.hpp"

namespace redscope {

inline constexpr std::uint64_t kMostThreads = 4096;

/// The memory that sampling takes on one node: the arrays of its input, and a sampler for each
/// thread.
struct SamplingMemory {
  /// For `sample` on `values` values of `type`, which the caller holds in `arrays` arrays of
  /// doubles.
  static SamplingMemory of(const SampleOptions& options, FloatType type, std::size_t values,
                           std::size_t arrays);

  [[nodiscard]] double bytes(unsigned threads) const;

  /// The threads for each process: `asked`, or if that is 0, as many of `cores` as fit. Throws a
  /// UserError if they do not fit.
  [[nodiscard]] unsigned choose_threads(unsigned asked, unsigned cores) const;

  SamplerOptions sampler;
  std::size_t values = 0;
  std::size_t operands = 0;  ///< the leaves of a tree: the values, or the ranks' partial results
  std::size_t arrays = 1;
  int processes = 1;  ///< that each take all this
};

}  // namespace redscope
