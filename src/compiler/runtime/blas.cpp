#include "src/compiler/runtime/blas.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include "reducers/exact/default_float_environment.hpp"

namespace redscope::compiled {
namespace {

constexpr std::ptrdiff_t kGathered = 512;

/// Calls `add(xs, ys)` on contiguous stretches, in which `change` has been applied to each element.
template <class Float, class Change, class Add>
void for_each_stretch(std::ptrdiff_t count, Strided<Float> x, Strided<Float> y, Change change,
                      Add add) {
  std::array<Float, kGathered> xs;
  std::array<Float, kGathered> ys;
  const auto element = [&](Strided<Float> vector, std::ptrdiff_t i) {
    return change(vector.data[(vector.stride < 0 ? i + 1 - count : i) * vector.stride]);
  };
  for (std::ptrdiff_t first = 0; first < count; first += kGathered) {
    const auto size = static_cast<std::size_t>(std::min(kGathered, count - first));
    for (std::size_t i = 0; i < size; ++i) {
      xs[i] = element(x, first + static_cast<std::ptrdiff_t>(i));
      ys[i] = element(y, first + static_cast<std::ptrdiff_t>(i));
    }
    add(std::span<const Float>(xs.data(), size), std::span<const Float>(ys.data(), size));
  }
}

template <class Float>
void add_dot(ExactSum& sum, std::ptrdiff_t count, Strided<Float> x, Strided<Float> y,
             Float scale = 1) {
  const auto add = [&](auto xs, auto ys) { sum.add_products(xs, ys); };
  const auto size = static_cast<std::size_t>(count);
  if (x.stride == 1 && y.stride == 1 && scale == 1)
    return add(std::span(x.data, size), std::span(y.data, size));
  for_each_stretch(
      count, x, y, [&](Float value) { return value * scale; }, add);
}

/// The sum of squares may be out of a double's range where its root is not.
template <class Float>
[[gnu::noinline]] double root_of_squares(const ExactSum& squares, std::ptrdiff_t count,
                                         Strided<Float> x) {
  const double rounded = squares.rounded();
  if (sizeof(Float) == sizeof(float) || std::isnormal(rounded) || std::isnan(rounded))
    return static_cast<Float>(std::sqrt(rounded));
  const double scale = rounded > 1 ? 0x1p-600 : 0x1p600;
  ExactSum scaled;
  add_dot(scaled, count, x, x, static_cast<Float>(scale));
  return std::sqrt(scaled.rounded()) / scale;
}

}  // namespace

template <class Float>
void run_blas(Blas routine, std::ptrdiff_t count, Strided<Float> x, Strided<Float> y,
              Shadow& result) {
  result.clear();
  result.sum += 0.0;
  if (count <= 0) return;
  if (routine == Blas::dot) return add_dot(result.sum, count, x, y);
  if (routine == Blas::nrm2) {
    const DefaultFloatEnvironment environment;
    add_dot(result.sum, count, x, x);
    result.root = root_of_squares(result.sum, count, x);
  } else if (x.stride > 0) {  // BLAS defines the sum as 0 otherwise
    for_each_stretch(
        count, x, x, [](Float value) { return std::abs(value); },
        [&](auto xs, auto) { result.sum.add(xs); });
  }
}

template void run_blas(Blas, std::ptrdiff_t, Strided<float>, Strided<float>, Shadow&);
template void run_blas(Blas, std::ptrdiff_t, Strided<double>, Strided<double>, Shadow&);

}  // namespace redscope::compiled
