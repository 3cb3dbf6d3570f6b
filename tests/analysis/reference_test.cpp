// The binned sums and the vector loops, against MPFR and plain loops that take one term at a time.

#include <cfloat>

#include "analysis/errors/bounds.hpp"
#include "analysis/errors/multiprecision.hpp"
#include "analysis/errors/residues.hpp"
#include "reducers/trees/family.hpp"
#include "tests/vector_targets.hpp"

namespace redscope {
namespace {

/// Of both signs, with sizes from about 2^least to 2^most.
std::vector<double> spread_terms(RandomStream& random, std::size_t count, int least, int most) {
  std::vector<double> terms(count);
  const int binades = most - least + 1;
  for (double& term : terms) {
    const auto above = static_cast<int>(random.below(static_cast<std::uint64_t>(binades)));
    term = std::ldexp(2 * random.uniform() - 1, least + above);
  }
  return terms;
}

constexpr mpfr_prec_t kAllBits = 5000;

void check_term_by_term(const std::vector<double>& x, const std::vector<double>& y = {}) {
  MPFR_DECL_INIT(term, 106);
  MPFR_DECL_INIT(total, kAllBits);
  MPFR_DECL_INIT(positive, kAllBits);
  mpfr_set_zero(total, -1);
  mpfr_set_zero(positive, 1);
  for (std::size_t i = 0; i < x.size(); ++i) {
    mpfr_set_d(term, x[i], MPFR_RNDN);
    if (!y.empty()) mpfr_mul_d(term, term, y[i], MPFR_RNDN);
    mpfr_add(total, total, term, MPFR_RNDN);
    if (mpfr_sgn(term) > 0) mpfr_add(positive, positive, term, MPFR_RNDN);
  }
  const Reference reference({y.empty() ? Reduction::sum : Reduction::dot, FloatType::f64, x, y});
  CHECK(bits(reference.rounded()) == bits(mpfr_get_d(total, MPFR_RNDN)));
  if (mpfr_number_p(total) == 0) return;
  CHECK(mpfr_equal_p(reference.exact().value.backend().data(), total) != 0);
  Real upper;
  Real lower;
  mpfr_set(upper.backend().data(), positive, MPFR_RNDU);
  mpfr_sub(lower.backend().data(), positive, total, MPFR_RNDU);
  CHECK(reference.exact().upper == upper);
  CHECK(reference.exact().lower == lower);
}

TEST_CASE("the reference is MPFR's own total, over any range") {
  RandomStream random({1});
  for (const auto& [least, most] : {std::pair{0, 0}, {-40, 40}, {-1074, -1010}, {-1074, 1023}}) {
    for (const std::size_t count : {1U, 2U, 5000U}) {
      const std::vector<double> x = spread_terms(random, count, least, most);
      check_term_by_term(x);
      check_term_by_term(x, spread_terms(random, count, least, most));
    }
  }
  const std::vector<double> largest(5000, DBL_MAX);  // more than 64 bits of a bin hold
  check_term_by_term(largest);
  check_term_by_term(largest, largest);
}

TEST_CASE("the reference treats zeros, infinities and NaN as MPFR does") {
  const std::array<double, 8> edges{0.0, -0.0, 1, -1, DBL_TRUE_MIN, HUGE_VAL, -HUGE_VAL, NAN};
  for (const double a : edges) {
    for (const double b : edges) {
      check_term_by_term({a, b});
      for (const double c : edges) check_term_by_term({a, b}, {c, -1});
    }
  }
}

TEST_CASE("the running bound is u times the sizes of the partial sums, rounded up") {
  RandomStream random({2});
  for (const FloatType type : {FloatType::f64, FloatType::f32, FloatType::e5m2}) {
    std::vector<double> terms = spread_terms(random, 300, -12, 4);
    for (double& term : terms) term = round_to(type, term);
    const Problem problem(Reduction::sum, type, terms);
    for (const Family family : kFamilies) {
      const Tree tree = random_tree(family, terms.size(), {1, 0});
      MPFR_DECL_INIT(sizes, kAllBits);
      mpfr_set_zero(sizes, 1);
      tree.fold([&](std::uint32_t leaf) { return terms[leaf]; },
                [&](double left, double right) {
                  const double sum = round_to(type, left + right);
                  mpfr_add_d(sizes, sizes, std::abs(sum), MPFR_RNDN);
                  return sum;
                });
      CHECK(one_tree_bounds(problem, Reference(problem), tree).value().running ==
            mpfr_get_d(sizes, MPFR_RNDU) * unit_roundoff(type));
    }
  }
}

TEST_CASE("residues have the bits of a plain loop, on every vector width") {
  RandomStream random({3});
  const std::vector<double> terms = spread_terms(random, 1000, -8, 8);
  constexpr double kScale = 0.25;
  std::vector<double> grids;
  for (int exponent = -62; exponent < 4; exponent += 3) grids.push_back(power_of_two(exponent));
  on_every_target([&] {
    const std::vector<ResidueTotals> totals = total_residues(terms, kScale, grids);
    double all_ties = 0;
    for (std::size_t i = 0; i < grids.size(); ++i) {
      ResidueTotals plain;
      for (const double term : terms) {
        const double error = std::nearbyint(term * kScale / grids[i]) * grids[i] - term * kScale;
        const bool is_tie = std::abs(error) == grids[i] / 2;
        (is_tie ? plain.of_ties : plain.others) += error;
        plain.ties += is_tie ? 1 : 0;
        plain.squares += error * error;
      }
      CHECK(totals[i].others == plain.others);
      CHECK(totals[i].of_ties == plain.of_ties);
      CHECK(totals[i].ties == plain.ties);
      CHECK(totals[i].squares == plain.squares);
      all_ties += plain.ties;
    }
    CHECK(all_ties > 0);
  });
}

}  // namespace
}  // namespace redscope
