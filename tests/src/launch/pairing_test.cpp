#include <algorithm>

#include "src/launch/outputs/pairing.hpp"

#include "tests/catch.hpp"

namespace redscope {
namespace {

using Names = std::vector<std::string>;
using Pairs = std::map<std::string, Names>;

NamesOfRun on_ranks(int ranks, Names names) {
  return {std::move(names), {std::to_string(ranks)}, ranks};
}

Pairs pairs_of_second(const NamesOfRun& first, const NamesOfRun& second) {
  Names known;
  for (const auto& [name, files] : pair_names(first, shared_templates({first, second})))
    known.push_back(name);
  return pair_names(second, known);
}

TEST_CASE("only the number that follows the setting stands for it") {
  CHECK(pairs_of_second(on_ranks(3, {"np03_step3", "np03_step4", "np03_step13", "mesh3"}),
                        on_ranks(4, {"np04_step3", "np04_step4", "np04_step13", "mesh3"})) ==
        Pairs{{"np{}_step3", {"np04_step3"}},
              {"np{}_step4", {"np04_step4"}},
              {"np{}_step13", {"np04_step13"}},
              {"mesh3", {"mesh3"}}});
}

TEST_CASE("a setting may be a word") {
  CHECK(pairs_of_second({{"cg/log-cg"}, {"cg"}, 2}, {{"gmres/log-gmres"}, {"gmres"}, 2}) ==
        Pairs{{"{}/log-{}", {"gmres/log-gmres"}}});
}

TEST_CASE("the ranks' files are joined in the order of ranks") {
  Names eleven;
  for (int rank = 0; rank < 11; ++rank) eleven.push_back("n11/u." + std::to_string(rank));
  Names sorted = eleven;
  std::ranges::sort(sorted);
  CHECK(pairs_of_second(on_ranks(1, {"n1/u.0"}), on_ranks(11, sorted)) ==
        Pairs{{"n{}/u.{rank}", eleven}});
  CHECK(pairs_of_second(on_ranks(2, {"u1", "u2"}), on_ranks(3, {"u1", "u2", "u3"})) ==
        Pairs{{"u{rank}", {"u1", "u2", "u3"}}});
}

TEST_CASE("steps are no ranks, and neither are files on one rank count") {
  const Names steps{"s0", "s1", "s2"};
  const Pairs alone{{"s0", {"s0"}}, {"s1", {"s1"}}, {"s2", {"s2"}}};
  CHECK(pairs_of_second(on_ranks(3, steps), on_ranks(4, steps)) == alone);
  CHECK(pairs_of_second({steps, {"a"}, 3}, {steps, {"b"}, 3}) == alone);
}

TEST_CASE("a name with a date finds its partner only if there is just one") {
  CHECK(pair_names({{"log.2027-01-03"}, {}, 1}, {"log.2027-01-02"}) ==
        Pairs{{"log.2027-01-02", {"log.2027-01-03"}}});
  CHECK(pair_names({{"log.1234", "log.1235"}, {}, 1}, {"log.1233"}).count("log.1233") == 0);
  CHECK(pair_names({{"step8"}, {}, 1}, {"step9"}).count("step9") == 0);
}

TEST_CASE("a run of unknown ranks fits a baseline's templates") {
  CHECK(pair_names({{"out5", "u.0", "u.1"}}, {"out{}", "u.{rank}"}) ==
        Pairs{{"out{}", {"out5"}}, {"u.{rank}", {"u.0", "u.1"}}});
}

}  // namespace
}  // namespace redscope
