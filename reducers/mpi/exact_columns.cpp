#include "reducers/mpi/exact_columns.hpp"

#include "reducers/exact/exact_sum.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "reducers/mpi/exact_columns.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "reducers/numbers/two_sum-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace redscope::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// Two doubles hold a column's sum exactly unless its values span more than about 50 binades.
/// Returns false where they did not.
template <class Tag>
HWY_INLINE bool try_columns(Tag tag, const Rows& rows, std::size_t column, double* sums) {
  const auto zero = hn::Zero(tag);
  auto sum = hn::LoadU(tag, rows.row<double>(0) + column);
  auto rest = zero;
  auto lost = zero;
  if (rows.count > 1) {
    rest = add_with_error(sum, hn::LoadU(tag, rows.row<double>(1) + column));
    lost = hn::Sub(rest, rest);  // not zero if the sum is not finite
  }
  for (std::size_t rank = 2; rank < rows.count; ++rank) {
    const auto error = add_with_error(sum, hn::LoadU(tag, rows.row<double>(rank) + column));
    lost = hn::Add(lost, hn::Abs(add_with_error(rest, error)));
  }
  // Adding a zero would spoil a sum of -0.
  hn::StoreU(hn::IfThenElse(hn::Eq(rest, zero), sum, hn::Add(sum, rest)), tag, sums + column);
  return hn::AllTrue(tag, hn::Eq(lost, zero));
}

/// One double holds a sum of floats exactly if they span up to about 53 - 24 = 29 binades.
template <class Tag>
HWY_INLINE bool try_columns(Tag tag, const Rows& rows, std::size_t column, float* sums) {
  const hn::Rebind<float, Tag> floats;
  auto sum = hn::PromoteTo(tag, hn::LoadU(floats, rows.row<float>(0) + column));
  auto lost = hn::Zero(tag);
  for (std::size_t rank = 1; rank < rows.count; ++rank) {
    const auto term = hn::PromoteTo(tag, hn::LoadU(floats, rows.row<float>(rank) + column));
    lost = hn::Add(lost, hn::Abs(add_with_error(sum, term)));
  }
  hn::StoreU(hn::DemoteTo(floats, sum), floats, sums + column);
  // Some targets saturate in place of overflowing.
  const auto in_range = hn::Le(hn::Abs(sum), hn::Set(tag, largest_finite(FloatType::f32)));
  return hn::AllTrue(tag, hn::And(hn::Eq(lost, hn::Zero(tag)), in_range));
}

template <class Float>
HWY_NOINLINE void sum_one_by_one(const Rows& rows, std::size_t first, std::size_t end,
                                 Float* sums) {
  for (std::size_t column = first; column < end; ++column) {
    if (try_columns(hn::CappedTag<double, 1>{}, rows, column, sums)) continue;
    ExactSum sum;
    for (std::size_t rank = 0; rank < rows.count; ++rank) sum += rows.row<Float>(rank)[column];
    sums[column] =
        static_cast<Float>(sum.rounded(sizeof(Float) == 4 ? FloatType::f32 : FloatType::f64));
  }
}

template <class Float>
void sum_all(const Rows rows, std::size_t width, Float* sums) {
  const hn::ScalableTag<double> tag;
  std::size_t column = 0;
  for (; column + hn::Lanes(tag) <= width; column += hn::Lanes(tag)) {
    if (try_columns(tag, rows, column, sums)) continue;
    sum_one_by_one(rows, column, column + hn::Lanes(tag), sums);
  }
  sum_one_by_one(rows, column, width, sums);
}

void sum_columns(const Rows& rows, ElementType type, std::byte* sums) {
  const std::size_t width = rows.width * (is_complex(type) ? 2 : 1);
  if (is_double(type)) {
    sum_all(rows, width, reinterpret_cast<double*>(sums));
  } else {
    sum_all(rows, width, reinterpret_cast<float*>(sums));
  }
}

}  // namespace redscope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace redscope {

HWY_EXPORT(sum_columns);

void sum_columns_exactly(const Rows& rows, ElementType type, std::byte* sums) {
  HWY_DYNAMIC_DISPATCH(sum_columns)(rows, type, sums);
}

}  // namespace redscope
#endif
