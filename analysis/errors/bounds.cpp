#include "analysis/errors/bounds.hpp"

#include "analysis/errors/binned_sum.hpp"
#include "analysis/errors/multiprecision.hpp"

namespace redscope {
namespace {

double round_up(const Real& bound) { return to_double(bound, MPFR_RNDU); }

double roundoff_of(const Problem& problem) {
  return unit_roundoff(problem.type(), problem.rounding());
}

Real gamma(std::size_t roundings, const Problem& problem) {
  const Real share = Real(roundings) * roundoff_of(problem);
  return share < 1 ? share / (1 - share) : std::numeric_limits<Real>::infinity();
}

/// The error of any sum with that many roundings, over the sizes of its terms.
Real growth_of_sum(std::size_t roundings, const Problem& problem) {
  const Real u = roundoff_of(problem);
  // Rounding away from zero adds a whole ulp for the tiniest term, so the errors compound.
  return problem.rounding() == Rounding::nearest ? roundings * u : pow(1 + u, roundings) - 1;
}

/// `factor`·`size`, where no error at all beats an infinite factor.
Real scaled(const Real& factor, const Real& size) { return size == 0 ? size : factor * size; }

std::size_t leaf_roundings(const Problem& problem) { return problem.y().empty() ? 0 : 1; }

std::size_t most_roundings(const Problem& problem) {
  return problem.count() - 1 + leaf_roundings(problem);
}

/// A term of a dot product that underflows is off by up to the least subnormal, or half of it to
/// nearest, not by a share of its size; later roundings can enlarge that by `growth` of itself.
Real underflow_allowance(const Problem& problem, const Real& growth) {
  std::size_t underflows = 0;
  for (std::size_t i = 0; i < problem.y().size(); ++i) {
    const bool is_tiny = std::abs(problem.operands()[i]) <= smallest_normal(problem.type());
    if (is_tiny && problem.x()[i] != 0 && problem.y()[i] != 0) ++underflows;
  }
  return scaled(1 + growth,
                Real(underflows) * smallest_normal(problem.type()) * roundoff_of(problem));
}

Real underflow_allowance(const Problem& problem) {
  return underflow_allowance(problem, growth_of_sum(problem.count(), problem));
}

}  // namespace

AnyTreeBounds any_tree_bounds(const Problem& problem, const Reference& reference) {
  const Reference::Exact& exact = reference.exact();
  const FloatType type = problem.type();
  const std::size_t roundings = most_roundings(problem);
  Real bound;
  bool stays_in_range = false;
  if (problem.reduction() == Reduction::prod) {
    const Real growth = gamma(roundings, problem);
    bound = scaled(growth, exact.size());
    stays_in_range = roundings == 0 || (exact.upper * (1 + growth) <= largest_finite(type) &&
                                        exact.lower / (1 + growth) >= smallest_normal(type));
  } else {
    bound = scaled(growth_of_sum(roundings, problem), exact.upper + exact.lower) +
            underflow_allowance(problem);
    const Real overshoot = problem.rounding() == Rounding::zero ? 0 : bound;
    stays_in_range = std::max(exact.upper, exact.lower) + overshoot <= largest_finite(type);
  }
  return {round_up(bound),
          stays_in_range ? std::optional(digits_left(bound, exact.size(), type)) : std::nullopt};
}

std::optional<ProbabilisticBound> higham_mary_bound(const Problem& problem,
                                                    const Reference& reference,
                                                    double probability) {
  if (is_directed(problem.rounding())) return std::nullopt;
  const Reference::Exact& exact = reference.exact();
  const bool is_product = problem.reduction() == Reduction::prod;
  const Real terms = is_product ? 1 : problem.count();
  const Real lambda = sqrt(2 * log(2 * terms / (1 - Real(probability))));
  const Real roundings = most_roundings(problem);
  const Real u = roundoff_of(problem);
  const Real growth = exp((lambda * sqrt(roundings) * u + roundings * u * u) / (1 - u)) - 1;
  const Real size = is_product ? exact.size() : exact.upper + exact.lower;
  return ProbabilisticBound{round_up(scaled(growth, size) + underflow_allowance(problem, growth)),
                            probability};
}

std::optional<OneTreeBounds> one_tree_bounds(const Problem& problem, const Reference& reference,
                                             const Tree& tree) {
  if (problem.reduction() == Reduction::prod) return std::nullopt;
  struct Range {
    double least;
    double greatest;
  };
  BinnedSum sizes;
  double largest = 0;
  const auto rounding_gave = [&](double size) {
    sizes.add_size(size);  // if it is not finite, nor is the result
    largest = std::max(largest, size);
  };
  // Whatever the draws, a stochastic sum lies between those rounded down and up throughout.
  const bool is_stochastic = problem.rounding() == Rounding::stochastic;
  Arithmetic lower = problem.arithmetic();
  Arithmetic upper = lower;
  if (is_stochastic) lower.rounding = Rounding::down;
  upper.rounding = Rounding::up;
  const auto operands = problem.operands();
  const bool has_products = !problem.y().empty();
  const Range result = with_fastest(lower, [&](auto join) {
    return tree.fold(
        [&](std::uint32_t i) {
          if (has_products) rounding_gave(std::abs(operands[i]));
          return Range{operands[i], operands[i]};
        },
        [&](Range left, Range right) {
          const double least = join(left.least, right.least);
          const double greatest = std::is_same_v<decltype(join), Arithmetic> && is_stochastic
                                      ? upper(left.greatest, right.greatest)
                                      : least;
          rounding_gave(std::max(std::abs(least), std::abs(greatest)));
          return Range{least, greatest};
        });
  });
  // Directed rounding can stop an overflow at the largest finite value.
  const bool may_have_stopped =
      is_directed(problem.rounding()) && largest >= largest_finite(problem.type());
  if (!std::isfinite(result.least) || !std::isfinite(result.greatest) || may_have_stopped) {
    return std::nullopt;
  }

  MPFR_DECL_INIT(total, BinnedSum::kBits);
  mpfr_set_zero(total, 1);
  sizes.add_to(total);
  Real rounded_sizes;
  mpfr_set(rounded_sizes.backend().data(), total, MPFR_RNDU);
  const Reference::Exact& exact = reference.exact();
  const Real growth = gamma(tree.shape.height() + leaf_roundings(problem), problem);
  const Real underflows = underflow_allowance(problem);
  return OneTreeBounds{round_up(scaled(growth, exact.upper + exact.lower) + underflows),
                       round_up(rounded_sizes * roundoff_of(problem) + underflows)};
}

}  // namespace redscope
