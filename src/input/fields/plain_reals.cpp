#include "src/input/fields/plain_reals.hpp"

#include <cstdint>

#include "analysis/compare/field_file.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "src/input/fields/plain_reals.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace redscope::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using RealTag = hn::ScalableTag<double>;

HWY_INLINE hn::Vec<RealTag> load_reals(const double* stored) {
  return hn::LoadU(RealTag(), stored);
}
HWY_INLINE hn::Vec<RealTag> load_reals(const float* stored) {
  return hn::PromoteTo(RealTag(), hn::LoadU(hn::Rebind<float, RealTag>(), stored));
}

template <class T>
std::size_t decode_reals(const T* stored, PlainFills fills, std::span<double> values) {
  const RealTag tag;
  const auto mark = hn::Set(tag, std::bit_cast<double>(kFillBits));
  const auto first = hn::Set(tag, fills.values[0]);
  const auto second = hn::Set(tag, fills.values[1]);
  const std::size_t end = values.size() - values.size() % hn::Lanes(tag);
#pragma GCC unroll 4
  for (std::size_t at = 0; at < end; at += hn::Lanes(tag)) {
    auto x = load_reals(stored + at);
    if (fills.has_nan) x = hn::IfThenElse(hn::Eq(x, x), x, mark);
    hn::StoreU(hn::IfThenElse(hn::Or(hn::Eq(x, first), hn::Eq(x, second)), mark, x), tag,
               &values[at]);
  }
  return end;
}

std::size_t decode_in_vectors(const char* bytes, std::size_t size, PlainFills fills,
                              std::span<double> values) {
  return size == sizeof(double)
             ? decode_reals(reinterpret_cast<const double*>(bytes), fills, values)
             : decode_reals(reinterpret_cast<const float*>(bytes), fills, values);
}

}  // namespace redscope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace redscope {

HWY_EXPORT(decode_in_vectors);

std::size_t decode_plain_reals(const char* bytes, std::size_t size, PlainFills fills,
                               std::span<double> values) {
  if (reinterpret_cast<std::uintptr_t>(bytes) % size != 0) return 0;
  return HWY_DYNAMIC_DISPATCH(decode_in_vectors)(bytes, size, fills, values);
}

}  // namespace redscope
#endif
