#include <map>

#include "experiments/cg/conjugate_gradients.hpp"
#include "experiments/cg/dot_products.hpp"
#include "experiments/cg/problems.hpp"
#include "tests/reducers/exact/mpfr_sum.hpp"
#include "tests/vector_targets.hpp"

namespace redscope::cg {
namespace {

constexpr double kRoundoff = 0x1p-53;

Field random_field(const Mesh& mesh, std::uint64_t seed) {
  RandomStream random({seed});
  Field field(mesh.field_size());
  mesh.for_each_point(
      [&](auto, auto, std::size_t index) { field[index] = random.uniform() - 0.5; });
  return field;
}

Field applied(Stiffness& stiffness, const Mesh& mesh, const Field& u) {
  Field w(u.size());
  for (std::size_t first = 0; first < u.size(); first += mesh.batch_size())
    stiffness.apply(first, u, w);
  return w;
}

/// The definition, in long double. With `size` for std::abs it gives what bounds the rounding.
template <class Size>
std::vector<long double> plainly_applied(const Stiffness& stiffness, const Mesh& mesh,
                                         const Field& u, Size size) {
  constexpr std::array<Triple, 3> kFactorOf{{{0, 1, 2}, {1, 3, 4}, {2, 4, 5}}};
  std::vector<long double> w(u.size());
  mesh.for_each_point([&](std::size_t element, const Triple& point, std::size_t index) {
    const auto along = [&](std::size_t axis, auto visit) {
      Triple other = point;
      for (other[axis] = 0; other[axis] < mesh.points(); ++other[axis]) {
        visit(size(stiffness.rule().slope(point[axis], other[axis])), mesh.index(element, other));
      }
    };
    std::array<long double, 3> gradient{};
    for (std::size_t b = 0; b < 3; ++b)
      along(b, [&](auto d, auto i) { gradient[b] += d * size(u[i]); });
    for (std::size_t a = 0; a < 3; ++a) {
      long double flux = 0;
      for (std::size_t b = 0; b < 3; ++b)
        flux += size(stiffness.factors(index)[kFactorOf[a][b]]) * gradient[b];
      along(a, [&](auto d, auto i) { w[i] += d * flux; });
    }
  });
  return w;
}

TEST_CASE("the rule integrates and differentiates the polynomials that it should") {
  for (std::size_t n = kFewestPoints; n <= kMostPoints; ++n) {
    const GaussLobatto rule(n);
    REQUIRE(std::ranges::is_sorted(rule.points));
    for (int power = 0; power <= 2 * static_cast<int>(n) - 3; ++power) {
      double integral = 0;
      for (std::size_t i = 0; i < n; ++i)
        integral += rule.weights[i] * std::pow(rule.points[i], power);
      CHECK(std::abs(integral - (power % 2 == 0 ? 2.0 / (power + 1) : 0)) < 40 * kRoundoff);
    }
    const auto degree = static_cast<double>(n - 1);
    for (std::size_t i = 0; i < n; ++i) {
      CHECK(rule.points[i] == -rule.points[n - 1 - i]);
      double slope = 0;
      for (std::size_t j = 0; j < n; ++j)
        slope += rule.slope(i, j) * std::pow(rule.points[j], degree);
      CHECK(std::abs(slope - degree * std::pow(rule.points[i], degree - 1)) < 1e-12);
    }
  }
}

TEST_CASE("the fast operator is the definition, with the same bits on every vector target") {
  if (Group(MPI_COMM_WORLD).size() > 1) return;
  for (std::size_t n = kFewestPoints; n <= kMostPoints; ++n) {
    const Mesh mesh({3, 3, 1}, n, 0, 1);
    Stiffness stiffness(mesh);
    RandomStream random({n});
    mesh.for_each_point([&](auto, auto, std::size_t index) {
      Factors factors;
      for (double& factor : factors) factor = random.uniform() - 0.5;
      stiffness.set_factors(index, factors);
    });
    const Field u = random_field(mesh, 1);
    const Field w = applied(stiffness, mesh, u);
    const auto exact = plainly_applied(stiffness, mesh, u, [](long double x) { return x; });
    const auto sizes =
        plainly_applied(stiffness, mesh, u, [](long double x) { return std::abs(x); });
    const long double bound = static_cast<double>(2 * n + 12) * kRoundoff * std::ranges::max(sizes);
    for (std::size_t i = 0; i < w.size(); ++i) REQUIRE(std::abs(w[i] - exact[i]) <= bound);

    const auto dot = [&] {
      std::array<double, kBatch> sums{};
      add_weighted_products(sums, u, w, w);
      return sums;
    };
    const auto usual = dot();
    on_every_target([&] {
      REQUIRE((applied(stiffness, mesh, u) == w));
      REQUIRE(dot() == usual);
    });

    Field unit(u.size());
    const std::size_t index = mesh.index(8, {0, n - 1, n / 2});
    unit[index] = 1;
    CHECK(std::abs(stiffness.diagonal(mesh)[index] - applied(stiffness, mesh, unit)[index]) <=
          bound);
  }
}

TEST_CASE("gather-scatter gives every copy the sum of all copies") {
  const Group world(MPI_COMM_WORLD);
  for (const Triple& elements : {Triple{13, 1, 1}, Triple{4, 2, 2}, Triple{3, 5, 2}}) {
    const auto for_each_copy = [](const Mesh& mesh, auto visit) {
      mesh.for_each_point([&](std::size_t element, const Triple& point, std::size_t index) {
        const auto [x, y, z] = mesh.position(element);
        visit(Triple{2 * x + point[0], 2 * y + point[1], 2 * z + point[2]},
              static_cast<double>(1 + x + 20 * y + 400 * z + 7 * point[1]), index);
      });
    };
    std::map<Triple, double> sums;
    for_each_copy(Mesh(elements, 3, 0, 1),
                  [&](Triple node, double value, auto) { sums[node] += value; });

    const Mesh mesh(elements, 3, world.rank(), world.size());
    Field field(mesh.field_size());
    for_each_copy(mesh, [&](Triple, double value, std::size_t index) { field[index] = value; });
    GatherScatter(mesh, world).sum_copies(field);
    for_each_copy(
        mesh, [&](Triple node, double, std::size_t index) { REQUIRE(field[index] == sums[node]); });
  }
}

TEST_CASE("an exact dot product is MPFR's, and the quick one gives that or nothing") {
  const Group world(MPI_COMM_WORLD);
  const Mesh mesh({1, 1, 8}, 4, 0, 1);
  const Field weights(mesh.field_size(), 0.125);
  const GlobalSum none;
  // Half the terms cancel but for 2^-lost of their size; the last scales underflow and overflow.
  const std::vector<std::pair<int, int>> cases{{0, 0},  {20, 0},   {26, 0},   {30, 0}, {40, 0},
                                               {52, 0}, {0, -500}, {0, -530}, {0, 514}};
  for (const auto& [lost, scale] : cases) {
    INFO("lost " << lost << ", scale " << scale);
    MpfrSum expected;
    std::array<Field, 2> mine;
    for (std::size_t rank = 0; rank < world.size(); ++rank) {
      Field x = random_field(mesh, 2 * rank);
      Field y = random_field(mesh, 2 * rank + 1);
      for (std::size_t i = 0, half = x.size() / 2; i < half; ++i) {
        x[i] = std::ldexp(x[i], scale);
        y[i] = std::ldexp(y[i], scale);
        x[half + i] = std::ldexp(x[half + i], scale - lost) - x[i];
        y[half + i] = y[i];
      }
      for (std::size_t i = 0; i < x.size(); ++i) expected.add(x[i] / 8, y[i]);
      if (rank == world.rank()) mine = {x, y};
    }
    const double exact = expected.rounded(FloatType::f64);
    const bool is_easy = lost == 0 && scale == 0;
    const bool is_hopeless = lost == 52 || scale == -530;
    on_every_target([&] {
      CHECK(exact_dot(world, weights, mine[0], mine[1]) == exact);
      DotProduct product(world, none);
      product.add(weights, mine[0], mine[1]);
      const std::optional<double> quick = product.total();
      CHECK(quick.value_or(exact) == exact);
      CompensatedSums probe;
      add_compensated(probe, weights, weights, weights);
      if (is_easy) CHECK(quick.has_value() == std::isfinite(probe.sizes[0]));
      if (is_hopeless) CHECK_FALSE(quick);
    });
  }
}

TEST_CASE("a breakdown ends the loop before any NaN is seen") {
  struct Broken {
    double curvature;
    static void update_direction(Field&, const Field&, double) {}
    double apply(Field&, const Field&) const { return curvature; }
    static ResidualProducts step(Field&, Field&, double, const Field&, const Field&) {
      return {0, 0};
    }
  };
  const auto ending = [](double curvature) {
    Broken system{curvature};
    Iterate v{{}, {}, {}, {}, {1, 1}};
    return conjugate_gradients(system, v, [](const Iterate& seen) {
      CHECK(std::isfinite(seen.residual()));
      return true;
    });
  };
  CHECK(ending(1) == Ending::solved);
  CHECK(ending(0) == Ending::indefinite);
  CHECK(ending(-1) == Ending::indefinite);
  CHECK(ending(NAN) == Ending::not_finite);
}

}  // namespace
}  // namespace redscope::cg
