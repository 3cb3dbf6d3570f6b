
#include <numeric>
#include <string>

#include "reducers/sampling/trials.hpp"
#include "tests/chi_square.hpp"
#include "tests/vector_targets.hpp"

namespace redscope {
namespace {

constexpr std::array kRandomFamilies{Family::fora, Family::rora, Family::rola};

SamplerOptions all_families(Arithmetic arithmetic = {}) {
  return {arithmetic, {{true, true, true, true}}, true};
}

/// Makes a handful of values take the paths that otherwise only millions do: the queue, buckets
/// within buckets, and deals that overfill one.
SamplerOptions as_if_large(double spare_deviations) {
  SamplerOptions options = all_families();
  options.shuffle_sizes = {.most_undealt = 2, .bucket = 1, .spare_deviations = spare_deviations};
  options.least_on_queue = 0;
  return options;
}

std::vector<double> operands_for(Arithmetic arithmetic, std::size_t count) {
  RandomStream random({count});
  std::vector<double> values(count);
  for (double& value : values) {
    const double centred = random.uniform() - 0.5;
    value = round_to(arithmetic.type,
                     arithmetic.operation == Operation::sum ? centred : 1 + centred / 16);
  }
  return values;
}

/// Tells the members of a family apart. In RORA, swapping two children makes no difference.
std::string member_name(const Tree& tree, Family family) {
  return tree.fold([](std::uint32_t operand) { return std::to_string(operand); },
                   [&](std::string left, std::string right) {
                     if (family == Family::rora && right < left) std::swap(left, right);
                     return "(" + left + " " + right + ")";
                   });
}

TEST_CASE("the lanes are eight plain streams, on every target") {
  const StreamName stream{3, Purpose::order, 5};
  on_every_target([&] {
    std::vector<std::uint64_t> words(64);
    RandomLanes(stream).fill(words);
    for (std::size_t lane = 0; lane < RandomLanes::kLanes; ++lane) {
      RandomStream plain(stream, 1 + lane);
      for (std::size_t i = lane; i < words.size(); i += 8) REQUIRE(words[i] == plain.next());
    }
  });
}

TEST_CASE("lanes that start together are the plain streams, on every target") {
  RandomStream random({});
  std::vector<StreamName> names{{}, {UINT64_MAX, Purpose::order, UINT64_MAX}};
  while (names.size() < 101) names.push_back({random.next(), Purpose::rora_shape, random.next()});
  on_every_target([&] {
    std::vector<RandomLanes::State> states(names.size());
    RandomLanes::start(names, states.data());
    for (std::size_t i = 0; i < names.size(); ++i) {
      for (std::size_t word = 0; word < states[i].size(); ++word)
        REQUIRE(states[i][word] == RandomStream(names[i], 1 + word % 8).state()[word / 8]);
    }
  });
}

TEST_CASE("draws are the same on every target, whether or not some are rejected") {
  // The scalar target draws one by one.
  std::vector<std::uint32_t> on_first_target;
  on_every_target([&] {
    RandomLanes lanes({});
    std::array<std::uint32_t, RandomLanes::kMostDraws> draws{};
    std::vector<std::uint32_t> all;
    for (const std::uint32_t range : {1024U, 65'537U, 4'000'001U, 3U << 30}) {
      for (std::ptrdiff_t count = 1; count <= 1024; count += 31) {
        lanes.draw(range, static_cast<std::size_t>(count), draws);
        all.insert(all.end(), draws.begin(), draws.begin() + count);
      }
    }
    if (on_first_target.empty()) on_first_target = all;
    CHECK((all == on_first_target));
  });
}

TEST_CASE("each lane of steps is its trial's plain sequence, on every target") {
  const auto lanes = std::make_unique<StepLanes>();
  StepSequence plain;
  on_every_target([&] {
    for (std::size_t leaves = 1; leaves <= kMostAbreastLeaves; leaves += 1 + leaves / 100 * 7) {
      const auto streams = for_each_abreast([&](std::size_t k) {
        return StreamName{k % 3, Purpose::fora_shape, leaves * k};
      });
      lanes->draw(leaves, streams);
      for (std::size_t k = 0; k < kAbreast; ++k) {
        plain.draw(leaves, RandomStream(streams[k]));
        std::vector<std::uint64_t> words(lanes->word_count() + 1);
        for (std::size_t i = 0; i + 1 < words.size(); ++i)
          words[i] = lanes->words[i * kAbreast + k];
        INFO(leaves << " leaves, lane " << k);
        REQUIRE((words == plain.words()));
      }
    }
  });
}

TEST_CASE("draws from a huge range reject what would bias them") {
  // Without rejection, 2^32 words scaled to 3·2^30 would make multiples of 3 twice as likely.
  RandomLanes lanes({});
  std::array<std::uint32_t, RandomLanes::kMostDraws> draws{};
  std::map<std::uint32_t, double> seen;
  for (int i = 0; i < 9'000; ++i) {
    lanes.draw(3U << 30, 1, draws);
    ++seen[draws[0] % 3];
  }
  check_drawn_from(seen, {{0, 1}, {1, 1}, {2, 1}});
}

TEST_CASE("every member of a family is drawn equally often") {
  SamplerOptions remy = all_families();
  remy.kind = SamplerKind::remy;
  const PerFamily<std::size_t> leaves{{0, 7, 5, 5}};
  const PerFamily<std::size_t> members{{0, 132, 105, 120}};
  for (const SamplerOptions& options : {remy, all_families(), as_if_large(1)}) {
    for (const Family family : kRandomFamilies) {
      INFO(name(options.kind) << ' ' << options.least_on_queue << ' ' << name(family));
      const std::vector<double> operands(leaves[family]);
      Sampler sampler(operands, options);
      std::map<std::string, double> seen;
      for (std::uint64_t i = 0; i < 20'000; ++i)
        ++seen[member_name(sampler.tree(family, {1, i}), family)];
      REQUIRE(seen.size() == members[family]);
      std::map<std::string, double> equal = seen;
      for (auto& entry : equal) entry.second = 1;
      check_drawn_from(seen, equal);
    }
  }
}

TEST_CASE("large shapes split at the root as Catalan trees do") {
  for (const SamplerKind kind : kSamplerKinds) {
    for (const std::size_t n : {32U, 33U, 64U, 65U, 500U, 2049U}) {
      std::vector<double> catalan{1};  // over 4^m
      for (std::size_t m = 1; m < n; ++m) {
        catalan.push_back(catalan.back() * static_cast<double>(2 * m - 1) /
                          static_cast<double>(2 * m + 2));
      }
      std::map<std::size_t, double> weights;
      for (std::size_t left = 1; left < n; ++left)
        weights[left] = catalan[left - 1] * catalan[n - left - 1];

      const std::vector<double> operands(n);
      SamplerOptions options = all_families();
      options.kind = kind;
      Sampler sampler(operands, options);
      for (const Family family : {Family::fora, Family::rora}) {
        std::map<std::size_t, double> seen;
        for (std::uint64_t trial = 0; trial < 2'000; ++trial) {
          std::size_t last_left = 0;
          sampler.tree(family, {2, trial})
              .shape.fold(
                  [](std::size_t) { return std::size_t{1}; },
                  [&](std::size_t left, std::size_t right) { return (last_left = left) + right; });
          ++seen[last_left];
        }
        INFO(name(kind) << ' ' << name(family) << ' ' << n);
        check_drawn_from(seen, weights);
      }
    }
  }
}

/// Appends the results to `all`.
void check_against_explicit_trees(std::size_t count, const SamplerOptions& options, Trial trial,
                                  std::vector<std::uint64_t>& all) {
  const std::vector<double> operands = operands_for(options.arithmetic, count);
  Sampler sampler(operands, options);
  const PerFamily<TrialResult> results = sampler.run(trial);
  for (const Family family : kRandomFamilies) {
    INFO(name(family) << ", " << count << " values of " << name(options.arithmetic.type));
    Tree tree = sampler.tree(family, trial);
    REQUIRE(bits(results[family].value) == bits(evaluate(tree, operands, options.arithmetic)));
    REQUIRE(results[family].height == tree.shape.height());
    std::sort(tree.order.begin(), tree.order.end());
    REQUIRE((tree.order == given_order(count)));
    all.push_back(bits(results[family].value));
  }
}

TEST_CASE("the tuned path gives the bits of its explicit tree, the same on every target") {
  std::vector<std::uint64_t> on_first_target;
  on_every_target([&] {
    std::vector<std::uint64_t> all;
    for (std::size_t count = 1; count <= 200; ++count) {
      for (std::uint64_t trial = 0; trial < 4; ++trial) {
        check_against_explicit_trees(count, all_families(), {count, trial}, all);
        check_against_explicit_trees(count, as_if_large(4), {count, trial}, all);
      }
    }
    for (const std::size_t count : {1023U, 1024U, 1025U, 2047U, 2048U, 65536U, 65537U, 300'001U}) {
      check_against_explicit_trees(count, all_families(), {4, count}, all);
    }
    for (const FloatType type : kFloatTypes) {
      for (const Operation operation : {Operation::sum, Operation::product}) {
        check_against_explicit_trees(100, all_families({type, operation}), {5, 0}, all);
        check_against_explicit_trees(3000, all_families({type, operation}), {5, 1}, all);
      }
    }
    if (on_first_target.empty()) on_first_target = all;
    CHECK((all == on_first_target));
  });
}

void check_abreast(std::size_t count, const SamplerOptions& options, std::uint64_t rounds) {
  const std::vector<double> operands = operands_for(options.arithmetic, count);
  Sampler sampler(operands, options);
  for (std::uint64_t round = 0; round < rounds; ++round) {
    const auto trials = for_each_abreast([&](std::size_t k) {
      return Trial{round, count + 7 * k};
    });
    const auto results = sampler.run_abreast(trials);
    for (std::size_t k = 0; k < kAbreast; ++k) {
      for (const Family family : kFamilies) {
        if (!options.families[family]) continue;
        INFO(name(family) << ", " << count << " values of " << name(options.arithmetic.type));
        const Tree tree = sampler.tree(family, trials[k]);
        REQUIRE(bits(results[k][family].value) ==
                bits(evaluate(tree, operands, options.arithmetic)));
      }
    }
  }
}

TEST_CASE("trials that run abreast give the bits of their explicit trees, on every target") {
  on_every_target([&] {
    SamplerOptions options = all_families();
    options.heights = false;
    for (std::size_t count = 1; count <= 130; ++count) check_abreast(count, options, 4);
    for (const std::size_t count : {256U, 1023U, 1024U, 1025U, 2016U, 2047U, 2048U, 2049U, 4001U})
      check_abreast(count, options, 2);
    for (const std::size_t count : {kMostAbreastLeaves, kMostAbreastLeaves + 1})
      check_abreast(count, options, 1);
    options.least_on_queue = 0;
    for (std::size_t count = 1; count <= 300; count += 1 + count / 10)
      check_abreast(count, options, 2);
    for (const FloatType type : kFloatTypes) {
      for (const Operation operation : {Operation::sum, Operation::product}) {
        for (const Family family : kRandomFamilies) {
          options = {{type, operation}, {}};
          options.families[family] = true;
          check_abreast(101, options, 2);
          check_abreast(2051, options, 1);
        }
      }
    }
  });
}

TEST_CASE("a tally does not depend on threads, ranks or the other families") {
  const std::size_t count = GENERATE(300U, 3000U, 3001U);
  const std::vector<double> operands = operands_for({}, count);
  SamplerOptions options = all_families();
  options.heights = count == 3000;
  const auto whole = run_trials(operands, options, {.seed = 9, .end = 200}, 1);
  for (const Family family : kRandomFamilies) {
    options.families = {};
    options.families[family] = true;
    Tally merged;
    for (unsigned rank = 0; rank < 3; ++rank) {
      merged += run_trials(operands, options, {9, 200, rank, 3}, 2 + rank)[family];
    }
    CHECK(whole[family].results.size() > 10);
    CHECK((merged == whole[family]));
  }
}

}  // namespace
}  // namespace redscope
