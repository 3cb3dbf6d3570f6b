#include "analysis/files/gap_meter.hpp"

#include <cmath>

#include "support/digest.hpp"
#include "tests/vector_targets.hpp"

namespace redscope {

TEST_CASE("a block in vectors gives what its pairs give one by one") {
  const std::array odd{0.0,       -0.0,         HUGE_VAL,
                       -HUGE_VAL, std::nan(""), std::bit_cast<double>(kFillBits),
                       1.7e308,   -1.7e308,     5e-324};
  const FieldBox box{{1, 3}, {37, 61}};
  const Shape64 shape{40, 70};
  for (const std::uint64_t oddness : {0U, 5U}) {
    std::vector<double> a(elements_in(box));
    std::vector<double> b(a.size());
    for (std::size_t i = 0; i < a.size(); ++i) {
      const auto random = [&](int stream) { return Digest().add(i, stream).value(); };
      a[i] = std::ldexp(static_cast<double>(random(0)), -60);
      b[i] =
          a[i] + std::ldexp(static_cast<double>(random(1) % 4), -static_cast<int>(random(2) % 50));
      if (random(3) % 20 < oddness) a[i] = odd[random(4) % odd.size()];
      if (random(5) % 20 < oddness) b[i] = odd[random(6) % odd.size()];
    }
    for (const DiffRules& rules :
         {DiffRules{}, DiffRules{1e-9, 1e-6}, DiffRules{0, 0.5, false, true}}) {
      GapMeter plain(shape, rules);
      Shape64 index(2);
      for (std::size_t i = 0; i < a.size(); ++i) {
        set_index(index, box, i);
        plain.add_pair(index, a[i], b[i]);
      }
      ComparedItem expected;
      plain.describe(expected);
      on_every_target([&] {
        GapMeter quick(shape, rules);
        quick.add_block(box, a, b);
        ComparedItem got;
        quick.describe(got);
        const auto figures = [](const ComparedItem& item) {
          const ElementGaps& gaps = item.gaps.value();
          return std::tie(item.elements, item.differing, item.nans, item.zero_signs, item.largest,
                          gaps.count, gaps.not_finite, gaps.worst.relative, gaps.widest.absolute,
                          gaps.ranges, gaps.tiles);
        };
        CHECK(figures(got) == figures(expected));
      });
    }
  }
}

}  // namespace redscope
