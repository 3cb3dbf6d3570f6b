#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <map>

#include "analysis/compare/diff.hpp"

namespace redscope {
namespace {

/// The calls that one rank of one run traced; none if it has no trace.
class TracedCalls {
 public:
  TracedCalls(const ObserveResult& run, std::uint64_t rank) : sites_(run.seen.sites) {
    const auto found = std::ranges::find(run.seen.traces, rank, &RankTrace::rank);
    if (found != run.seen.traces.end()) trace_ = &*found;
  }

  const RankTrace* operator->() const { return trace_; }

  /// Null outside the window.
  [[nodiscard]] const TraceRow* call(std::uint64_t number) const {
    const std::uint64_t row = number - trace_->first;
    return row < trace_->window.size() ? &trace_->window[row] : nullptr;
  }

  [[nodiscard]] std::vector<std::uint64_t> blocks(std::uint64_t length) const {
    std::vector<std::uint64_t> digests = trace_->blocks;
    for (auto own = trace_->block_length; own > 0 && own < length; own *= 2) double_blocks(digests);
    return digests;
  }

  [[nodiscard]] std::optional<DescribedCall> describe(std::uint64_t number) const {
    const TraceRow* const row = call(number);
    if (row == nullptr) return std::nullopt;
    const auto site = std::ranges::find(sites_, row->site, &SiteSummary::id);
    if (site == sites_.end()) throw UserError("a traced call has no site");
    return DescribedCall{number,     site->id,    site->call, row->count,
                         row->total, row->result, site->stack};
  }

 private:
  static inline const RankTrace kNoTrace;

  const std::vector<SiteSummary>& sites_;
  const RankTrace* trace_ = &kNoTrace;
};

DiffCause cause_of(const TraceRow& a, const TraceRow& b, bool has_same_input) {
  if (!has_same_input) return DiffCause::upstream;
  if (a.is_beyond_rounding || b.is_beyond_rounding) return DiffCause::beyond_rounding;
  return a.ranks_disagree || b.ranks_disagree ? DiffCause::ranks_disagree : DiffCause::order;
}

/// With the call's clock, by which the differences on several ranks are put in order.
std::optional<std::pair<std::uint64_t, FirstDifference>> difference_on_rank(const TracedCalls& a,
                                                                            const TracedCalls& b) {
  const std::uint64_t length = std::max(a->block_length, b->block_length);
  const auto [ours, theirs] = std::pair(a.blocks(length), b.blocks(length));
  if (ours == theirs) return std::nullopt;
  const auto block =
      static_cast<std::uint64_t>(std::ranges::mismatch(ours, theirs).in1 - ours.begin());
  const std::uint64_t common = std::min(a->calls, b->calls);
  std::uint64_t number = std::min(block * length, common);
  DiffCause cause = DiffCause::other_calls;
  for (; number < common; ++number) {
    const auto [x, y] = std::pair(a.call(number), b.call(number));
    const bool are_kept = x != nullptr && y != nullptr;
    if (are_kept && x->operands == y->operands && x->results == y->results) continue;
    cause = are_kept ? cause_of(*x, *y, x->operands == y->operands) : DiffCause::outside_window;
    break;
  }
  const TraceRow* const known = a.call(number) != nullptr ? a.call(number) : b.call(number);
  return std::pair(
      known == nullptr ? UINT64_MAX : known->clock,
      FirstDifference{
          cause, number, {a.describe(number), b.describe(number)}, a.describe(number - 1)});
}

FirstDifference difference_on_same_ranks(const ObserveResult& a, const ObserveResult& b) {
  std::optional<std::pair<std::uint64_t, FirstDifference>> earliest;
  std::uint64_t calls = 0;
  for (const ObserveResult* run : {&a, &b}) {
    for (const RankTrace& trace : run->seen.traces) {
      if (run == &a) calls += trace.calls;
      auto found = difference_on_rank({a, trace.rank}, {b, trace.rank});
      if (!found || (earliest && earliest->first <= found->first)) continue;
      earliest = std::move(found);
      earliest->second.rank = trace.rank;
    }
  }
  if (earliest) return earliest->second;
  return {calls == 0 ? DiffCause::no_calls : DiffCause::none, calls};
}

/// By source lines where there are any, since another build has other offsets.
std::map<std::string, std::string> site_names(const ObserveResult& run) {
  std::map<std::string, std::string> names;
  for (const SiteSummary& site : run.seen.sites) {
    std::string& name = names[site.id] = site.call;
    for (const Frame& frame : site.stack)
      name += fmt::format(" {}:{}", frame.function, frame.line == 0 ? frame.offset : frame.line);
  }
  return names;
}

/// Other rank counts make other calls, so the k-th call of a site is held against its k-th.
FirstDifference difference_across_rank_counts(const ObserveResult& first,
                                              const ObserveResult& second) {
  const auto [a, b] = std::pair(TracedCalls(first, 0), TracedCalls(second, 0));
  if (a->first + b->first > 0) {
    throw UserError(
        "runs on different numbers of ranks are compared from the start; leave out --trace-from");
  }
  auto [our_names, their_names] = std::pair(site_names(first), site_names(second));
  std::map<std::string, std::deque<std::uint64_t>> theirs;
  for (std::uint64_t number = 0; b.call(number) != nullptr; ++number)
    theirs[their_names[b.call(number)->site]].push_back(number);
  std::uint64_t matching = 0;
  std::uint64_t last_match = UINT64_MAX;
  for (std::uint64_t number = 0; a.call(number) != nullptr; ++number) {
    const TraceRow& x = *a.call(number);
    const std::string& name = our_names[x.site];
    std::deque<std::uint64_t>& partners = theirs[name];
    if (partners.empty()) continue;
    const std::uint64_t partner = partners.front();
    partners.pop_front();
    const TraceRow& y = *b.call(partner);
    if (x.count != y.count) continue;
    const bool results_compare = name.starts_with("MPI_Allreduce") ||
                                 name.starts_with("MPI_Iallreduce") ||
                                 name.starts_with("MPI_Reduce");
    if (x.totals != y.totals || (results_compare && x.results != y.results)) {
      return {cause_of(x, y, x.totals == y.totals),
              matching,
              {a.describe(number), b.describe(partner)},
              a.describe(last_match)};
    }
    ++matching;
    last_match = number;
  }
  return {.cause = matching == 0 ? DiffCause::no_calls : DiffCause::none,
          .matching_calls = matching,
          .uncompared_calls = std::max(a->calls, b->calls) - matching};
}

}  // namespace

FirstDifference first_difference(const ObserveResult& a, const ObserveResult& b) {
  return a.run.ranks == b.run.ranks ? difference_on_same_ranks(a, b)
                                    : difference_across_rank_counts(a, b);
}

}  // namespace redscope
