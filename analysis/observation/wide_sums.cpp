#include "analysis/observation/wide_sums.hpp"

#include <fmt/core.h>

#include <cfenv>
#include <cfloat>
#include <cmath>
#include <cstring>

namespace redscope {
namespace {

#if LDBL_MANT_DIG == 113
using Quadruple = long double;
#else
using Quadruple = __float128;
#endif

template <class Real>
Quadruple element_of(const std::byte* elements, std::size_t index) {
  Real value;
  std::memcpy(&value, elements + index * sizeof value, sizeof value);
  return value;
}

Quadruple magnitude_of(Quadruple value) { return value < 0 ? -value : value; }

/// A quadruple that prints like the `other` is given as a long double and what that leaves out.
std::string wide_text(Quadruple value, Quadruple other) {
  const auto head = static_cast<long double>(value);
  if (head != static_cast<long double>(other)) return fmt::format("{}", head);
  return fmt::format("{} {:+.3g}", head, static_cast<long double>(value - head));
}

template <class Real>
[[gnu::noinline]] std::optional<WrongResult> find_wrong_sum(const std::byte* operands,
                                                            std::size_t ranks,
                                                            const std::byte* results,
                                                            std::size_t count, double tolerance) {
  for (std::size_t column = 0; column < count; ++column) {
    Quadruple high = 0;
    Quadruple low = 0;
    Quadruple size = 0;
    for (std::size_t rank = 0; rank < ranks; ++rank) {
      const Quadruple operand = element_of<Real>(operands, rank * count + column);
      const Quadruple sum = high + operand;
      const bool is_larger = magnitude_of(operand) > magnitude_of(high);
      low += is_larger ? (operand - sum) + high : (high - sum) + operand;  // Neumaier's correction
      high = sum;
      size += magnitude_of(operand);
    }
    if (!(size < LDBL_MAX / 2)) continue;  // an operand is not finite, or some order may overflow
    const Quadruple got = element_of<Real>(results, column);
    if (magnitude_of((got - high) - low) <= tolerance * size) continue;
    return WrongResult{{}, 0, wide_text(got, high + low), wide_text(high + low, got)};
  }
  return std::nullopt;
}

}  // namespace

std::optional<WrongResult> first_wrong_sum(WideType type, const std::byte* operands,
                                           std::size_t ranks, const std::byte* results,
                                           std::size_t count, bool rounds_to_nearest) {
  std::fenv_t saved;  // a DefaultFloatEnvironment would leave long double's traps on
  std::fegetenv(&saved);
  std::fesetenv(FE_DFL_ENV);
  // The bound (n - 1)u and its margins are those of Summands::check.
  const bool is_quadruple = type == WideType::quadruple;
  const double tolerance =
      std::ldexp(static_cast<double>(ranks - 1), is_quadruple ? -113 : -LDBL_MANT_DIG) *
      (rounds_to_nearest ? 1.0001 : 2.1);
  const auto find = is_quadruple ? find_wrong_sum<Quadruple> : find_wrong_sum<long double>;
  std::optional<WrongResult> wrong = find(operands, ranks, results, count, tolerance);
  std::fesetenv(&saved);
  return wrong;
}

}  // namespace redscope
