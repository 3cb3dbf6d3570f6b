#include <fmt/core.h>

#include "analysis/observation/summands.hpp"
#include "experiments/cg/dot_products.hpp"

namespace redscope::cg {
namespace {

struct Contribution {
  double operand;
  double result;
};

/// Says what is wrong with the ranks' results; empty if nothing is.
std::string flaw_in(const std::vector<Contribution>& all) {
  Summands summands;
  for (const Contribution& rank : all) summands.add(rank.operand);
  for (std::size_t rank = 0; rank < all.size(); ++rank) {
    if (summands.check(all[rank].result, FloatType::f64, true).is_beyond) {
      return fmt::format("gave rank {} the value {}, where the exact sum is {}", rank,
                         all[rank].result, summands.total());
    }
  }
  const bool agree = std::ranges::all_of(
      all, [&](const Contribution& rank) { return bits(rank.result) == bits(all[0].result); });
  return agree ? "" : "gave the ranks different bits";
}

}  // namespace

RankSum checked(RankSum unchecked, const Group& group) {
  return [unchecked = std::move(unchecked), group, calls = 0](double operand) mutable {
    const Contribution mine{operand, unchecked(operand)};
    std::vector<Contribution> all(group.rank() == 0 ? group.size() : 1);
    group.gather(reinterpret_cast<const std::byte*>(&mine),
                 reinterpret_cast<std::byte*>(all.data()), sizeof mine, 0);
    const std::string flaw = group.rank() == 0 ? flaw_in(all) : "";
    bool is_wrong = !flaw.empty();
    group.broadcast(is_wrong, 0);
    ++calls;
    if (is_wrong) throw WrongSum(fmt::format("sum {} {}", calls, flaw));
    return mine.result;
  };
}

}  // namespace redscope::cg
