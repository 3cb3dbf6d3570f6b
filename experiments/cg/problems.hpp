#pragma once

#include <vector>

#include "experiments/cg/gather_scatter.hpp"
#include "experiments/cg/settings.hpp"
#include "experiments/cg/stiffness.hpp"

namespace redscope::cg {

/// A rank's part of the linear system mask(sum_copies(stiffness·u) + shift·u) = load, where `mask`
/// zeroes the points whose values the boundary condition fixes.
struct Problem {
  /// Not collective, so `load` and `weights` are yet to be assembled.
  Problem(ProblemKind problem_kind, const Mesh& own_part, const Group& group);

  /// Collective.
  void assemble();

  void zero(Field& field, const std::vector<Face>& faces) const;
  void mask(Field& field) const { zero(field, fixed_faces); }

  ProblemKind kind;
  Mesh mesh;
  GatherScatter gather_scatter;
  Stiffness stiffness;
  double shift = 0;
  std::vector<Face> fixed_faces;
  Field weights;  ///< 1 over the number of a point's copies, so a power of two
  Field load;
  Field solution;  ///< of the differential equation, if that is known
};

}  // namespace redscope::cg
