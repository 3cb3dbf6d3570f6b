// The exact sums behind BLAS's dot, asum and nrm2. The library computes the result as ever.

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <span>

#include "reducers/exact/default_float_environment.hpp"
#include "src/compiler/runtime/arithmetic.hpp"

namespace redscope::compiled {
namespace {

constexpr std::ptrdiff_t kGathered = 256;

/// A vector as BLAS takes it: with a negative stride, the last element comes first in memory.
template <class Float>
struct Strided {
  const Float* data;
  std::ptrdiff_t stride;
};

template <class Float>
ExactSum dot(std::ptrdiff_t count, Strided<Float> x, Strided<Float> y, bool is_absolute) {
  ExactSum sum;
  const auto whole = static_cast<std::size_t>(count);
  if (x.stride == 1 && y.stride == 1 && !is_absolute) {
    sum.add_products(std::span(x.data, whole), std::span(y.data, whole));
    return sum;
  }
  std::array<Float, kGathered> xs;
  std::array<Float, kGathered> ys;
  const auto element = [&](Strided<Float> vector, std::ptrdiff_t i) {
    const Float value = vector.data[(vector.stride < 0 ? i + 1 - count : i) * vector.stride];
    return is_absolute ? std::abs(value) : value;
  };
  for (std::ptrdiff_t first = 0; first < count; first += kGathered) {
    const auto size = static_cast<std::size_t>(std::min(kGathered, count - first));
    for (std::size_t i = 0; i < size; ++i) {
      xs[i] = element(x, first + static_cast<std::ptrdiff_t>(i));
      ys[i] = element(y, first + static_cast<std::ptrdiff_t>(i));
    }
    sum.add_products(std::span<const Float>(xs.data(), size),
                     std::span<const Float>(ys.data(), size));
  }
  return sum;
}

template <class Float>
[[gnu::noinline]] double residual_of(std::size_t routine, double result, std::ptrdiff_t count,
                                     Strided<Float> x, Strided<Float> y) {
  if (count <= 0 || (routine == kAsum && x.stride <= 0))
    return result == 0 ? kLacksNothing : kNoResidual;
  const Float one = 1;
  if (routine != kDot) y = routine == kAsum ? Strided<Float>{&one, 0} : x;
  ExactSum exact = dot(count, x, y, routine == kAsum);
  Total total = total_of(exact, result, kIsExact | (routine == kNrm2 ? kRounds : 0));
  if (routine == kNrm2) {
    if (!std::isnormal(total[0]) && result != 0) return kNoResidual;
    total = redscope_compile_root(total[0], total[1], result, 0);
  }
  // In any order, the error is within this share of the sum of the terms' magnitudes.
  const double share = static_cast<double>(count + 4) * std::numeric_limits<Float>::epsilon();
  const double error = std::abs(total[1]);
  const bool fits = error <= share * std::abs(result) ||
                    (routine == kDot && error <= share * dot(count, x, y, true).rounded());
  return fits ? total[1] : kNoResidual;
}

}  // namespace

double redscope_compile_blas(std::size_t routine, std::size_t how, double result, std::size_t count,
                             const void* x, std::size_t x_stride, const void* y,
                             std::size_t y_stride) {
  const DefaultFloatEnvironment environment;
  const auto run = [&]<class Float>(Float) {
    return residual_of<Float>(
        routine, result, static_cast<std::ptrdiff_t>(count),
        {static_cast<const Float*>(x), static_cast<std::ptrdiff_t>(x_stride)},
        {static_cast<const Float*>(y), static_cast<std::ptrdiff_t>(y_stride)});
  };
  return (how & kOfFloats) != 0 ? run(0.0F) : run(0.0);
}

}  // namespace redscope::compiled
