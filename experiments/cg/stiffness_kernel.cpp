#include "experiments/cg/stiffness_kernel.hpp"

#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "experiments/cg/stiffness_kernel.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace redscope::cg::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Doubles = hn::CappedTag<double, kBatch>;
using Vector = hn::Vec<Doubles>;

/// Parallel lines of points in a batch. Distances are in doubles.
struct Lines {
  std::size_t count;
  std::size_t between_lines;
  std::size_t between_points;
};

template <std::size_t kCount>
HWY_INLINE Vector combination(const double* weights, const Vector* values) {
  Vector sum = hn::Set(Doubles(), weights[0]) * values[0];
#pragma GCC unroll 8
  for (std::size_t j = 1; j < kCount; ++j) sum = sum + hn::Set(Doubles(), weights[j]) * values[j];
  return sum;
}

/// Multiplies one line of kPoints by the matrix.
template <std::size_t kPoints, bool kAdds>
HWY_INLINE void multiply_line(const FoldedMatrix& matrix, const double* HWY_RESTRICT in,
                              double* HWY_RESTRICT out, std::size_t step) {
  constexpr std::size_t kPairs = kPoints / 2;
  constexpr std::size_t kRows = (kPoints + 1) / 2;
  const Doubles d;
  const auto put = [&](std::size_t i, Vector value) HWY_ATTR {
    hn::Store(kAdds ? hn::Load(d, out + i * step) + value : value, d, out + i * step);
  };
  Vector sums[kRows];
  Vector differences[kRows];
#pragma GCC unroll 8
  for (std::size_t j = 0; j < kRows; ++j) {
    const Vector near = hn::Load(d, in + j * step);
    const Vector far = hn::Load(d, in + (kPoints - 1 - j) * step);
    sums[j] = j < kPairs ? near + far : near;
    differences[j] = near - far;
  }
#pragma GCC unroll 1
  for (std::size_t i = 0; i < kPairs; ++i) {
    const Vector even = combination<kRows>(matrix.on_sums[i].data(), sums);
    const Vector odd = combination<kPairs>(matrix.on_differences[i].data(), differences);
    put(i, odd + even);
    put(kPoints - 1 - i, odd - even);
  }
  if (kRows > kPairs) {
    put(kPairs, combination<kPairs>(matrix.on_differences[kPairs].data(), differences));
  }
}

template <std::size_t kPoints, bool kAdds>
void multiply_lines(const FoldedMatrix& matrix, Lines lines, const double* in, double* out) {
  for (std::size_t line = 0; line < lines.count; ++line) {
    for (std::size_t lane = 0; lane < kBatch; lane += hn::Lanes(Doubles())) {
      const std::size_t at = line * lines.between_lines + lane;
      multiply_line<kPoints, kAdds>(matrix, in + at, out + at, lines.between_points);
    }
  }
}

template <bool kAdds, std::size_t... kExtra>
auto multiplier(std::size_t points, std::index_sequence<kExtra...>) {
  return std::array{multiply_lines<kFewestPoints + kExtra, kAdds>...}[points - kFewestPoints];
}

/// Multiplies the gradient (r, s, t) at each point by its G.
HWY_INLINE void apply_factors(const double* g, std::size_t size, double* r, double* s, double* t) {
  const Doubles d;
  for (std::size_t point = 0; point < size; point += kBatch, g += 6 * kBatch) {
    for (std::size_t lane = 0; lane < kBatch; lane += hn::Lanes(d)) {
      const auto factor = [&](std::size_t f)
                              HWY_ATTR { return hn::Load(d, g + f * kBatch + lane); };
      const std::size_t at = point + lane;
      const Vector ur = hn::Load(d, r + at);
      const Vector us = hn::Load(d, s + at);
      const Vector ut = hn::Load(d, t + at);
      const Vector rs = factor(1);
      const Vector rt = factor(2);
      const Vector st = factor(4);
      hn::Store(factor(0) * ur + rs * us + rt * ut, d, r + at);
      hn::Store(rs * ur + factor(3) * us + st * ut, d, s + at);
      hn::Store(rt * ur + st * us + factor(5) * ut, d, t + at);
    }
  }
}

/// The passes along r and s take one plane at a time, so that their data stays in cache.
void apply(const StiffnessBatch& batch) {
  const auto [n, derivative, transposed, factors, u, w, scratch] = batch;
  constexpr std::make_index_sequence<kMostPoints - kFewestPoints + 1> kSizes;
  const auto multiply = multiplier<false>(n, kSizes);
  const auto multiply_and_add = multiplier<true>(n, kSizes);
  const std::size_t row = n * kBatch;
  const std::size_t plane = n * row;
  const Lines along_r{n, row, kBatch};
  const Lines along_s{n, kBatch, row};
  const Lines along_t{n * n, kBatch, plane};
  double* const r = scratch;
  double* const s = r + plane;
  double* const t = s + plane;

  multiply(derivative, along_t, u, t);
  for (std::size_t at = 0; at < n * plane; at += plane) {
    multiply(derivative, along_r, u + at, r);
    multiply(derivative, along_s, u + at, s);
    apply_factors(factors + 6 * at, plane, r, s, t + at);
    multiply(transposed, along_r, r, w + at);
    multiply_and_add(transposed, along_s, s, w + at);
  }
  multiply_and_add(transposed, along_t, t, w);
}

}  // namespace redscope::cg::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace redscope::cg {

HWY_EXPORT(apply);

void apply_to_batch(const StiffnessBatch& batch) { HWY_DYNAMIC_DISPATCH(apply)(batch); }

}  // namespace redscope::cg
#endif
