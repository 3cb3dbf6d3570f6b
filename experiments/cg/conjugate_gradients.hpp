#pragma once

#include <cmath>
#include <cstddef>
#include <limits>

#include "experiments/cg/mesh.hpp"

namespace redscope::cg {

struct ResidualProducts {
  double rr = 0;  ///< rᵀr
  double rz = 0;  ///< rᵀM⁻¹r
};

/// All that one iteration hands to the next.
struct Iterate {
  Field x;
  Field r;
  Field p;
  Field w;
  ResidualProducts products;
  double beta = 0;
  std::size_t number = 0;

  [[nodiscard]] double residual() const { return std::sqrt(products.rr); }
};

enum class Ending {
  stopped,     ///< by the caller
  solved,      ///< rᵀM⁻¹r has underflowed, so no further step is possible
  indefinite,  ///< a breakdown: pᵀAp or rᵀM⁻¹r was not positive
  not_finite,  ///< a breakdown: a dot product overflowed or was NaN
};

/// Preconditioned conjugate gradients (Hestenes and Stiefel 1952), from `system.start(v)` or from
/// where an earlier call stopped. `keep_going` sees each iterate, the first included.
template <class System, class KeepGoing>
Ending conjugate_gradients(System& system, Iterate& v, KeepGoing keep_going) {
  while (true) {
    const auto [rr, rz] = v.products;
    if (!std::isfinite(rr) || !std::isfinite(rz)) return Ending::not_finite;
    if (rr < 0 || rz < 0) return Ending::indefinite;
    if (!keep_going(v)) return Ending::stopped;
    if (rz < std::numeric_limits<double>::min()) return Ending::solved;

    system.update_direction(v.p, v.r, v.beta);  // p = M⁻¹r + βp
    const double pw = system.apply(v.w, v.p);   // w = Ap
    if (!std::isfinite(pw)) return Ending::not_finite;
    if (pw <= 0) return Ending::indefinite;
    const double alpha = rz / pw;                         // α = rᵀM⁻¹r / pᵀAp
    v.products = system.step(v.x, v.r, alpha, v.p, v.w);  // x += αp, r -= αw
    v.beta = v.products.rz / rz;
    ++v.number;
  }
}

}  // namespace redscope::cg
