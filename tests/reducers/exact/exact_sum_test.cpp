#include "reducers/exact/exact_sum.hpp"

#include <cfenv>
#include <cstring>
#include <stdexcept>
#include <vector>

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

#include "reducers/exact/fixed_sum.hpp"
#include "reducers/exact/narrow_sum.hpp"
#include "tests/catch.hpp"
#include "tests/reducers/exact/checks.hpp"

namespace redscope {
namespace {

double sum_of(const Doubles& terms, FloatType type = FloatType::f64) {
  ExactSum sum;
  sum.add(terms);
  return sum.rounded(type);
}

TEST_CASE("narrow sums merge to every bit of MPFR's, or do not fit in any order") {
  Random random(7);
  std::array<int, 2> outcomes{};
  for (int round = 0; round < 400; ++round) {
    const Doubles terms = draw<double>(random, 1 + random() % 60, between(random, 0, 400));
    std::vector<ExactSum> ranks(1 + random() % 9);
    MpfrSum reference;
    for (const double term : terms) {
      const double factor = round % 4 == 0 ? term : 1;
      ranks[random() % ranks.size()].add_product(term, factor);
      reference.add(term, factor);
    }
    NarrowSum forward;
    NarrowSum backward;
    for (std::size_t rank = 0; rank < ranks.size(); ++rank) {
      forward += NarrowSum(ranks[rank]);
      backward = NarrowSum(ranks[ranks.size() - 1 - rank]) += backward;
    }
    REQUIRE(forward.fits() == backward.fits());
    ++outcomes[forward.fits() ? 1 : 0];
    if (!forward.fits()) continue;
    REQUIRE(std::memcmp(&forward, &backward, sizeof forward) == 0);
    forward.copy_to(ranks[0]);
    require_equal(ranks[0], reference);
  }
  CHECK(std::min(outcomes[0], outcomes[1]) > 50);
}

TEST_CASE("narrow sums have room for the carries of 2^31 ranks") {
  for (const double term : {0x1.fffffffffffffp+35, -0x1.fffffffffffffp+87, 0.1}) {
    ExactSum sum;
    for (int i = 0; i < 1000; ++i) sum += term;
    const double one_rank = sum.rounded();
    NarrowSum narrow(sum);
    for (int i = 0; i < 31; ++i) narrow += NarrowSum(narrow);
    narrow.copy_to(sum);
    CHECK(sum.rounded() == 0x1p31 * one_rank);
  }
}

template <class Float>
void check_fixed_sums() {
  Random random(3);
  std::size_t outliers = 0;
  for (int round = 0; round < 3000; ++round) {
    const int low = between(random, sizeof(Float) == 4 ? -149 : -170, 90);
    auto terms = draw<Float>(random, 1 + random() % 9, low, low + between(random, 0, 37));
    if (round % 3 == 0) terms.push_back(-terms[0]);
    FixedSum sum;
    ExactSum whole;
    MpfrSum of_held;
    MpfrSum of_all;
    for (const Float term : terms) {
      FixedSum one;
      const bool fits = one.assign(term, terms.size());
      REQUIRE((fits || std::abs(term) < 1e-32 || std::abs(term) > 1e27));
      sum += one;
      of_held.add(fits ? term : Float{0});
      of_all.add(term);
      if (!fits) whole += term;
      outliers += fits ? 0 : 1;
    }
    Float rounded = 1;
    sum.round_to(rounded);
    REQUIRE(pattern(rounded) ==
            pattern(of_held.rounded(sizeof(Float) == 4 ? FloatType::f32 : FloatType::f64)));
    sum.add_to(whole);
    require_equal(whole, of_all);
  }
  CHECK(outliers > 100);
}

TEST_CASE("a fixed sum rounds as MPFR does, and takes no term that it cannot hold") {
  check_fixed_sums<float>();
  check_fixed_sums<double>();
}

TEST_CASE("known sums come out") {
  CHECK(sum_of({1, 0x1p-53, 0x1p-106}) == 1 + 0x1p-52);
  CHECK(sum_of({1e44, 1, -1e44}) == 1);
  CHECK(sum_of({1e308, 1e308, -1e308}) == 1e308);
  CHECK(sum_of({kMax, 0x1p970}) == kInfinity);
  CHECK(sum_of({kMax, 0x1p970, -kLeast}) == kMax);
  CHECK(pattern(sum_of({})) == pattern(0.0));
  CHECK(pattern(sum_of({-0.0, -0.0})) == pattern(-0.0));
  CHECK(pattern(sum_of({-0.0, 1, -1})) == pattern(0.0));
  CHECK(pattern(sum_of({kInfinity, -kInfinity})) == 0x7ff8'0000'0000'0000);
  CHECK(sum_of({0x1p24, 1, 1, 1, 1, 1, 1, 1}, FloatType::f32) == 16777224);
  CHECK(sum_of(Doubles(512, 1), FloatType::bf16) == 512);
  CHECK(sum_of({40000, 40000, -40000, -40000}, FloatType::f16) == 0);

  const std::vector<float> complex{5, 1, 5, 0x1p-30F, 5, -1};
  ExactSum imaginary;
  imaginary.add_every_second(std::span(complex).subspan(1));
  CHECK(imaginary.rounded_float() == 0x1p-30F);

  ExactSum dot;
  dot.add_products(Doubles{1e300, 1e300, kLeast, kLeast}, Doubles{1e300, -1e300, 0.5, kLeast});
  CHECK(dot.rounded() == kLeast);
  CHECK_THROWS_AS(dot.add_products(Doubles(2), Doubles(3)), std::invalid_argument);
}

TEST_CASE("ties and near ties round as MPFR does, in every binade of every type") {
  for (const FloatType type : kFloatTypes) {
    const FloatTraits format = traits(type);
    const int least = format.min_exponent() + 1 - format.precision;
    const double hidden = power_of_two(format.precision - 1);
    int wrong = 0;
    for (int ulp = least; ulp <= format.max_exponent + 1 - format.precision; ++ulp) {
      for (const double units : {0.0, 1.0, hidden, -hidden - 1, 2 * hidden - 1}) {
        for (const double nudge : {-kLeast, 0.0, kLeast, 0x1p-13, 0x1p-70}) {
          ExactSum sum;
          MpfrSum reference;
          for (const double factor : {units, 0.5, nudge}) {
            sum.add_product(std::ldexp(1.0, ulp), factor);
            reference.add(std::ldexp(1.0, ulp), factor);
          }
          wrong += pattern(sum.rounded(type)) != bits(reference.rounded(type)) ? 1 : 0;
        }
      }
    }
    CHECK(wrong == 0);
  }
}

TEST_CASE("a few terms round as the processor does, and a far smaller one breaks their tie") {
  Random random(7);
  int wrong = 0;
  for (int turn = 0; turn < 20'000; ++turn) {
    const Doubles pair = draw<double>(random, 2, turn % 1800 - 900, turn % 1800 - 900 + turn % 70);
    wrong += bits(sum_of(pair)) != bits(pair[0] + pair[1]) ? 1 : 0;
    if (pair[0] == 0) continue;
    const double next = std::nextafter(pair[0], turn % 2 == 0 ? HUGE_VAL : -HUGE_VAL);
    const double half = (next - pair[0]) / 2;
    const double nudge = std::ldexp(half, -1 - turn % 113);
    wrong += sum_of({nudge, pair[0], half}) != next || sum_of({pair[0], half, -nudge}) != pair[0]
                 ? 1
                 : 0;
  }
  CHECK(wrong == 0);
}

TEST_CASE("sums and dot products match MPFR across vector and block boundaries") {
  on_every_target([] {
    Random random(1);
    for (const std::size_t n : {1U, 7U, 15U, 16U, 17U, 24U, 33U, 511U, 512U, 521U, 1025U, 2600U}) {
      for (const int width : {0, 20, 50, 51, 100, 155, 300, 363, 1000, 2100}) {
        CAPTURE(n, width);
        check_sums(draw<double>(random, n, width));
        check_sums(draw<float>(random, n, width));
        check_products(draw<double>(random, n, width / 2), draw<double>(random, n, width / 2));
        check_products(draw<float>(random, n, width / 2), draw<float>(random, n, width / 2));
      }
    }
  });
}

TEST_CASE("the vector routes are exact at the edges of their ranges") {
  on_every_target([] {
    Random random(2);
    for (int width = 0; width < 430; ++width) check_sums(draw<double>(random, 40, 0, width));
    for (int step = 0; step < 130; ++step) {
      CAPTURE(step);
      check_sums(draw<double>(random, 40, 1020 - step, 1023 - step));
      check_sums(draw<double>(random, 40, step - 1077, step - 1074));
      check_products(draw<double>(random, 40, -500, -499),
                     draw<double>(random, 40, step - 590, step - 589));
      check_products(draw<double>(random, 40, 500, 501),
                     draw<double>(random, 40, 525 - step, 526 - step));
    }
  });
}

TEST_CASE("the largest significands carry out of digits, slices and bins") {
  on_every_target([] {
    for (const double term : {kMax, -kMax, 0x1.fffffffffffffp+35, -0x1.fffffffffffffp-1022}) {
      Doubles terms(5000, term);
      check_sums(terms);
      check_products(terms, terms);
      for (std::size_t i = 0; i < terms.size(); i += 100) terms[i] = 0x1p-500;  // forces the bins
      check_sums(terms);
    }
  });
}

TEST_CASE("zeros, infinities and NaNs count wherever they stand") {
  on_every_target([] {
    const auto signalling = std::bit_cast<double>(0xfff0'0000'0000'0001);
    for (const double background : {-0.0, 1.5, kInfinity}) {
      for (const double odd : {-0.0, 0.0, kLeast, kInfinity, -kInfinity, signalling}) {
        for (const std::size_t place : {0U, 511U, 530U, 600U}) {
          Doubles x(601, background);
          x[place] = odd;
          check_sums(x);
          check_sums(std::vector<float>(x.begin(), x.end()));
          for (const double y : {0.0, -0.25}) check_products(x, Doubles(x.size(), y));
        }
      }
    }
    Doubles cancelling(2048);
    for (std::size_t i = 0; i < cancelling.size(); ++i) {
      cancelling[i] = (i % 2 == 0 ? 1 : -1) * (i % 4 < 2 ? 1e100 : 1e-100);
    }
    cancelling.push_back(-0.0);
    check_sums(cancelling);
  });
}

TEST_CASE("an array may change its character from block to block") {
  on_every_target([] {
    Random random(5);
    for (const double odd : {0.0, kLeast, -kMax, kInfinity, -kInfinity, std::nan("")}) {
      Doubles x = draw<double>(random, 600, -400, 400);
      while (x.size() < 12000) {
        const Doubles more = draw<double>(random, 700, random() % 4 == 0 ? 900 : 10);
        x.insert(x.end(), more.begin(), more.end());
      }
      x[1500] = odd;
      check_sums(x);
      x[1501] = -odd;
      check_sums(x);
    }
  });
}

TEST_CASE("any split, sent as bytes and merged in any order, gives the same sum") {
  Random random(3);
  for (int trial = 0; trial < 100; ++trial) {
    const Doubles x = draw<double>(random, 4000, trial % 2 == 0 ? 1 : 21 * trial);
    std::vector<ExactSum> parts(static_cast<std::size_t>(between(random, 2, 40)));
    MpfrSum reference;
    for (const double term : x) {
      parts[random() % (parts.size() - 1)] += term;  // one stays empty
      reference.add(term);
    }
    for (; parts.size() > 1; parts.pop_back()) {
      std::swap(parts.back(), parts[random() % parts.size()]);
      const auto bytes = std::bit_cast<std::array<std::byte, sizeof(ExactSum)>>(parts.back());
      parts[random() % (parts.size() - 1)] += std::bit_cast<ExactSum>(bytes);
    }
    require_equal(parts[0], reference);
    parts[0].clear();
    const ExactSum empty;
    REQUIRE(std::memcmp(parts.data(), &empty, sizeof empty) == 0);
  }
}

TEST_CASE("2^64 of the largest products fit, and far more overflow to infinity") {
  ExactSum up;
  ExactSum down;
  up.add_product(kMax, kMax);
  down.add_product(kMax, -kMax);
  for (int doublings = 1; doublings <= 200; ++doublings) {
    up += up;
    down += down;
    ExactSum total = up;
    total += kLeast;
    total += down;
    if (doublings <= 64) REQUIRE(total.rounded() == kLeast);
  }
  CHECK(up.rounded() == kInfinity);
  CHECK(down.rounded() == -kInfinity);
}

TEST_CASE("traps, directed rounding and flush-to-zero change nothing and are left as they were") {
  Random random(4);
  std::vector<Doubles> doubles;
  std::vector<std::vector<float>> floats;
  for (int i = 0; i < 60; ++i) {
    const std::size_t count = i % 3 == 0 ? 5 : 1301;
    doubles.push_back(draw<double>(random, count, i * i / 3));
    floats.push_back(draw<float>(random, count, i));
  }
  doubles[1][9] = doubles[3][1] = std::numeric_limits<double>::signaling_NaN();
  floats[1][9] = floats[3][1] = std::numeric_limits<float>::signaling_NaN();
  doubles[2][9] = kInfinity;
  const auto results = [&] {
    std::vector<std::uint64_t> patterns;
    const auto record = [&](const auto& x) {
      std::array<ExactSum, 3> sums;
      sums[0].add(x);
      sums[1].add_every_second(x);
      sums[2].add_products(x, x);
      for (const ExactSum& sum : sums) {
        for (const FloatType type : kFloatTypes) patterns.push_back(pattern(sum.rounded(type)));
        patterns.push_back(std::bit_cast<std::uint32_t>(sum.rounded_float()));
      }
    };
    for (const auto& x : doubles) record(x);
    for (const auto& x : floats) record(x);
    return patterns;
  };
  const auto expected = results();
  on_every_target([&] {
    for (const int mode : {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO}) {
      std::fesetenv(FE_DFL_ENV);
      std::fesetround(mode);
#ifdef __x86_64__
      constexpr unsigned kFlushAndDenormalsAreZero = 0x8040;
      const unsigned control = (_mm_getcsr() | kFlushAndDenormalsAreZero) & ~0x1f80U;  // all traps
      _mm_setcsr(control);
#endif
      const auto got = results();
      bool untouched = std::fegetround() == mode && std::fetestexcept(FE_ALL_EXCEPT) == 0;
#ifdef __x86_64__
      untouched = untouched && _mm_getcsr() == control;
#endif
      std::fesetenv(FE_DFL_ENV);
      CHECK(untouched);
      CHECK(got == expected);
    }
  });
}

}  // namespace
}  // namespace redscope
