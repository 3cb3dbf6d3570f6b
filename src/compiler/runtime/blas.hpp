#pragma once

#include <cstddef>

#include "src/compiler/runtime/abi.hpp"
#include "src/compiler/runtime/shadow.hpp"

namespace redscope::compiled {

/// A vector as BLAS takes it: with a negative stride, the last element comes first in memory.
template <class Float>
struct Strided {
  const Float* data;
  std::ptrdiff_t stride;
};

/// Leaves the routine's exact sum in `result`. Only `dot` reads y.
template <class Float>
void run_blas(Blas routine, std::ptrdiff_t count, Strided<Float> x, Strided<Float> y,
              Shadow& result);

}  // namespace redscope::compiled
