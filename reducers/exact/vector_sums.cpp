// Turns each kind of input into blocks of doubles, and chooses the vector target at run time.

#include "reducers/exact/vector_sums.hpp"

#include "reducers/exact/default_float_environment.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "reducers/exact/vector_sums.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "reducers/exact/block_adder-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace redscope::vector_sums::HWY_NAMESPACE {

using Floats = hn::Rebind<float, Doubles>;

/// A stretch of the terms, and the start of an equally long one to fetch meanwhile.
struct Block {
  std::size_t first;
  std::size_t count;
  std::size_t next;

  template <typename Float>
  [[nodiscard]] Upcoming upcoming(const Float* input, std::size_t stride = 1) const {
    return {reinterpret_cast<const char*>(input + next * stride), sizeof(Float) * stride};
  }
};

/// Calls `add_block(adder, block)` over as many terms as fill whole vectors, and returns how many.
template <typename AddBlock>
HWY_INLINE std::size_t for_each_block(BlockAdder adder, std::size_t terms, AddBlock add_block) {
  terms -= terms % hn::Lanes(Doubles());
  for (std::size_t first = 0; first < terms; first += kBlock) {
    const std::size_t count = std::min(kBlock, terms - first);
    add_block(adder, Block{first, count, std::min(first + kBlock, terms - count)});
  }
  return terms;
}

template <typename AddBlock>
HWY_INLINE std::size_t for_each_block(ExactSum& sum, std::size_t terms, AddBlock add_block) {
  ExponentBins bins;
  terms = for_each_block(BlockAdder(sum, bins, terms), terms, add_block);
  bins.empty_into(sum);
  return terms;
}

/// Adds terms that have to be computed or gathered first: `load(i)` gives those from term i on.
template <typename Load>
HWY_INLINE void add_loaded(BlockAdder& adder, Block block, int precision, Upcoming upcoming,
                           Load load) {
  HWY_ALIGN std::array<double, kBlock> terms;
  const BitRange range = find_range(block.count, precision, [&](std::size_t i) HWY_ATTR {
    const Vector loaded = load(block.first + i);
    hn::Store(loaded, Doubles(), terms.data() + i);
    return loaded;
  });
  adder.add({terms.data(), block.count}, range, upcoming);
}

HWY_INLINE Vector load_widened(const float* terms) {
  return hn::PromoteTo(Doubles(), hn::LoadU(Floats(), terms));
}

HWY_NOINLINE std::size_t add_doubles(ExactSum& sum, const double* terms, std::size_t size) {
  return for_each_block(sum, size, [=](BlockAdder& adder, Block block) HWY_ATTR {
    adder.add({terms + block.first, block.count}, block.upcoming(terms));
  });
}

HWY_NOINLINE std::size_t add_batch_of_doubles(ExactSum& sum, ExponentBins& bins,
                                              const double* terms, std::size_t size) {
  return for_each_block(BlockAdder(sum, bins, SIZE_MAX), size,
                        [=](BlockAdder& adder, Block block) HWY_ATTR {
                          adder.add({terms + block.first, block.count}, block.upcoming(terms));
                        });
}

HWY_NOINLINE std::size_t add_floats(ExactSum& sum, const float* terms, std::size_t size) {
  return for_each_block(sum, size, [=](BlockAdder& adder, Block block) HWY_ATTR {
    add_loaded(adder, block, 24, block.upcoming(terms),
               [=](std::size_t i) HWY_ATTR { return load_widened(terms + i); });
  });
}

HWY_NOINLINE std::size_t add_first_of_double_pairs(ExactSum& sum, const double* terms,
                                                   std::size_t pairs) {
  return for_each_block(sum, pairs, [=](BlockAdder& adder, Block block) HWY_ATTR {
    add_loaded(adder, block, 53, block.upcoming(terms, 2), [=](std::size_t i) HWY_ATTR {
      Vector first;
      Vector second;
      hn::LoadInterleaved2(Doubles(), terms + 2 * i, first, second);
      return first;
    });
  });
}

HWY_NOINLINE std::size_t add_first_of_float_pairs(ExactSum& sum, const float* terms,
                                                  std::size_t pairs) {
  return for_each_block(sum, pairs, [=](BlockAdder& adder, Block block) HWY_ATTR {
    add_loaded(adder, block, 24, block.upcoming(terms, 2), [=](std::size_t i) HWY_ATTR {
      hn::Vec<Floats> first;
      hn::Vec<Floats> second;
      hn::LoadInterleaved2(Floats(), terms + 2 * i, first, second);
      return hn::PromoteTo(Doubles(), first);
    });
  });
}

