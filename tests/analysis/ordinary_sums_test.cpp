#include "analysis/observation/ordinary_sums.hpp"

#include <fmt/core.h>

#include <cmath>
#include <limits>

#include "analysis/observation/measurement.hpp"
#include "reducers/random/random_stream.hpp"
#include "support/document.hpp"
#include "tests/vector_targets.hpp"

namespace redscope {
namespace {

enum class Terms { mixed, integers, ties, cancelling, wide, subnormal, huge, zeros, kinds };

template <class Part>
Part term_of(Terms kind, RandomStream& random) {
  using Limits = std::numeric_limits<Part>;
  const auto signed_part = [&](double size) {
    return static_cast<Part>(random.below(2) == 0 ? size : -size);
  };
  const auto below = [&](int end) {
    return static_cast<int>(random.below(static_cast<std::size_t>(end)));
  };
  switch (kind) {
    case Terms::integers: return signed_part(std::ldexp(below(9), below(2) * (Limits::digits - 4)));
    case Terms::ties: return signed_part(std::ldexp(1 + below(3), -below(2) * Limits::digits));
    case Terms::wide: return signed_part(std::ldexp(random.uniform(), below(200) - 100));
    case Terms::subnormal:
      return signed_part(std::ldexp(random.uniform(), Limits::min_exponent + 8 - below(30)));
    case Terms::huge: return signed_part(std::ldexp(random.uniform() * Limits::max(), -below(6)));
    case Terms::zeros: return signed_part(below(8) == 0 ? random.uniform() : 0);
    default: return signed_part(random.uniform() / (0.01 + random.uniform()));
  }
}

/// A call's operands and every rank's results, with a fault in about one of `rarity` columns.
template <class Part>
struct RandomTables {
  std::vector<Part> operands;
  std::vector<Part> results;

