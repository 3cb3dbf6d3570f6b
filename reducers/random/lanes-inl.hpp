// The generators' steps on vectors of 64-bit lanes. Compiled once for each vector target.
#if defined(REDSCOPE_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef REDSCOPE_LANES_INL
#undef REDSCOPE_LANES_INL
#else
#define REDSCOPE_LANES_INL
#endif

#include <hwy/highway.h>

#include <cstdint>

HWY_BEFORE_NAMESPACE();
namespace redscope::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// RandomStream::next in each lane.
template <class Words>
HWY_INLINE Words next_in_lanes(Words& a, Words& b, Words& c, Words& d) {
  const Words result = hn::Add(hn::RotateRight<64 - 23>(hn::Add(a, d)), a);
  const Words shifted = hn::ShiftLeft<17>(b);
  c = hn::Xor(c, a);
  d = hn::Xor(d, b);
  b = hn::Xor(b, c);
  a = hn::Xor(a, d);
  c = hn::Xor(c, shifted);
  d = hn::RotateRight<64 - 45>(d);
  return result;
}

#if HWY_TARGET != HWY_SCALAR
/// Returns the high words of the 128-bit products, and leaves the low ones in `words`.
template <class Words>
HWY_INLINE Words multiply_wide(Words& words, std::uint64_t factor) {
  const hn::DFromV<Words> wide;
  const hn::Repartition<std::uint32_t, decltype(wide)> half;
  const auto halves = [&](Words of) HWY_ATTR { return hn::BitCast(half, of); };
  const auto times = [&](Words of, std::uint64_t by) HWY_ATTR {  // of the low halves
    return hn::MulEven(halves(of), halves(hn::Set(wide, by)));
  };
  const Words upper = hn::BitCast(wide, hn::DupOdd(halves(words)));
  const Words low = times(words, factor);
  const Words cross = hn::Add(times(upper, factor), hn::ShiftRight<32>(low));
  const Words middle =
      hn::Add(times(words, factor >> 32), hn::And(cross, hn::Set(wide, UINT32_MAX)));
  words = hn::BitCast(wide, hn::OddEven(hn::DupEven(halves(middle)), halves(low)));
  return hn::Add(hn::Add(times(upper, factor >> 32), hn::ShiftRight<32>(cross)),
                 hn::ShiftRight<32>(middle));
}
#endif

}  // namespace redscope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
