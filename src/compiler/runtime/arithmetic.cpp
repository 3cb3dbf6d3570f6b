// Operations on totals. None raises a floating-point flag: usual numbers cannot, and the others go
// through an ExactSum or a masked environment.

#include "src/compiler/runtime/arithmetic.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <span>

#include "reducers/exact/default_float_environment.hpp"

namespace redscope::compiled {
namespace {

constexpr int kBias = 1023;
/// Above this, a number is a multiple of the least normal one, and so is every sum of such.
constexpr int kLeastUsualExponent = -970;
constexpr int kGreatestUsualExponent = 1000;

int exponent_of(double value) { return static_cast<int>(bits_of(value) << 1 >> 53) - kBias; }
bool is_finite(double value) { return exponent_of(value) <= kBias; }
bool is_zero(double value) { return bits_of(value) << 1 == 0; }

bool is_usual(double value) {
  const int exponent = exponent_of(value);
  return (exponent >= kLeastUsualExponent && exponent <= kGreatestUsualExponent) || is_zero(value);
}

bool is_usual_float(double value) {
  return (exponent_of(value) > -126 && exponent_of(value) < 127) || is_zero(value);
}

constexpr UnusualExponents unusual_exponents() {
  // Inline code tests only the sum, so this leaves room for a much smaller term.
  constexpr int kLeastSum = kLeastUsualExponent + 110;
  UnusualExponents table{};
  for (std::size_t i = 0; i < table.size(); ++i) {
    const int exponent = static_cast<int>(i % 2048) - kBias;
    table[i] = exponent > -kBias && (exponent < kLeastSum || exponent > kGreatestUsualExponent);
  }
  return table;
}

/// Knuth's TwoSum: returns the rounding error of `sum += term`.
double add_and_find_error(double& sum, double term) {
  const double before = sum;
  sum += term;
  const double added = sum - before;
  return (before - (sum - added)) + (term - added);
}

/// Rounds to odd, so that a second rounding, to float, is as good as a single one.
double odd_towards(double value, double error) {
  if (error == 0 || bits_of(value) % 2 == 1) return value;
  return std::bit_cast<double>((error < 0) == (value < 0) ? bits_of(value) + 1
                                                          : bits_of(value) - 1);
}

/// A sum of usual numbers in two words, which knows whether those were enough.
struct TwoWords {
  double high;
  double low;
  bool is_exact = true;

  void add_low(double term) { is_exact &= add_and_find_error(low, term) == 0; }
  void add(double term) { add_low(add_and_find_error(high, term)); }