  RandomTables(std::size_t ranks, std::size_t width, Terms kind, std::size_t rarity,
               RandomStream& random)
      : operands(ranks * width), results(operands) {
    using Limits = std::numeric_limits<Part>;
    const std::array specials{Limits::quiet_NaN(), Limits::infinity(), -Limits::infinity(),
                              Limits::max(),       Part{-0.0},         Limits::denorm_min()};
    for (std::size_t column = 0; column < width; ++column) {
      const std::size_t fault = random.below(6 * rarity);
      const std::size_t struck = random.below(ranks);
      Part sum = Part{-0.0};
      for (std::size_t rank = 0; rank < ranks; ++rank) {
        Part term = term_of<Part>(kind, random);
        if (kind == Terms::cancelling && rank + 1 == ranks) term = -sum;
        if (fault == 0 && rank == struck) term = specials[random.below(specials.size())];
        sum += operands[rank * width + column] = term;
      }
      if (fault == 1) sum = std::nextafter(sum, Limits::infinity());
      if (fault == 2) sum += term_of<Part>(kind, random);
      if (fault == 3) sum = specials[random.below(specials.size())];
      for (std::size_t rank = 0; rank < ranks; ++rank) results[rank * width + column] = sum;
      Part& own = results[struck * width + column];
      if (fault == 4) own = -own;
      if (fault == 5) own = std::nextafter(own, -Limits::infinity());
    }
  }
};

/// All that a document gets of a site, and the figures that it rounds.
std::string text_of(Site site) {
  for (double& share : site.histogram) share = std::round(share * 1e6);
  std::string text = Document::of(summary_of_site(site)).one_line();
  for (const auto& kept : {site.worst, site.most_movable})
    text += fmt::format(" {}", kept ? kept->check.order_ulps : -1);
  return text;
}

std::vector<std::uint64_t> words_of(const TracedCall& call) {
  const auto word = [](double x) { return std::isnan(x) ? 1 : std::bit_cast<std::uint64_t>(x); };
  const auto& [operands, results, totals, disagreements, beyond] = call.fingerprint;
  std::vector words{operands, results, totals, disagreements, beyond, word(call.total)};
  words.push_back(word(call.result));
  for (const TracedValue& value : call.values) {
    for (const BlockSum& sum : {value.total, value.result, value.size})
      words.insert(words.end(), {word(sum.high), word(sum.low)});
  }
  return words;
}

/// Some calls at one site, as one rank measures them, with vectors and without.
template <class Part>
void compare_twins(std::uint64_t seed, ElementType type) {
  INFO("seed " << seed);
  RandomStream random({seed});
  const std::size_t ranks = 1 + random.below(6);
  const std::size_t rarity = std::array<std::size_t, 3>{10, 300, 1'000'000}[random.below(3)];
  const auto kind = static_cast<Terms>(random.below(static_cast<std::size_t>(Terms::kinds)));
  const std::size_t parts = is_complex(type) ? 2 : 1;
  std::array<Site, 2> sites;
  for (std::uint64_t number = 0; number < 4; ++number) {
    const std::size_t width = 1 + random.below(300);
    const std::size_t first = random.below(2) * random.below(50);
    std::vector<int> shares(ranks);
    for (std::size_t i = 0; i < first + width; ++i) ++shares[random.below(ranks)];
    const Call call{
        .collective = std::array{Collective::allreduce, Collective::allreduce, Collective::reduce,
                                 Collective::reduce_scatter}[random.below(4)],
        .join = &float_join(type, Operation::sum),
        .count = first + width,
        .root = static_cast<int>(random.below(ranks)),
        .shares = shares};
    RandomTables<Part> tables(ranks, width * parts, number == 3 ? Terms::mixed : kind, rarity,
                              random);
    const auto rows = [&](std::vector<Part>& table, std::size_t count) {
      return Rows{reinterpret_cast<std::byte*>(table.data()), width * call.element_bytes(), count,
                  width};
    };
    const bool is_blocking = random.below(4) != 0;
    const std::size_t receiver = is_blocking ? 0 : random.below(ranks);
    const bool is_nearest = random.below(4) != 0;
    const std::size_t parts_per_value = random.below(2) * (1 + random.below(200));
    std::array<TracedCall, 2> traced;
    for (const std::size_t twin : {0U, 1U}) {
      Measurement measurement(call, sites[twin], count_call(sites[twin], call, ranks), is_nearest);
      measurement.uses_vectors = twin == 1;
      if (!is_blocking) measurement.allow_any_rounding();
      if (parts_per_value > 0) measurement.trace_values(parts_per_value);
      measurement.add(rows(tables.operands, ranks), rows(tables.results, is_blocking ? ranks : 1),
                      receiver, first, {1, ranks});
      traced[twin] = measurement.traced;
    }
    REQUIRE(text_of(sites[1]) == text_of(sites[0]));
    REQUIRE(words_of(traced[1]) == words_of(traced[0]));
  }
}

TEST_CASE("vectors record what the plain measurement does") {
  on_every_target([] {
    for (std::uint64_t seed = 0; seed < 400; ++seed) {
      compare_twins<double>(seed, seed % 5 == 0 ? ElementType::c128 : ElementType::f64);
      compare_twins<float>(seed, seed % 5 == 0 ? ElementType::c64 : ElementType::f32);
    }
  });
}

TEST_CASE("vectors take ordinary sums, and stop at the first that is not") {
  on_every_target([] {
    constexpr std::size_t kWidth = 1024;
    constexpr std::size_t kWrong = 640;
    RandomStream random({1});
    RandomTables<double> tables(3, kWidth, Terms::mixed, 1'000'000'000, random);
    const auto rows = [&](std::vector<double>& table) {
      return Rows{reinterpret_cast<std::byte*>(table.data()), kWidth * sizeof(double), 3, kWidth};
    };
    const SumColumns sums{rows(tables.operands), rows(tables.results)};
    const Call call{.join = &float_join(ElementType::f64, Operation::sum), .count = kWidth};
    Site site;
    Measurement(call, site, 0, true).add(sums.operands, sums.results, 0, 0);
    TracedCall traced;
    CHECK(record_ordinary_sums(sums, 0, kWidth, site, traced) == kWidth);
    tables.results[2 * kWidth + kWrong] += 1;
    CHECK(record_ordinary_sums(sums, 0, kWidth, site, traced) == kWrong);
  });
}

}  // namespace
}  // namespace redscope
