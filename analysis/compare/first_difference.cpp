#include <algorithm>

#include "analysis/compare/diff.hpp"
#include "analysis/compare/field_gap.hpp"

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

  [[nodiscard]] std::optional<DescribedCall> describe(std::uint64_t number,
                                                      std::size_t value = 0) const {
    const TraceRow* const row = call(number);
    if (row == nullptr) return std::nullopt;
    const auto site = std::ranges::find(sites_, row->site, &SiteSummary::id);
    if (site == sites_.end()) throw UserError("a traced call has no site");
    return SequencedCall{row, &*site, trace_->rank, number}.describe(value);
  }

 private:
  static inline const RankTrace kNoTrace;

  const std::vector<SiteSummary>& sites_;
  const RankTrace* trace_ = &kNoTrace;
};

/// The value in which two calls differ the most, and by how much of its operands' sizes.
std::pair<std::size_t, double> worst_value(const TraceRow& a, const TraceRow& b) {
  std::pair<std::size_t, double> worst(0, 0);
  for (const auto& [ours, theirs] :
       {std::pair(totals_of(a), totals_of(b)), std::pair(values_of(a), values_of(b))}) {
    for (std::size_t i = 0; ours.size() == theirs.size() && i < ours.size(); ++i) {
      const ElementGap gap{{}, ours[i], theirs[i]};
      const double size = std::max({i < a.sizes_by_part.size() ? a.sizes_by_part[i] : 0,
                                    std::abs(ours[i]), std::abs(theirs[i])});
      const double share =
          bits(ours[i]) == bits(theirs[i]) ? 0 : std::fmin(gap.absolute() / size, gap.relative());
      if (share > worst.second) worst = {i, share};
    }
  }
  return worst;
}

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
  const bool has_both = a.call(number) != nullptr && b.call(number) != nullptr;
  const auto [value, gap] =
      has_both ? worst_value(*a.call(number), *b.call(number)) : std::pair<std::size_t, double>();
  FirstDifference found{cause,
                        number,
                        {a.describe(number, value), b.describe(number, value)},
                        a.describe(number - 1)};
  if (has_both) found.gap = gap;
  return std::pair(known == nullptr ? UINT64_MAX : known->clock, std::move(found));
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

/// Other rank counts make other calls, so the k-th call of a site is held against its k-th.
FirstDifference difference_across_rank_counts(const CallSequence& a, const CallSequence& b,
                                              const CallPartners& partners) {
  FirstDifference found;
  for (std::size_t i = 0; i < a.calls.size(); ++i) {
    if (partners.of[i] == nullptr) continue;
    const TraceRow& x = *a.calls[i].row;
    const TraceRow& y = *partners.of[i]->row;
    const std::string& call = a.calls[i].site->call;
    const bool results_compare =
        call.find("can") == std::string::npos;  // a scan's depend on the ranks
    if (x.totals != y.totals ||
        (results_compare && x.results != y.results && worst_value(x, y).second > 0)) {
      const auto [value, gap] = worst_value(x, y);
      found.cause = cause_of(x, y, x.totals == y.totals);
      found.calls = {a.calls[i].describe(value), partners.of[i]->describe(value)};
      found.gap = gap;
      return found;
    }
    ++found.matching_calls;
    found.last_match = a.calls[i].describe();
  }
  found.last_match.reset();
  found.cause = found.matching_calls == 0 ? DiffCause::no_calls : DiffCause::none;
  found.uncompared_calls =
      std::max(a.calls.size() + a.left_out, b.calls.size() + b.left_out) - found.matching_calls;
  return found;
}

std::optional<GapJump> largest_jump(const CallSequence& a, const CallPartners& partners) {
  std::optional<GapJump> jump;
  double largest = 0;
  for (std::size_t i = 0; i < a.calls.size(); ++i) {
    if (partners.of[i] == nullptr || !a.calls[i].row->is_float_sum) continue;
    const auto [value, gap] = worst_value(*a.calls[i].row, *partners.of[i]->row);
    if (largest > 0 && gap / largest > (jump ? jump->after / jump->before : 1))
      jump = {{a.calls[i].describe(value), partners.of[i]->describe(value)}, largest, gap};
    largest = std::max(largest, gap);
  }
  return jump;
}

}  // namespace

FirstDifference first_difference(const ObserveResult& a, const ObserveResult& b) {
  const bool same_ranks = a.run.ranks == b.run.ranks;
  const auto start_of = [](const ObserveResult& run) {
    return run.seen.traces.empty() ? 0 : run.seen.traces[0].first;
  };
  if (!same_ranks && start_of(a) + start_of(b) > 0)
    throw UserError(
        "runs on different numbers of ranks are compared from the start; leave out --trace-from");
  const CallSequence ours(a, !same_ranks);
  const CallSequence theirs(b, !same_ranks);
  const CallPartners partners(ours, theirs);
  FirstDifference found = same_ranks ? difference_on_same_ranks(a, b)
                                     : difference_across_rank_counts(ours, theirs, partners);
  if (start_of(a) == start_of(b)) found.jump = largest_jump(ours, partners);
  return found;
}

}  // namespace redscope
