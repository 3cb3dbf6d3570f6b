#include "experiments/cg/stiffness.hpp"

#include "experiments/cg/stiffness_kernel.hpp"

namespace redscope::cg {
namespace {

template <class Entry>
FoldedMatrix folded(std::size_t n, Entry entry) {
  FoldedMatrix matrix;
  for (std::size_t i = 0; 2 * i < n; ++i) {
    for (std::size_t j = 0; 2 * j < n; ++j) {
      matrix.on_sums[i][j] = (entry(i, j) + entry(i, n - 1 - j)) / 2;
      matrix.on_differences[i][j] = (entry(i, j) - entry(i, n - 1 - j)) / 2;
    }
  }
  return matrix;
}

std::size_t place_of_factor(std::size_t index, std::size_t factor) {
  return (index / kBatch * 6 + factor) * kBatch + index % kBatch;
}

}  // namespace

Stiffness::Stiffness(const Mesh& mesh)
    : rule_(mesh.points()),
      derivative_(folded(rule_.size(), [&](auto i, auto j) { return rule_.slope(i, j); })),
      transposed_(folded(rule_.size(), [&](auto i, auto j) { return rule_.slope(j, i); })),
      factors_(6 * mesh.field_size()),
      scratch_(mesh.batch_size() + 2 * mesh.stride(2)) {}

void Stiffness::set_factors(std::size_t index, const Factors& factors) {
  for (std::size_t f = 0; f < factors.size(); ++f) factors_[place_of_factor(index, f)] = factors[f];
}

Factors Stiffness::factors(std::size_t index) const {
  Factors factors;
  for (std::size_t f = 0; f < factors.size(); ++f) factors[f] = factors_[place_of_factor(index, f)];
  return factors;
}

void Stiffness::apply(std::size_t first, const Field& u, Field& w) {
  apply_to_batch({rule_.size(), derivative_, transposed_, &factors_[6 * first], &u[first],
                  &w[first], scratch_.data()});
}

Field Stiffness::diagonal(const Mesh& mesh) const {
  constexpr Triple kSquares{0, 3, 5};  // rr, ss and tt
  Field diagonal(mesh.field_size());
  mesh.for_each_point([&](std::size_t element, const Triple& point, std::size_t index) {
    const auto own_slope = [&](std::size_t axis) { return rule_.slope(point[axis], point[axis]); };
    const auto [rr, rs, rt, ss, st, tt] = factors(index);
    double sum = 2 * (rs * own_slope(0) * own_slope(1) + rt * own_slope(0) * own_slope(2) +
                      st * own_slope(1) * own_slope(2));
    for (std::size_t axis = 0; axis < 3; ++axis) {
      Triple along = point;
      for (along[axis] = 0; along[axis] < rule_.size(); ++along[axis]) {
        const double slope = rule_.slope(along[axis], point[axis]);
        sum +=
            slope * slope * factors_[place_of_factor(mesh.index(element, along), kSquares[axis])];
      }
    }
    diagonal[index] = sum;
  });
  return diagonal;
}

}  // namespace redscope::cg
