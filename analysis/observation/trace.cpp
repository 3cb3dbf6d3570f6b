#include "analysis/observation/trace.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "analysis/observation/ledger.hpp"
#include "support/digest.hpp"

namespace redscope {

void double_blocks(std::vector<std::uint64_t>& blocks) {
  blocks.resize(blocks.size() + blocks.size() % 2);
  for (std::size_t i = 0; i < blocks.size(); i += 2)
    blocks[i / 2] = (blocks[i] + blocks[i + 1]) & kDigestMask;
  blocks.resize(blocks.size() / 2);
}

Trace::Trace(const RankTrace& outline)
    : first_(outline.first),
      calls_(outline.calls),
      frontier_(outline.digested.value_or(0)),
      block_length_(std::bit_floor(std::max<std::uint64_t>(outline.block_length, 1))),
      blocks_(outline.blocks),
      incidental_(outline.incidental) {
  const std::vector<std::uint64_t>& runs = outline.also_digested;
  for (std::size_t i = 0; i + 1 < runs.size(); i += 2)
    gaps_[runs[i]] = std::exchange(frontier_, runs[i + 1]);
}

bool Trace::has_finished(std::uint64_t number) const {
  const auto gap = gaps_.upper_bound(number);
  return number < frontier_ && (gap == gaps_.end() || number < gap->second);
}

void Trace::note_finished(std::uint64_t number) {
  calls_ = std::max(calls_, number + 1);
  if (number >= frontier_) {
    if (number > frontier_) gaps_[number] = frontier_;
    frontier_ = number + 1;
    return;
  }
  const auto gap = gaps_.upper_bound(number);
  if (gap->second < number) gaps_.emplace_hint(gap, number, gap->second);
  gap->second = number + 1;
  if (gap->second == gap->first) gaps_.erase(gap);
}

void Trace::finish(std::uint64_t number, TracedCall&& call) {
  Fingerprint print = call.fingerprint;
  if (call.may_be_incidental) {
    incidental_ += Digest().add(number, print.operands, print.results).value();
    print = {};
  }
  note_finished(number);
  if (keeps(number)) {
    kept_.resize(std::max<std::size_t>(kept_.size(), number - first_ + 1));
    kept_[number - first_] = std::move(call);
  }
  // They take 8 kB, and place a difference within 0.2% of the run.
  constexpr std::uint64_t kMostBlocks = 1024;
  const auto index = [&] { return number >> std::countr_zero(block_length_); };
  for (; index() >= kMostBlocks; block_length_ *= 2) double_blocks(blocks_);
  if (index() >= blocks_.size()) blocks_.resize(index() + 1);
  std::uint64_t& block = blocks_[index()];
  block = (block + Digest().add(number, print.operands, print.results).value()) & kDigestMask;
}

TraceRow row_of(const TracedCall& call) {
  const Fingerprint& print = call.fingerprint;
  TraceRow row{site_id_text(call.site),
               call.clock,
               call.count,
               print.operands & kDigestMask,
               print.results & kDigestMask,
               print.totals & kDigestMask,
               print.disagreements > 0,
               print.beyond > 0,
               call.total,
               call.result,
               call.ranks,
               call.is_single};
  row.parts_per_value = call.parts_per_value;
  row.is_float_sum = call.is_float_sum;
  for (const TracedValue& value : call.values) {
    row.totals_by_part.push_back(value.total.rounded());
    row.sizes_by_part.push_back(value.size.rounded());
    if (call.knows_results) row.results_by_part.push_back(value.result.rounded());
  }
  return row;
}

RankTrace Trace::saved(std::uint64_t rank) const {
  RankTrace trace{rank, calls_, block_length_, blocks_, first_, {}, incidental_ & kDigestMask};
  for (const TracedCall& call : kept_) {
    if (call.count == 0) break;  // it never finished
    trace.window.push_back(row_of(call));
  }
  return trace;
}

RankTrace Trace::outline(std::uint64_t rank) const {
  RankTrace trace{rank, calls_, block_length_, blocks_, first_, {}, incidental_ & kDigestMask};
  std::vector<std::uint64_t> edges;
  for (const auto& [end, first] : gaps_) edges.insert(edges.end(), {first, end});
  edges.push_back(frontier_);
  trace.digested = edges[0];
  trace.also_digested.assign(edges.begin() + 1, edges.end());
  return trace;
}

/// A row is a list of 10 items. Its values are 6 more, and a last one marks a call that is no sum
/// of floats.
void map_value(Mapping& json, TraceRow& row) {
  constexpr std::size_t kLengthWithoutValues = 10;
  constexpr std::size_t kLengthOfFloatSum = 16;
  const bool has_values =
      json.is_reading() ? json.open_list(0) != kLengthWithoutValues : row.ranks > 0;
  const bool has_mark =
      json.is_reading() ? json.open_list(0) > kLengthOfFloatSum : !row.is_float_sum;
  const auto map_call_and = [&](auto&... more) {
    json.as_list(row.site, row.clock, row.count, row.operands, row.results, row.totals,
                 row.ranks_disagree, row.is_beyond_rounding, row.total, row.result, more...);
  };
  const auto map_values_and = [&](auto&... more) {
    map_call_and(row.ranks, row.is_single, row.totals_by_part, row.results_by_part,
                 row.sizes_by_part, row.parts_per_value, more...);
  };
  if (!has_values) {
    map_call_and();
  } else if (has_mark) {
    map_values_and(row.is_float_sum);
  } else {
    map_values_and();
  }
  const std::size_t values = row.totals_by_part.size();
  const bool fits = row.sizes_by_part.size() == values && row.parts_per_value > 0 &&
                    (row.results_by_part.empty() || row.results_by_part.size() == values);
  if (json.is_reading() && !fits) json.refuse("a call whose lists of values are equally long");
}

void map_value(Mapping& json, RankTrace& trace) {
  json("rank", trace.rank);
  json("calls", trace.calls);
  json("block_length", trace.block_length);
  json("blocks", trace.blocks);
  json("digested", trace.digested);
  json.unless_empty("also_digested", trace.also_digested);
  json("first", trace.first);
  json("window", trace.window);
  json.unless_empty("incidental", trace.incidental);
}

}  // namespace redscope
