#include "experiments/cg/dot_products.hpp"

#include <redscope/exact.h>

#include <limits>

namespace redscope::cg {
namespace {

/// Bounds |sum + error - exact| for a lane of `terms` products whose magnitudes add up to `size`.
/// It is Ogita, Rump and Oishi's γ²·Σ|p| (2005), doubled to cover the rounding of the bound itself,
/// plus a term for products that underflow.
double error_bound(std::size_t terms, double size) {
  const auto count = static_cast<double>(terms + 1);
  const double gamma = count * 0x1p-53;
  return 2 * gamma * gamma * size + count * std::numeric_limits<double>::min();
}

}  // namespace

std::optional<double> DotProduct::total() const {
  if (global_sum_) return global_sum_(lanes_.sums);
  std::array<redscope_accumulator, 2> ends{};
  auto& [lower, upper] = ends;
  redscope_add_array(&lower, lanes_.sums.data(), kBatch);
  redscope_add_array(&lower, lanes_.errors.data(), kBatch);
  upper = lower;
  for (const double size : lanes_.sizes) {
    redscope_add(&lower, -error_bound(terms_ / kBatch, size));
    redscope_add(&upper, error_bound(terms_ / kBatch, size));
  }
  check_mpi(MPI_Allreduce(MPI_IN_PLACE, ends.data(), ends.size(), redscope_accumulator_type(),
                          redscope_accumulator_op(), communicator_));
  const double rounded = redscope_round(&lower);
  return rounded == redscope_round(&upper) ? std::optional(rounded) : std::nullopt;
}

double exact_dot(const Group& group, const Field& c, const Field& x, const Field& y) {
  Field weighted(c.size());
  multiply(weighted, c, x);
  return redscope_dot(weighted.data(), y.data(), y.size(), group.communicator());
}

}  // namespace redscope::cg
