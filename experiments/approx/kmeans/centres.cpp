#include "experiments/approx/kmeans/centres.hpp"

#include <algorithm>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "experiments/approx/kmeans/centres.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace redscope::approx::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<float, CentreSearch::kGroup> d;
using Vector = hn::Vec<decltype(d)>;

/// These points share each load of the centres, and hide each other's latency.
constexpr std::size_t kPointsAtOnce = 8;

HWY_INLINE void search_together(const CentreSearch& centres, std::size_t dimension,
                                const float* const* x, std::uint32_t* nearest) {
  Vector least[kPointsAtOnce];
  Vector where[kPointsAtOnce];
  for (std::size_t p = 0; p < kPointsAtOnce; ++p)
    least[p] = hn::Set(d, HUGE_VALF), where[p] = hn::Zero(d);
  for (std::size_t first = 0; first < centres.padded; first += hn::Lanes(d)) {
    Vector scores[kPointsAtOnce];
    for (Vector& score : scores) score = hn::LoadU(d, &centres.half_squares[first]);
    const float* column = &centres.by_coordinate[first];
    for (std::size_t j = 0; j < dimension; ++j, column += centres.padded) {
      const Vector c = hn::LoadU(d, column);
#pragma GCC unroll 8
      for (std::size_t p = 0; p < kPointsAtOnce; ++p)
        scores[p] = scores[p] - c * hn::Set(d, x[p][j]);
    }
    const Vector numbers = hn::Iota(d, static_cast<float>(first));
#pragma GCC unroll 8
    for (std::size_t p = 0; p < kPointsAtOnce; ++p) {
      where[p] = hn::IfThenElse(scores[p] < least[p], numbers, where[p]);
      least[p] = hn::Min(least[p], scores[p]);
    }
  }
  for (std::size_t p = 0; p < kPointsAtOnce; ++p) {
    const auto is_beaten = hn::MinOfLanes(d, least[p]) < least[p];
    const Vector first = hn::MinOfLanes(d, hn::IfThenElse(is_beaten, hn::Set(d, 1e9F), where[p]));
    nearest[p] = static_cast<std::uint32_t>(hn::GetLane(first));
  }
}

void search(const CentreSearch& centres, const Points& points,
            std::span<const std::uint32_t> chosen, std::uint32_t* nearest) {
  for (std::size_t at = 0; at < chosen.size(); at += kPointsAtOnce) {
    const float* x[kPointsAtOnce];
    for (std::size_t p = 0; p < kPointsAtOnce; ++p) {
      x[p] = points[chosen[std::min(at + p, chosen.size() - 1)]];
      hwy::Prefetch(points[chosen[std::min(at + p + 2 * kPointsAtOnce, chosen.size() - 1)]]);
    }
    std::uint32_t found[kPointsAtOnce];
    search_together(centres, points.dimension, x, found);
    std::copy_n(found, std::min(kPointsAtOnce, chosen.size() - at), nearest + at);
  }
}

}  // namespace redscope::approx::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace redscope::approx {

HWY_EXPORT(search);

double square_distance(const float* a, const float* b, std::size_t dimension) {
  double sum = 0;
  for (std::size_t j = 0; j < dimension; ++j) sum += (double{a[j]} - b[j]) * (double{a[j]} - b[j]);
  return sum;
}

CentreSearch::CentreSearch(const Points& centres)
    : padded((centres.size() + kGroup - 1) / kGroup * kGroup),
      half_squares(padded, HUGE_VALF),
      by_coordinate(padded * centres.dimension) {
  for (std::size_t k = 0; k < centres.size(); ++k) {
    half_squares[k] = 0;
    for (std::size_t j = 0; j < centres.dimension; ++j) {
      by_coordinate[j * padded + k] = centres[k][j];
      half_squares[k] += centres[k][j] * centres[k][j] / 2;
    }
  }
}

void CentreSearch::find_nearest(const Points& points, std::span<const std::uint32_t> chosen,
                                std::uint32_t* nearest) const {
  HWY_DYNAMIC_DISPATCH(search)(*this, points, chosen, nearest);
}

}  // namespace redscope::approx
#endif
