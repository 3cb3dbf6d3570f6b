#include "experiments/cg/problems.hpp"

#include <cmath>
#include <cstdint>
#include <numbers>

#include "analysis/data/portable_math.hpp"
#include "experiments/cg/vector_kernels.hpp"
#include "support/user_error.hpp"

namespace redscope::cg {
namespace {

using Point = std::array<double, 3>;

double dot(const Point& a, const Point& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

double quadrature_weight(const GaussLobatto& rule, const Triple& point) {
  return rule.weights[point[0]] * rule.weights[point[1]] * rule.weights[point[2]];
}

/// A point of the unit cube, whose inside is pushed along kPush so that all six factors of G vary.
struct BentPoint {
  /// No slope exceeds 4, so the Jacobian's determinant stays above 1/2 and the mesh cannot fold.
  static constexpr Point kPush{0.05, 0.04, 0.03};

  explicit BentPoint(const Point& straight) {
    Point bumps;
    for (std::size_t a = 0; a < 3; ++a) bumps[a] = 4 * straight[a] * (1 - straight[a]);
    Point slopes;
    for (std::size_t a = 0; a < 3; ++a) {
      place[a] = straight[a] + kPush[a] * (bumps[0] * bumps[1] * bumps[2]);
      slopes[a] = (4 - 8 * straight[a]) * bumps[(a + 1) % 3] * bumps[(a + 2) % 3];
    }
    // The Jacobian is I + kPush·slopesᵀ, which Sherman and Morrison's formula inverts.
    determinant = 1 + dot(kPush, slopes);
    for (std::size_t a = 0; a < 3; ++a) {
      for (std::size_t b = 0; b < 3; ++b) {
        inverse[a][b] = (a == b ? 1 : 0) - kPush[a] * slopes[b] / determinant;
      }
    }
  }

  Point place;
  double determinant;
  std::array<Point, 3> inverse;
};

/// Returns u and -Δu, for the manufactured solution u = Π 4x(1 - x)·exp(kx), with k = 1, 2, 3 on
/// the three axes.
std::pair<double, double> manufactured(const Point& place) {
  Point values;
  Point curvatures;
  for (std::size_t a = 0; a < 3; ++a) {
    const double x = place[a];
    const auto k = static_cast<double>(a + 1);
    const double growth = 4 * portable_exp2(k * x * std::numbers::log2e);
    values[a] = x * (1 - x) * growth;
    curvatures[a] = (k * k * x * (1 - x) + 2 * k * (1 - 2 * x) - 2) * growth;
  }
  return {values[0] * values[1] * values[2],
          -dot(curvatures, {values[1] * values[2], values[0] * values[2], values[0] * values[1]})};
}

void set_poisson(Problem& problem) {
  const Mesh& mesh = problem.mesh;
  const GaussLobatto& rule = problem.stiffness.rule();
  Point stretch;  // an element's coordinates over the cube's
  for (std::size_t a = 0; a < 3; ++a) {
    stretch[a] = 2 * static_cast<double>(mesh.elements()[a]);
    if (mesh.elements()[a] == 1 && mesh.points() == 2) {
      throw UserError(
          "every point of this mesh is on the boundary; give more --elements or --points");
    }
  }
  problem.fixed_faces = mesh.outer_faces(mesh.own_elements());
  problem.solution.resize(mesh.field_size());
  mesh.for_each_point([&](std::size_t element, const Triple& point, std::size_t index) {
    const Triple position = mesh.position(element);
    Point straight;
    for (std::size_t a = 0; a < 3; ++a) {
      straight[a] =
          (2 * static_cast<double>(position[a]) + (1 + rule.points[point[a]])) / stretch[a];
    }
    const BentPoint bent(straight);
    const double mass =
        quadrature_weight(rule, point) * bent.determinant / (stretch[0] * stretch[1] * stretch[2]);
    const auto g = [&](std::size_t a, std::size_t b) {
      return mass * stretch[a] * stretch[b] * dot(bent.inverse[a], bent.inverse[b]);
    };
    problem.stiffness.set_factors(index, {g(0, 0), g(0, 1), g(0, 2), g(1, 1), g(1, 2), g(2, 2)});
    const auto [u, f] = manufactured(bent.place);
    problem.solution[index] = u;
    problem.load[index] = mass * f;
  });
}

/// The shift and the pseudo-random load are Nekbone's own, so that its residuals can be matched.
void set_nekbone(Problem& problem) {
  problem.shift = 0.1;
  problem.fixed_faces = problem.mesh.outer_faces(1);
  std::uint32_t number = 0;
  problem.mesh.for_each_point([&](std::size_t, const Triple& point, std::size_t index) {
    const double g = quadrature_weight(problem.stiffness.rule(), point);
    problem.stiffness.set_factors(index, {g, 0, 0, g, 0, g});
    ++number;
    problem.load[index] =
        std::sin(1e9 * std::cos(1e9 * static_cast<std::int32_t>(number * number)));
  });
}

}  // namespace

Problem::Problem(ProblemKind problem_kind, const Mesh& own_part, const Group& group)
    : kind(problem_kind),
      mesh(own_part),
      gather_scatter(mesh, group),
      stiffness(mesh),
      weights(mesh.field_size()),
      load(mesh.field_size()) {
  if (kind == ProblemKind::poisson) {
    set_poisson(*this);
  } else {
    set_nekbone(*this);
  }
}

void Problem::assemble() {
  mesh.for_each_point([&](std::size_t, const Triple&, std::size_t index) { weights[index] = 1; });
  gather_scatter.sum_copies(weights);
  for (double& weight : weights) weight = weight == 0 ? 0 : 1 / weight;
  gather_scatter.sum_copies(load);
  if (kind != ProblemKind::poisson) multiply(load, load, weights);
  zero(load, kind == ProblemKind::nekbone ? fixed_faces : mesh.outer_faces(mesh.own_elements()));
}

void Problem::zero(Field& field, const std::vector<Face>& faces) const {
  for (const Face& face : faces) {
    mesh.for_each_face_point(face.axis, [&](std::size_t i) { field[face.start + i] = 0; });
  }
}

}  // namespace redscope::cg
