#include <algorithm>
#include <cmath>
#include <set>

#include "analysis/compare/diff.hpp"
#include "analysis/compare/field_gap.hpp"

namespace redscope {
namespace {

/// The calls that one rank of one run traced; none if it has no trace.
class TracedCalls {
 public:
  TracedCalls(const ObserveResult& run, std::uint64_t rank)
      : sites_(run.seen.sites), is_whole_(!run.has_ended_early()) {
    const auto found = std::ranges::find(run.seen.traces, rank, &RankTrace::rank);
    if (found != run.seen.traces.end()) trace_ = &*found;
  }

  const RankTrace* operator->() const { return trace_; }

  [[nodiscard]] bool is_whole() const { return is_whole_; }

  /// The blocks hold all calls before this one.
  [[nodiscard]] std::uint64_t digested() const { return trace_->digested.value_or(trace_->calls); }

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

  /// The call must be in the window.
  [[nodiscard]] SequencedCall sequenced(std::uint64_t number) const {
    const TraceRow* const row = call(number);
    const auto site = std::ranges::find(sites_, row->site, &SiteSummary::id);
    if (site == sites_.end()) throw UserError("a traced call has no site");
    return {row, &*site, trace_->rank, number};
  }

  [[nodiscard]] std::optional<DescribedCall> describe(std::uint64_t number,
                                                      std::size_t value = 0) const {
    if (call(number) == nullptr) return std::nullopt;
    return sequenced(number).describe(value);
  }

 private:
  static inline const RankTrace kNoTrace;

  const std::vector<SiteSummary>& sites_;
  bool is_whole_;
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

/// Whether sound runs may differ in a call's input. An extreme may be of timings, and raw bytes may
/// be padding. Across rank counts, whole numbers often describe the decomposition.
bool may_be_incidental(const SequencedCall& call, bool same_ranks) {
  const SiteSummary& site = *call.site;
  if (site.kind == JoinKind::extreme || (site.checks && site.checks->has_raw_bytes)) return true;
  const auto is_whole = [](double total) { return std::trunc(total) == total; };
  return !same_ranks && (site.kind == JoinKind::integer || site.kind == JoinKind::user) &&
         std::ranges::all_of(totals_of(*call.row), is_whole);
}

/// The calls that differ in an input that may be incidental.
class IncidentalGaps {
 public:
  explicit IncidentalGaps(bool same_ranks) : same_ranks_(same_ranks) {}

  /// Takes two calls that differ, if they are such.
  bool take(const SequencedCall& a, const SequencedCall& b, bool has_same_input) {
    const bool is_sound = !a.row->is_beyond_rounding && !b.row->is_beyond_rounding;
    if (has_same_input || !is_sound || !may_be_incidental(a, same_ranks_) ||
        !may_be_incidental(b, same_ranks_))
      return false;
    taken_.emplace(a.rank, a.number);
    if (!first_.empty() && clock_ <= a.row->clock) return true;
    const std::size_t value = worst_value(*a.row, *b.row).first;
    first_ = {a.describe(value), b.describe(value)};
    clock_ = a.row->clock;
    return true;
  }

  [[nodiscard]] bool has(std::uint64_t rank, std::uint64_t number) const {
    return taken_.contains({rank, number});
  }
  [[nodiscard]] std::size_t size() const { return taken_.size(); }

  /// Names the first of them, unless it comes after the difference that was found at `clock`.
  void note_in(FirstDifference& found, std::uint64_t clock = UINT64_MAX) const {
    if (first_.empty() || clock_ > clock) return;
    found.has_incidental_gap = true;
    found.incidental = first_;
  }

