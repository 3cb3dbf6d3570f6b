// Operations on totals. None raises a floating-point flag: usual numbers cannot, and the others go
// through an ExactSum or a masked environment.

#include "src/compiler/runtime/arithmetic.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "reducers/exact/as_doubles.hpp"
#include "reducers/exact/default_float_environment.hpp"
#include "src/compiler/runtime/two_words.hpp"

namespace redscope::compiled {
namespace {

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

[[gnu::noinline]] Total add_exactly(double x, double x_residual, double y, double y_residual,
                                    double plain, std::size_t how) {
  ExactSum sum;
  sum += x;
  sum += y;
  add_residual(sum, x_residual);
  add_residual(sum, y_residual);
  return total_of(sum, plain, how, (how & kGoesOn) != 0 ? x_residual : kNoResidual);
}

[[gnu::noinline]] Total end_exactly(Total so_far, std::span<const double> terms, Total start,
                                    double plain, std::size_t how) {
  ExactSum sum;
  sum.add(terms);
  for (const Total part : {so_far, start}) {
    sum += part[0];
    add_residual(sum, part[1]);
  }
  const Total total = total_of(sum, plain, how | kIsExact, so_far[1]);
  return Total{total[0], share(total[1])};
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
  take_apart(rest, [&](double part) { product.add_product(part, factor); });
  return total_of(product, plain, how | kIsExact);
}

[[gnu::noinline]] Total product_of(Total x, Total y, double plain, std::size_t how) {
  const double near = x[0] * y[0];
  return corrected(near, std::fma(x[0], y[0], -near) + (x[0] * y[1] + x[1] * y[0]), plain, how);
}

[[gnu::noinline]] Total quotient_of(Total x, double y, double plain, std::size_t how) {
  const double near = x[0] / y;
  return corrected(near, (std::fma(-near, y, x[0]) + x[1]) / y, plain, how);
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
  return as_double(std::bit_cast<float>(static_cast<std::uint32_t>(bits)));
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
  if (TwoWords sum{x, x_residual}; add_usual(sum, y, y_residual, plain, how))
    return Total{sum.high, sum.low};
  if ((how & (kGoesOn | kRounds)) == kGoesOn && are_usual(x_residual) && is_wide(x_residual)) {
    TwoWords sum{x, kLacksNothing};
    const double residual =
        add_usual(sum, y, y_residual, plain, how) ? add_in_slot(x_residual, sum.low) : kNoResidual;
    if (is_sum(residual)) return Total{plain, residual};
  }
  return add_exactly(x, x_residual, y, y_residual, plain, how);
}

void redscope_compile_share(double residual) { share(residual); }

Total redscope_compile_add_terms(double sum, double residual, const double* terms,
                                 std::size_t count) {
  ExactSum exact;
  exact.add(std::span(terms, count));
  exact += sum;
  add_residual(exact, residual);
  return total_of(exact, 0, kRounds | kIsExact, residual);
}

Total redscope_compile_end_sum(double sum, double residual, const double* terms, std::size_t count,
                               double start, double start_residual, double plain, std::size_t how) {
  constexpr std::size_t kFewTerms = 32;  // beyond which an ExactSum is faster
  if ((how & kRounds) != 0) plain = 0;
  if (count <= kFewTerms && is_zero(sum) && is_zero(residual) &&
      are_usual(start, start_residual, plain) && !is_wide(start_residual)) {
    TwoWords words{start + sum, start_residual};
    std::size_t i = 0;
    for (; i < count && are_usual(terms[i]); ++i) words.add(terms[i]);
    if (i == count && words.show(plain, how | kIsExact)) return Total{words.high, words.low};
  }
  return end_exactly(Total{sum, residual}, std::span(terms, count), Total{start, start_residual},
                     plain, how);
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

Total redscope_compile_divide(double x, double x_residual, double y, double plain,
                              std::size_t how) {
  const DefaultFloatEnvironment environment;
  return quotient_of(normalised(x, x_residual), y, plain, how);
}

Total redscope_compile_root(double x, double x_residual, double plain, std::size_t how) {
  const DefaultFloatEnvironment environment;
  return root_of(normalised(x, x_residual), plain, how);
}

}  // namespace redscope::compiled
