#include "analysis/errors/node_sizes.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <vector>

namespace redscope {
namespace {

/// Calls `visit(middle, width)` for groups that cover [first, last]: single numbers near both ends,
/// where the summands change fast, and at least `fineness` wider groups between.
template <class Visit>
void for_groups(std::size_t first, std::size_t last, std::size_t fineness, Visit visit) {
  for (std::size_t at = first; at <= last;) {
    const std::size_t width =
        1 + std::min({(at - first) / 8, (last - at) / 8, (last - first) / fineness});
    visit(at + width / 2, static_cast<double>(width));
    at += width;
  }
}

/// The chance that a given run of k of the n leaves is a subtree of a uniform shape:
/// C(k - 1)·C(n - k)/C(n - 1).
double chance_of_subtree(std::size_t k, std::size_t n) {
  return scaled_catalan(static_cast<double>(k - 1)) * scaled_catalan(static_cast<double>(n - k)) /
         scaled_catalan(static_cast<double>(n - 1));
}

/// FORA's partial sums are those of the data's own intervals.
NodesByBinade over_intervals(std::span<const double> operands, double scale) {
  const std::size_t n = operands.size();
  std::vector<double> prefix(n + 1);
  for (std::size_t i = 0; i < n; ++i) prefix[i + 1] = prefix[i] + operands[i] * scale;
  NodesByBinade nodes;
  for_groups(2, n, 64, [&](std::size_t k, double sizes) {
    for_groups(0, n - k, 64, [&](std::size_t start, double starts) {
      const double sum = prefix[start + k] - prefix[start];
      if (sum == 0) return;
      const double weight = chance_of_subtree(k, n) * sizes * starts;
      BinadeNodes& here = nodes[std::ilogb(sum)];
      here.expected += weight;
      for (const std::size_t end : {start, start + k - 1}) {
        here.ends.push_back({operands[end] * scale, weight / 2});
      }
    });
  });
  return nodes;
}

/// The sum of a random share of the operands: each of the few largest is in or out, and the total
/// of the others is taken as normal.
class RandomPartialSum {
 public:
  RandomPartialSum(std::span<const double> operands, double scale)
      : largest_(std::min<std::size_t>(6, operands.size())) {
    std::partial_sort_copy(operands.begin(), operands.end(), largest_.begin(), largest_.end(),
                           [](double a, double b) { return std::abs(a) > std::abs(b); });
    std::vector<double> unseen = largest_;
    double squares = 0;
    for (const double operand : operands) {
      if (const auto at = std::find(unseen.begin(), unseen.end(), operand); at != unseen.end()) {
        unseen.erase(at);
      } else {
        rest_ += operand * scale;
        squares += (operand * scale) * (operand * scale);
      }
    }
    const auto others = static_cast<double>(operands.size() - largest_.size());
    if (others > 0) scatter_ = std::max(0.0, squares - rest_ * rest_ / others);
    for (double& value : largest_) value *= scale;
  }

  void count(NodesByBinade& nodes, double share, double weight) const {
    // The root mean squares of the normal distribution over the upper eight of its 16-tiles.
    constexpr std::array kNormal{0.091, 0.242, 0.406, 0.582, 0.779, 1.015, 1.332, 2.007};
    const double deviation = std::sqrt(share * (1 - share) * scatter_);
    for (std::size_t subset = 0; subset >> largest_.size() == 0; ++subset) {
      double centre = share * rest_;
      double chance = weight / (2 * kNormal.size());
      for (std::size_t i = 0; i < largest_.size(); ++i) {
        const bool is_in = (subset >> i & 1) != 0;
        centre += is_in ? largest_[i] : 0;
        chance *= is_in ? share : 1 - share;
      }
      for (const double z : kNormal) {
        for (const double sum : {centre - z * deviation, centre + z * deviation}) {
          if (sum != 0) nodes[std::ilogb(sum)].expected += chance;
        }
      }
    }
  }

 private:
  std::vector<double> largest_;
  double rest_ = 0;
  double scatter_ = 0;
};

}  // namespace

double scaled_catalan(double m) {
  constexpr std::array kFirst{1.0, 1.0 / 4, 2.0 / 16, 5.0 / 64, 14.0 / 256};
  if (m < kFirst.size()) return kFirst[static_cast<std::size_t>(m)];
  return std::numbers::inv_sqrtpi / ((m + 0.75) * std::sqrt(m + 0.75));  // within 0.2%
}

NodesByBinade expected_nodes(Family family, std::span<const double> operands, double scale) {
  if (!has_any_order(family)) return over_intervals(operands, scale);
  const std::size_t n = operands.size();
  const RandomPartialSum sum(operands, scale);
  NodesByBinade nodes;
  for_groups(2, n, 512, [&](std::size_t k, double sizes) {
    const double with_k_leaves =
        has_any_shape(family) ? static_cast<double>(n - k + 1) * chance_of_subtree(k, n) : 1;
    sum.count(nodes, static_cast<double>(k) / static_cast<double>(n), with_k_leaves * sizes);
  });
  return nodes;
}

}  // namespace redscope
