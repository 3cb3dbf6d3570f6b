#include "analysis/compare/parting.hpp"

#include <algorithm>
#include <deque>
#include <map>
#include <nlohmann/json.hpp>
#include <optional>

#include "analysis/observation/trace.hpp"
#include "support/user_error.hpp"

namespace redscope {
namespace {

/// The columns of a trace's window.
enum Column : std::size_t {
  kSite,
  kClock,
  kCount,
  kOperands,
  kResults,
  kTotals,
  kDisagree,
  kBeyond,
  kTotal,
  kResult
};

/// The calls that one rank of one run traced.
class RankTrace {
 public:
  RankTrace(const Json& run, const Json& rank) : run_(run) {
    for (const Json& trace : run.at("traces")) {
      if (trace.at("rank") == rank) trace_ = &trace;
    }
  }

  [[nodiscard]] std::uint64_t number(const char* key) const {
    return trace_ == nullptr ? 0 : trace_->at(key).get<std::uint64_t>();
  }

  /// Null outside the window.
  [[nodiscard]] const Json* call(std::uint64_t number) const {
    const std::uint64_t row = number - this->number("first");
    return trace_ != nullptr && row < trace_->at("window").size() ? &trace_->at("window")[row]
                                                                  : nullptr;
  }

  [[nodiscard]] std::vector<std::uint64_t> blocks(std::uint64_t length) const {
    if (trace_ == nullptr) return {};
    auto digests = trace_->at("blocks").get<std::vector<std::uint64_t>>();
    for (auto own = number("block_length"); own > 0 && own < length; own *= 2)
      double_blocks(digests);
    return digests;
  }

  [[nodiscard]] const Json& site_of(const Json& call) const {
    for (const Json& site : run_.at("sites")) {
      if (site.at("id") == call.at(kSite)) return site;
    }
    throw UserError("a traced call has no site");
  }

  [[nodiscard]] Json describe(std::uint64_t number) const {
    const Json* const row = call(number);
    if (row == nullptr) return nullptr;
    const Json& site = site_of(*row);
    return {{"number", number},         {"id", site.at("id")},      {"call", site.at("call")},
            {"count", row->at(kCount)}, {"total", row->at(kTotal)}, {"result", row->at(kResult)},
            {"stack", site.at("stack")}};
  }

 private:
  const Json& run_;
  const Json* trace_ = nullptr;
};

struct Parting {
  std::uint64_t clock = 0;
  Json json;
};

const char* cause_of(const Json& a, const Json& b, Column input) {
  if (a.at(input) != b.at(input)) return "upstream";
  if (a.at(kBeyond) == true || b.at(kBeyond) == true) return "beyond_rounding";
  return a.at(kDisagree) == true || b.at(kDisagree) == true ? "ranks_disagree" : "order";
}

std::optional<Parting> part_on_rank(const RankTrace& a, const RankTrace& b) {
  const std::uint64_t length = std::max(a.number("block_length"), b.number("block_length"));
  const auto [ours, theirs] = std::pair(a.blocks(length), b.blocks(length));
  if (ours == theirs) return std::nullopt;
  const auto block =
      static_cast<std::uint64_t>(std::ranges::mismatch(ours, theirs).in1 - ours.begin());
  const std::uint64_t common = std::min(a.number("calls"), b.number("calls"));
  std::uint64_t number = std::min(block * length, common);
  const char* cause = "other_calls";
  for (; number < common; ++number) {
    const auto [x, y] = std::pair(a.call(number), b.call(number));
    if (x == nullptr || y == nullptr) {
      cause = "outside_window";
    } else if (x->at(kOperands) != y->at(kOperands) || x->at(kResults) != y->at(kResults)) {
      cause = cause_of(*x, *y, kOperands);
    } else {
      continue;
    }
    break;
  }
  const Json* const known = a.call(number) != nullptr ? a.call(number) : b.call(number);
  return Parting{known == nullptr ? UINT64_MAX : known->at(kClock).get<std::uint64_t>(),
                 {{"cause", cause},
                  {"matching_calls", number},
                  {"calls", Json::array({a.describe(number), b.describe(number)})},
                  {"last_match", a.describe(number - 1)}}};
}

Json part_on_same_ranks(const Json& first, const Json& second) {
  std::optional<Parting> earliest;
  std::uint64_t calls = 0;
  for (const Json* run : {&first, &second}) {
    for (const Json& trace : run->at("traces")) {
      if (run == &first) calls += trace.at("calls").get<std::uint64_t>();
      auto parting = part_on_rank({first, trace.at("rank")}, {second, trace.at("rank")});
      if (!parting || (earliest && earliest->clock <= parting->clock)) continue;
      earliest = std::move(parting);
      earliest->json["rank"] = trace.at("rank");
    }
  }
  return earliest ? earliest->json
                  : Json{{"cause", calls == 0 ? "no_calls" : "none"}, {"matching_calls", calls}};
}

/// By source lines where there are any, since another build has other offsets.
std::map<Json, std::string> site_names(const Json& run) {
  std::map<Json, std::string> names;
  for (const Json& site : run.at("sites")) {
    std::string& name = names[site.at("id")] = site.at("call");
    for (const Json& frame : site.at("stack")) {
      name +=
          frame.at("function").dump() + frame.at(frame.at("line") == 0 ? "offset" : "line").dump();
    }
  }
  return names;
}

/// Other rank counts make other calls, so the k-th call of a site is held against its k-th.
Json part_across_rank_counts(const Json& first, const Json& second) {
  const auto [a, b] = std::pair(RankTrace(first, 0), RankTrace(second, 0));
  if (a.number("first") + b.number("first") > 0) {
    throw UserError(
        "runs on different numbers of ranks are compared from the start; leave out --trace-from");
  }
  auto [our_names, their_names] = std::pair(site_names(first), site_names(second));
  std::map<std::string, std::deque<std::uint64_t>> theirs;
  for (std::uint64_t number = 0; b.call(number) != nullptr; ++number) {
    theirs[their_names[b.call(number)->at(kSite)]].push_back(number);
  }
  std::uint64_t matching = 0;
  std::uint64_t last_match = UINT64_MAX;
  for (std::uint64_t number = 0; a.call(number) != nullptr; ++number) {
    const Json& x = *a.call(number);
    const std::string& name = our_names[x.at(kSite)];
    std::deque<std::uint64_t>& partners = theirs[name];
    if (partners.empty()) continue;
    const std::uint64_t partner = partners.front();
    partners.pop_front();
    const Json& y = *b.call(partner);
    if (x.at(kCount) != y.at(kCount)) continue;
    const bool results_compare = name.starts_with("MPI_Allreduce") ||
                                 name.starts_with("MPI_Iallreduce") ||
                                 name.starts_with("MPI_Reduce");
    if (x.at(kTotals) != y.at(kTotals) || (results_compare && x.at(kResults) != y.at(kResults))) {
      return {{"cause", cause_of(x, y, kTotals)},
              {"matching_calls", matching},
              {"calls", Json::array({a.describe(number), b.describe(partner)})},
              {"last_match", a.describe(last_match)}};
    }
    ++matching;
    last_match = number;
  }
  return {{"cause", matching == 0 ? "no_calls" : "none"},
          {"matching_calls", matching},
          {"uncompared_calls", std::max(a.number("calls"), b.number("calls")) - matching}};
}

}  // namespace

void add_parting(Json& document, const Json& first, const Json& second) {
  const bool same_ranks = first.at("run").at("ranks") == second.at("run").at("ranks");
  document.update((same_ranks ? part_on_same_ranks : part_across_rank_counts)(first, second));
}

}  // namespace redscope
