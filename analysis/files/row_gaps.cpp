#include "analysis/files/row_gaps.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "analysis/compare/field_file.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "analysis/files/row_gaps.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace redscope::HWY_NAMESPACE {
namespace {
namespace hn = hwy::HWY_NAMESPACE;

using RealTag = hn::CappedTag<double, kRowPadding>;
using WordTag = hn::RebindToUnsigned<RealTag>;
using Reals = hn::Vec<RealTag>;

/// With zeros past the end.
HWY_INLINE Reals load_at(std::span<const double> values, std::size_t at) {
  if (HWY_LIKELY(at + hn::Lanes(RealTag()) <= values.size()))
    return hn::LoadU(RealTag(), &values[at]);
  std::array<double, kRowPadding> rest{};
  std::ranges::copy(values.subspan(at), rest.begin());
  return hn::LoadU(RealTag(), rest.data());
}

HWY_INLINE hn::Mask<RealTag> same_bits(Reals a, Reals b) {
  return hn::RebindMask(RealTag(), hn::Eq(hn::BitCast(WordTag(), a), hn::BitCast(WordTag(), b)));
}

HWY_INLINE double greatest(Reals values) { return hn::GetLane(hn::MaxOfLanes(RealTag(), values)); }

}  // namespace

BlockSurvey survey_in_vectors(std::span<const double> values) {
  const RealTag tag;
  const Reals fill = hn::Set(tag, std::bit_cast<double>(kFillBits));
  BlockSurvey survey;
  Reals largest = hn::Zero(tag);
  const Reals infinity = hn::Set(tag, HUGE_VAL);
  const std::size_t lanes = hn::Lanes(tag);
  for (std::size_t at = 0; at < values.size();) {
    // Four vectors at a time, while their sum shows that all are finite.
    for (; at + 4 * lanes <= values.size(); at += 4 * lanes) {
      const Reals p = hn::Abs(hn::LoadU(tag, &values[at]));
      const Reals q = hn::Abs(hn::LoadU(tag, &values[at + lanes]));
      const Reals r = hn::Abs(hn::LoadU(tag, &values[at + 2 * lanes]));
      const Reals s = hn::Abs(hn::LoadU(tag, &values[at + 3 * lanes]));
      if (!hn::AllTrue(tag, hn::Lt(hn::Add(hn::Add(p, q), hn::Add(r, s)), infinity))) break;
      largest = hn::Max(largest, hn::Max(hn::Max(p, q), hn::Max(r, s)));
    }
    for (const std::size_t end = std::min(at + 4 * lanes, values.size()); at < end; at += lanes) {
      const Reals x = load_at(values, at);
      largest = hn::Max(largest, hn::IfThenElseZero(hn::Lt(hn::Abs(x), infinity), hn::Abs(x)));
      survey.fills += hn::CountTrue(tag, same_bits(x, fill));
      survey.nans += lanes - hn::CountTrue(tag, hn::Eq(x, x));
    }
  }
  survey.nans -= survey.fills;
  survey.largest = greatest(largest);
  return survey;
}

RowGaps measure_in_vectors(std::span<const double> a, std::span<const double> b, double abs_tol,
                           double rel_tol, double* relative, double* squares) {
  const RealTag tag;
  const Reals zero = hn::Zero(tag);
  RowGaps row;
  Reals widest = zero;
  Reals worst = zero;
  auto are_ordinary = hn::Eq(zero, zero);
  for (std::size_t at = 0; at < a.size(); at += hn::Lanes(tag)) {
    const Reals x = load_at(a, at);
    const Reals y = load_at(b, at);
    const Reals any_gap = hn::Abs(hn::Sub(x, y));
    const Reals size = hn::Max(hn::Abs(x), hn::Abs(y));
    const auto has_gap = hn::And(hn::Gt(any_gap, zero), hn::Lt(any_gap, hn::Set(tag, HUGE_VAL)));
    are_ordinary = hn::And(are_ordinary, hn::Or(has_gap, same_bits(x, y)));
    const Reals allowed = hn::Max(hn::Set(tag, abs_tol), hn::Mul(hn::Set(tag, rel_tol), size));
    const auto counts = hn::And(has_gap, hn::Gt(any_gap, allowed));
    const Reals gap = hn::IfThenElseZero(counts, any_gap);
    const Reals share = hn::IfThenElseZero(counts, hn::Div(gap, size));
    row.count += hn::CountTrue(tag, counts);
    widest = hn::Max(widest, gap);
    worst = hn::Max(worst, share);
    hn::StoreU(hn::Max(hn::LoadU(tag, relative + at), share), tag, relative + at);
    hn::StoreU(hn::Add(hn::LoadU(tag, squares + at), hn::Mul(gap, gap)), tag, squares + at);
  }
  row.absolute = greatest(widest);
  row.relative = greatest(worst);
  row.has_odd_pair = !hn::AllTrue(tag, are_ordinary);
  return row;
}

}  // namespace redscope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace redscope {

HWY_EXPORT(survey_in_vectors);
HWY_EXPORT(measure_in_vectors);

BlockSurvey survey_block(std::span<const double> values) {
  return HWY_DYNAMIC_DISPATCH(survey_in_vectors)(values);
}

RowGaps measure_row(std::span<const double> a, std::span<const double> b, double abs_tol,
                    double rel_tol, double* relative, double* squares) {
  return HWY_DYNAMIC_DISPATCH(measure_in_vectors)(a, b, abs_tol, rel_tol, relative, squares);
}

}  // namespace redscope
#endif