 private:
  bool same_ranks_;
  std::set<std::pair<std::uint64_t, std::uint64_t>> taken_;  // by rank and number
  std::vector<DescribedCall> first_;
  std::uint64_t clock_ = 0;
};

/// What the blocks tell: that the calls before `block_start` match, and whether a later one
/// differs.
struct BlockMatch {
  std::uint64_t block_start;
  bool has_difference;
};

BlockMatch match_of_blocks(const TracedCalls& a, const TracedCalls& b) {
  const std::uint64_t length = std::max({a->block_length, b->block_length, std::uint64_t{1}});
  const std::uint64_t common = std::min(a->calls, b->calls);
  auto [ours, theirs] = std::pair(a.blocks(length), b.blocks(length));
  if (!a.is_whole() || !b.is_whole()) {
    const std::size_t full = std::min<std::size_t>(
        {std::min(a.digested(), b.digested()) / length, ours.size(), theirs.size()});
    ours.resize(full);
    theirs.resize(full);
  } else if (ours == theirs) {
    return {common, false};
  }
  const auto block =
      static_cast<std::uint64_t>(std::ranges::mismatch(ours, theirs).in1 - ours.begin());
  return {std::min(block * length, common), ours != theirs ||
                                                (a.is_whole() && b->calls > a->calls) ||
                                                (b.is_whole() && a->calls > b->calls)};
}

/// With the call's clock, by which the differences on several ranks are put in order.
std::optional<std::pair<std::uint64_t, FirstDifference>> difference_on_rank(
    const TracedCalls& a, const TracedCalls& b, IncidentalGaps& incidental) {
  const auto [block_start, has_difference] = match_of_blocks(a, b);
  const std::uint64_t common = std::min(a->calls, b->calls);
  const std::uint64_t first = std::max(a->first, b->first);
  // The blocks of an unfinished run may end before its window starts.
  const bool skips = !has_difference && block_start < first && a.call(first) != nullptr &&
                     b.call(first) != nullptr;
  // The blocks leave some calls out, so those before this one are compared too, where they are
  // kept.
  std::uint64_t number = skips ? first : std::min(first, block_start);
  DiffCause cause = has_difference ? DiffCause::other_calls : DiffCause::unfinished;
  for (; number < common; ++number) {
    const auto [x, y] = std::pair(a.call(number), b.call(number));
    if (x == nullptr || y == nullptr) {
      if (number >= block_start) {
        if (has_difference) cause = DiffCause::outside_window;
        break;
      }
      number = block_start - 1;
      continue;
    }
    const bool has_same_input = x->operands == y->operands;
    if ((has_same_input && x->results == y->results) ||
        incidental.take(a.sequenced(number), b.sequenced(number), has_same_input))
      continue;
    cause = cause_of(*x, *y, has_same_input);
    break;
  }
  if (cause == DiffCause::unfinished && a.is_whole() && b.is_whole()) return std::nullopt;
  if (skips && number == first) {  // so they may have parted earlier
    cause = DiffCause::outside_window;
    number = block_start;
  }
  const TraceRow* const known = a.call(number) != nullptr ? a.call(number) : b.call(number);
  const bool has_both = a.call(number) != nullptr && b.call(number) != nullptr;
  const auto [value, gap] =
      has_both ? worst_value(*a.call(number), *b.call(number)) : std::pair<std::size_t, double>();
  std::uint64_t last_match = number - 1;
  while (incidental.has(a->rank, last_match)) --last_match;
  FirstDifference found{cause,
                        number,
                        {a.describe(number, value), b.describe(number, value)},
                        a.describe(last_match)};
  if (has_both) found.gap = gap;
  if (skips && number > first) found.uncompared_calls = first - block_start;
  found.is_users_op = has_both && a.sequenced(number).site->kind == JoinKind::user;
  return std::pair(known == nullptr ? UINT64_MAX : known->clock, std::move(found));
}

FirstDifference difference_on_same_ranks(const ObserveResult& a, const ObserveResult& b) {
  std::optional<std::pair<std::uint64_t, FirstDifference>> earliest;
  IncidentalGaps incidental(true);
  bool has_incidental_gap = false;
  std::uint64_t calls = 0;
  for (const ObserveResult* run : {&a, &b}) {
    for (const RankTrace& trace : run->seen.traces) {
      if (run == &a) calls += trace.calls;
      const TracedCalls ours(a, trace.rank);
      const TracedCalls theirs(b, trace.rank);
      has_incidental_gap |= ours->incidental != theirs->incidental;
      auto found = difference_on_rank(ours, theirs, incidental);
      const auto precedence = [](const auto& one) {  // a difference goes before a mere end
        return std::pair(one->second.cause == DiffCause::unfinished, one->first);
      };
      if (!found || (earliest && precedence(earliest) <= precedence(found))) continue;
      earliest = std::move(found);
      earliest->second.rank = trace.rank;
    }
  }
  if (earliest) {
    incidental.note_in(earliest->second, earliest->first);
    return earliest->second;
  }
  FirstDifference found{calls == 0 ? DiffCause::no_calls : DiffCause::none,
                        calls - incidental.size()};
  found.has_incidental_gap = has_incidental_gap;
  incidental.note_in(found);
  return found;
}

/// For runs whose traces hold other calls, as on other rank counts: the k-th call of a site is held
/// against its k-th.
FirstDifference difference_by_sites(const CallSequence& a, const CallSequence& b,
                                    const CallPartners& partners, bool same_ranks) {
  FirstDifference found;
  IncidentalGaps incidental(same_ranks);
  for (std::size_t i = 0; i < a.calls.size(); ++i) {
    if (partners.of[i] == nullptr) continue;
    const TraceRow& x = *a.calls[i].row;
    const TraceRow& y = *partners.of[i]->row;
    const std::string& call = a.calls[i].site->call;
    const bool results_compare =
        same_ranks || call.find("can") == std::string::npos;  // a scan's depend on the ranks
    const bool has_same_input = same_ranks ? x.operands == y.operands : x.totals == y.totals;
    const auto same_bits = [](double ours, double theirs) { return bits(ours) == bits(theirs); };
    const bool has_other_result =
        results_compare && x.results != y.results &&
        (same_ranks || worst_value(x, y).second > 0 ||
         (!x.is_float_sum && !std::ranges::equal(values_of(x), values_of(y), same_bits)));
    if (!has_same_input || has_other_result) {
      if (incidental.take(a.calls[i], *partners.of[i], has_same_input)) continue;
      const auto [value, gap] = worst_value(x, y);
      found.cause = cause_of(x, y, has_same_input);
      found.calls = {a.calls[i].describe(value), partners.of[i]->describe(value)};
      found.gap = gap;
      found.is_users_op = a.calls[i].site->kind == JoinKind::user;
      incidental.note_in(found);
      return found;
    }
    ++found.matching_calls;
    found.last_match = a.calls[i].describe();
  }
  found.last_match.reset();
  const std::uint64_t compared = found.matching_calls + incidental.size();
  found.cause = compared == 0 ? DiffCause::no_calls : DiffCause::none;
  found.uncompared_calls =
      std::max(a.calls.size() + a.left_out, b.calls.size() + b.left_out) - compared;
  incidental.note_in(found);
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
  const bool same_release = a.traces_only_float_sums == b.traces_only_float_sums;
  if (!(same_ranks && same_release) && start_of(a) + start_of(b) > 0) {
    throw UserError(std::string(same_ranks ? "runs of different releases"
                                           : "runs on different numbers of ranks") +
                    " are compared from the start; leave out --trace-from");
  }
  CallSequence ours(a, !same_ranks);
  CallSequence theirs(b, !same_ranks);
  const auto is_other = [](const SequencedCall& call) { return !call.row->is_float_sum; };
  if (!same_release) {
    std::erase_if(ours.calls, is_other);
    std::erase_if(theirs.calls, is_other);
  }
  const CallPartners partners(ours, theirs, evident_restart(ours, theirs));
  FirstDifference found = same_ranks && same_release
                              ? difference_on_same_ranks(a, b)
                              : difference_by_sites(ours, theirs, partners, same_ranks);
  if (found.cause == DiffCause::none && (a.has_ended_early() || b.has_ended_early()))
    found.cause = DiffCause::unfinished;
  if (start_of(a) == start_of(b)) found.jump = largest_jump(ours, partners);
  return found;
}

}  // namespace redscope
