#include "reducers/exact/sparse_sums.hpp"

#include <array>
#include <bit>
#include <cfloat>
#include <map>
#include <random>

#include "tests/catch.hpp"
#include "tests/reducers/exact/mpfr_sum.hpp"

namespace redscope {

TEST_CASE("sparse sums are MPFR's, through overflow, underflow and cancellation") {
  std::mt19937_64 random(5);
  std::vector<std::pair<std::size_t, double>> terms;
  for (int i = 0; i < 20000; ++i) {
    const double any = std::bit_cast<double>(random() & ~(std::uint64_t{1} << 52));
    const std::array choices{any, DBL_MAX, DBL_TRUE_MIN, 1 / (1.0 + i)};
    terms.emplace_back(random() % 300 * 7, choices[random() % choices.size()]);
  }
  // The large terms come off again, long after the sums have overflowed.
  for (std::size_t i = 0, count = terms.size(); i < count; ++i) {
    const auto [index, term] = terms[i];
    if (std::abs(term) > 1e-300 || index % 2 == 0) terms.emplace_back(index, -term);
  }
  terms.insert(terms.begin(), {{1, HUGE_VAL}, {2, HUGE_VAL}, {2, -HUGE_VAL}, {3, -0.0}, {4, 0.0}});

  SparseSums sums;
  std::map<std::size_t, MpfrSum> expected;
  for (const auto& [index, term] : terms) {
    sums.add(index, term);
    expected[index].add(term);
  }
  std::size_t visits = 0;
  sums.for_each([&](std::size_t index, const ExactSum& sum) {
    const double wanted = expected.at(index).rounded();
    CAPTURE(index, wanted, sum.rounded());
    CHECK((std::isnan(wanted) ? std::isnan(sum.rounded())
                              : std::bit_cast<std::uint64_t>(sum.rounded()) ==
                                    std::bit_cast<std::uint64_t>(wanted)));
    ++visits;
  });
  CHECK(visits == expected.size());
}

}  // namespace redscope