/// The product of two floats is exact as a double.
HWY_NOINLINE std::size_t add_float_products(ExactSum& sum, const float* x, const float* y,
                                            std::size_t size) {
  return for_each_block(sum, size, [=](BlockAdder& adder, Block block) HWY_ATTR {
    add_loaded(adder, block, 48, block.upcoming(x), [=](std::size_t i) HWY_ATTR {
      hwy::Prefetch(y + (i - block.first) + block.next);
      return hn::Mul(load_widened(x + i), load_widened(y + i));
    });
  });
}

/// The product of two doubles is the rounded one plus an error that a fused multiply-add finds,
/// barring overflow and underflow. Products that come near either are multiplied as integers.
HWY_NOINLINE std::size_t add_double_products(ExactSum& sum, const double* x, const double* y,
                                             std::size_t size) {
  if (HWY_NATIVE_FMA == 0) return 0;
  return for_each_block(sum, size, [=, &sum](BlockAdder& adder, Block block) HWY_ATTR {
    HWY_ALIGN std::array<double, kBlock> products;
    HWY_ALIGN std::array<double, kBlock> errors;
    BitRange range = find_range(block.count, 53, [&](std::size_t i) HWY_ATTR {
      const Doubles d;
      const Vector a = hn::LoadU(d, x + block.first + i);
      const Vector b = hn::LoadU(d, y + block.first + i);
      const Vector product = hn::Mul(a, b);
      hn::Store(product, d, products.data() + i);
      hn::Store(hn::MulSub(a, b, product), d, errors.data() + i);
      // A product that underflowed to zero must show in the range as tiny.
      const auto zero_factor = hn::Eq(hn::Min(hn::Abs(a), hn::Abs(b)), hn::Zero(d));
      const Vector last_bit = hn::BitCast(d, hn::Set(Integers(), 1));
      return hn::Or(product, hn::IfThenZeroElse(zero_factor, last_bit));
    });
    if (!range.finite() || range.low - 53 < kLeastExponent) {
      for (std::size_t i = 0; i < block.count; ++i) {
        const double magnitude = std::abs(products[i]);
        if (HWY_LIKELY(magnitude >= 0x1p-967 && std::isfinite(magnitude))) continue;
        sum.add_product(x[block.first + i], y[block.first + i]);
        products[i] = errors[i] = -0.0;
      }
      range = find_range(products.data(), block.count);
    }
    adder.add({products.data(), block.count}, range, block.upcoming(x));
    if (range.all_zero()) return;
    adder.add({errors.data(), block.count}, {range.low - 53, range.high - 53}, block.upcoming(y));
  });
}

}  // namespace redscope::vector_sums::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace redscope::vector_sums {

HWY_EXPORT(add_doubles);
HWY_EXPORT(add_batch_of_doubles);
HWY_EXPORT(add_floats);
HWY_EXPORT(add_first_of_double_pairs);
HWY_EXPORT(add_first_of_float_pairs);
HWY_EXPORT(add_double_products);
HWY_EXPORT(add_float_products);

std::size_t add(ExactSum& sum, std::span<const double> terms) {
  const DefaultFloatEnvironment environment;
  return HWY_DYNAMIC_DISPATCH(add_doubles)(sum, terms.data(), terms.size());
}

std::size_t add_batch(ExactSum& sum, ExponentBins& bins, std::span<const double> terms) {
  const DefaultFloatEnvironment environment;
  return HWY_DYNAMIC_DISPATCH(add_batch_of_doubles)(sum, bins, terms.data(), terms.size());
}

std::size_t add(ExactSum& sum, std::span<const float> terms) {
  const DefaultFloatEnvironment environment;
  return HWY_DYNAMIC_DISPATCH(add_floats)(sum, terms.data(), terms.size());
}

std::size_t add_every_second(ExactSum& sum, std::span<const double> terms) {
  const DefaultFloatEnvironment environment;
  return 2 * HWY_DYNAMIC_DISPATCH(add_first_of_double_pairs)(sum, terms.data(), terms.size() / 2);
}

std::size_t add_every_second(ExactSum& sum, std::span<const float> terms) {
  const DefaultFloatEnvironment environment;
  return 2 * HWY_DYNAMIC_DISPATCH(add_first_of_float_pairs)(sum, terms.data(), terms.size() / 2);
}

std::size_t add_products(ExactSum& sum, std::span<const double> x, std::span<const double> y) {
  const DefaultFloatEnvironment environment;
  return HWY_DYNAMIC_DISPATCH(add_double_products)(sum, x.data(), y.data(), x.size());
}

std::size_t add_products(ExactSum& sum, std::span<const float> x, std::span<const float> y) {
  const DefaultFloatEnvironment environment;
  return HWY_DYNAMIC_DISPATCH(add_float_products)(sum, x.data(), y.data(), x.size());
}

}  // namespace redscope::vector_sums
#endif