  std::optional<Total> total(double plain, std::size_t how) {
    if (!is_zero(low)) low = add_and_find_error(high, low);
    double shown = (how & kRounds) != 0 ? high : plain;
    if ((how & kRounds) != 0 && (how & kOfFloats) != 0) {
      if (!is_usual_float(high)) return {};
      shown = static_cast<float>(odd_towards(high, low));
    }
    if (shown != high) {
      add(-shown);
      add_low(high);
    }
    if (!is_exact && (how & kIsExact) != 0) return {};
    return Total{shown, is_zero(low) ? kLacksNothing : low};
  }
};

[[gnu::noinline]] Total add_exactly(double x, double x_residual, double y, double y_residual,
                                    double plain, std::size_t how) {
  ExactSum sum;
  sum += x;
  sum += y;
  add_residual(sum, x_residual);
  add_residual(sum, y_residual);
  return total_of(sum, plain, how, (how & kGoesOn) != 0 ? x_residual : kNoResidual);
}

/// The nearest two words to the total.
Total normalised(double value, double residual) { return rounded(value, residual, 0); }

/// For an operation whose result is known as `near + correction`.
Total corrected(double near, double correction, double plain, std::size_t how) {
  if (!is_finite(plain) || !is_finite(near) || !is_finite(correction)) return Total{plain};
  if (is_zero(correction)) correction = kLacksNothing;
  return redscope_compile_add(near, kNoResidual, correction, kNoResidual, plain,
                              how & (kOfFloats | kRounds));
}

[[gnu::noinline]] Total scale_exactly(double x, double x_residual, double factor, double plain,
                                      std::size_t how) {
  ExactSum rest;
  rest += x;
  add_residual(rest, x_residual);
  ExactSum product;
  for (double part = rest.rounded(); !is_zero(part); part = rest.rounded()) {
    if (!is_finite(part)) return Total{plain};
    product.add_product(part, factor);
    rest += -part;
  }
  return total_of(product, plain, how | kIsExact);
}

[[gnu::noinline]] Total product_of(Total x, Total y, double plain, std::size_t how) {
  const double near = x[0] * y[0];
  return corrected(near, std::fma(x[0], y[0], -near) + (x[0] * y[1] + x[1] * y[0]), plain, how);
}

[[gnu::noinline]] Total quotient_of(Total x, Total y, double plain, std::size_t how) {
  const double near = x[0] / y[0];
  return corrected(near, (std::fma(-near, y[0], x[0]) + (x[1] - near * y[1])) / y[0], plain, how);
}

[[gnu::noinline]] Total root_of(Total x, double plain, std::size_t how) {
  if (!(x[0] > 0)) return Total{plain, x[0] == 0 && plain == 0 ? kLacksNothing : kNoResidual};
  const double near = std::sqrt(x[0]);
  return corrected(near, (std::fma(-near, near, x[0]) + x[1]) / (2 * near), plain, how);
}

}  // namespace

Total total_of(ExactSum& exact, double plain, std::size_t how, double replaced) {
  const double nearest = exact.rounded((how & kOfFloats) != 0 ? FloatType::f32 : FloatType::f64);
  const double shown = (how & kRounds) != 0 ? nearest : plain;
  if (!is_finite(shown) || !is_finite(nearest)) return Total{shown, kLacksNothing};
  exact += -shown;
  if ((how & kIsExact) != 0) return Total{shown, residual_for(exact, replaced)};
  const double residual = exact.rounded();
  return Total{shown, is_zero(residual) ? kLacksNothing : residual};
}

double widened(std::uint64_t bits, std::size_t bytes) {
  if (bytes == sizeof(double)) return std::bit_cast<double>(bits);
  const auto value = std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  const std::uint64_t exponent = bits >> 23 & 0xff;
  if ((exponent != 0 && exponent != 0xff) || (bits & 0x7fffff) == 0) return value;
  ExactSum sum;
  sum += value;
  return sum.rounded();
}

std::uint64_t stored_bits(double value, std::size_t bytes) {
  if (bytes == sizeof(double)) return bits_of(value);
  if (is_usual_float(value)) return std::bit_cast<std::uint32_t>(static_cast<float>(value));
  ExactSum sum;
  sum += value;
  return std::bit_cast<std::uint32_t>(sum.rounded_float());
}

constexpr UnusualExponents redscope_compile_unusual = unusual_exponents();

Total redscope_compile_add(double x, double x_residual, double y, double y_residual, double plain,
                           std::size_t how) {
  if ((how & kSubtracts) != 0) {
    y = -y;
    y_residual = -y_residual;
  }
  if ((how & kRounds) != 0) plain = 0;
  if (is_usual(x) && is_usual(x_residual) && is_usual(y) && is_usual(y_residual) &&
      is_usual(plain) && !is_wide(y_residual)) {
    const bool is_x_wide = is_wide(x_residual);
    TwoWords sum{x, is_x_wide ? kLacksNothing : x_residual};
    sum.add(y);
    if (!is_zero(y_residual)) sum.add_low(y_residual);
    if (!is_x_wide) {
      if (const std::optional<Total> total = sum.total(plain, how)) return *total;
    } else if ((how & (kGoesOn | kRounds)) == kGoesOn) {
      if (const std::optional<Total> total = sum.total(plain, how))
        return Total{plain, add_in_slot(x_residual, (*total)[1])};
    }
  }
  return add_exactly(x, x_residual, y, y_residual, plain, how);
}

Total redscope_compile_add_terms(double sum, double residual, const double* terms,
                                 std::size_t count) {
  constexpr std::size_t kFewTerms = 24;  // beyond which an ExactSum is faster
  const std::span all(terms, count);
  if (count <= kFewTerms && is_usual(sum) && is_usual(residual) && !is_wide(residual) &&
      std::ranges::all_of(all, is_usual)) {
    TwoWords words{sum, residual};
    for (const double term : all) words.add(term);
    if (words.is_exact) return Total{words.high, is_zero(words.low) ? kLacksNothing : words.low};
  }
  ExactSum exact;
  exact.add(all);
  exact += sum;
  add_residual(exact, residual);
  return total_of(exact, 0, kRounds | kIsExact, residual);
}

Total redscope_compile_multiply(double x, double x_residual, double y, double y_residual,
                                double plain, std::size_t how) {
  if (!is_finite(plain)) return Total{plain};
  if (is_wide(x_residual) && !is_sum(y_residual))
    return scale_exactly(x, x_residual, y, plain, how);
  if (is_wide(y_residual) && !is_sum(x_residual))
    return scale_exactly(y, y_residual, x, plain, how);
  const DefaultFloatEnvironment environment;
  return product_of(normalised(x, x_residual), normalised(y, y_residual), plain, how);
}

Total redscope_compile_divide(double x, double x_residual, double y, double y_residual,
                              double plain, std::size_t how) {
  const DefaultFloatEnvironment environment;
  return quotient_of(normalised(x, x_residual), normalised(y, y_residual), plain, how);
}

Total redscope_compile_root(double x, double x_residual, double plain, std::size_t how) {
  const DefaultFloatEnvironment environment;
  return root_of(normalised(x, x_residual), plain, how);
}

}  // namespace redscope::compiled
