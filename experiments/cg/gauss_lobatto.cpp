#include "experiments/cg/gauss_lobatto.hpp"

#include <utility>

namespace redscope::cg {
namespace {

/// The Legendre polynomials of this degree and of the one below.
std::pair<double, double> legendre(std::size_t degree, double x) {
  double below = 1;
  double value = x;
  for (std::size_t next = 2; next <= degree; ++next) {
    const auto k = static_cast<double>(next);
    below = std::exchange(value, ((2 * k - 1) * x * value - (k - 1) * below) / k);
  }
  return {value, below};
}

}  // namespace

GaussLobatto::GaussLobatto(std::size_t count)
    : points(count), weights(count), derivative(count * count) {
  const std::size_t last = count - 1;
  const auto degree = static_cast<double>(last);
  std::vector<double> legendre_values(count);
  for (std::size_t i = 0; i < count; ++i) {
    // Newton's method on (1 - x²)P'(x), from a cubic that is close to Chebyshev's points.
    // It doubles the correct digits at each step, so 20 steps are far more than enough.
    const double t = (2 * static_cast<double>(i) - degree) / degree;
    double x = t * (3 - t * t) / 2;
    for (int step = 0; step < 20; ++step) {
      const auto [value, below] = legendre(last, x);
      x -= (x * value - below) / ((degree + 1) * value);
    }
    points[i] = x;
    legendre_values[i] = legendre(last, x).first;
    weights[i] = 2 / (degree * (degree + 1) * legendre_values[i] * legendre_values[i]);
  }
  for (std::size_t i = 0; i < count; ++i) {
    for (std::size_t j = 0; j < count; ++j) {
      if (i != j)
        derivative[i * count + j] =
            legendre_values[i] / (legendre_values[j] * (points[i] - points[j]));
    }
  }
  derivative.back() = degree * (degree + 1) / 4;
  derivative.front() = -derivative.back();
}

}  // namespace redscope::cg
