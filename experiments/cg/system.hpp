#pragma once

#include <memory>
#include <optional>

#include "experiments/cg/conjugate_gradients.hpp"
#include "experiments/cg/dot_products.hpp"
#include "experiments/cg/problems.hpp"
#include "src/program/job.hpp"

namespace redscope::cg {

/// The memory that a rank's fields take.
double bytes_needed(const Mesh& mesh);

/// The steps of conjugate gradients on a problem, each fused with the dot products that follow it.
/// All members are collective.
class System {
 public:
  /// Throws a UserError on every rank for a mesh that is impossible or too large. The group
  /// is all of the job, or each rank alone.
  System(const Job& job, const Group& group, const SolveSettings& settings);

  /// Sets how dot products are added across ranks. With an empty function they are exact.
  void set_global_sum(GlobalSum global_sum) { global_sum_ = std::move(global_sum); }

  /// x = 0, r = b.
  void start(Iterate& v);

  /// p = M⁻¹r + βp.
  void update_direction(Field& p, const Field& r, double beta);

  /// w = Ap. Returns pᵀw.
  double apply(Field& w, const Field& p);

  /// The rest of `apply`, once w holds each element's own part.
  double assemble(Field& w, const Field& p);

  /// x += αp, r -= αw.
  ResidualProducts step(Field& x, Field& r, double alpha, const Field& p, const Field& w);

  double dot(const Field& x, const Field& y);

  /// max|x - u| / max|u|, if the solution u of the differential equation is known.
  [[nodiscard]] std::optional<double> error(const Field& x) const;

  [[nodiscard]] Problem& problem() { return *problem_; }

 private:
  [[nodiscard]] double total(const DotProduct& product, const Field& x, const Field& y) const;

  Group group_;
  std::unique_ptr<Problem> problem_;
  Field inverse_diagonal_;  // empty without a preconditioner
  GlobalSum global_sum_;
};

}  // namespace redscope::cg
