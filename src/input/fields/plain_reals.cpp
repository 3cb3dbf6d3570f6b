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

std::size_t decode_in_vectors(const char* bytes, std::size_t size, PlainFills fills,
                              std::span<double> values) {
  const hn::ScalableTag<double> tag;
  const auto mark = hn::Set(tag, std::bit_cast<double>(kFillBits));
  const auto first = hn::Set(tag, fills.values[0]);
  const auto second = hn::Set(tag, fills.values[1]);
  std::size_t at = 0;
  for (; at + hn::Lanes(tag) <= values.size(); at += hn::Lanes(tag)) {
    auto x = size == sizeof(double)
                 ? hn::LoadU(tag, reinterpret_cast<const double*>(bytes) + at)
                 : hn::PromoteTo(tag, hn::LoadU(hn::Rebind<float, decltype(tag)>(),
                                                reinterpret_cast<const float*>(bytes) + at));
    if (fills.has_nan) x = hn::IfThenElse(hn::Eq(x, x), x, mark);
    hn::StoreU(hn::IfThenElse(hn::Or(hn::Eq(x, first), hn::Eq(x, second)), mark, x), tag,
               &values[at]);
  }
  return at;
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
