#include "analysis/compare/call_matching.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

namespace redscope {
namespace {

/// A site that was called this often before the runs part is taken to be in a loop.
constexpr std::size_t kCallsInLoop = 3;

/// By functions and lines where there are any, since another build has other ids and offsets.
std::string source_name(const SiteSummary& site) {
  std::string name = site.call;
  for (const Frame& frame : site.stack)
    name +=
        fmt::format(" {}:{}", frame.function, frame.function.empty() ? frame.offset : frame.line);
  return name;
}

auto time_of(const SequencedCall& call) { return std::pair(call.row->clock, call.rank); }

/// Numbers the sites of two runs alike, and returns each call's number.
std::array<std::vector<std::uint64_t>, 2> site_numbers(const CallSequence& a,
                                                       const CallSequence& b) {
  std::array<std::set<std::string>, 2> ids;
  for (const SequencedCall& call : a.calls) ids[0].insert(call.site->id);
  for (const SequencedCall& call : b.calls) ids[1].insert(call.site->id);
  // Another build inlines and unrolls otherwise. Its calls are then known only by what they reduce.
  std::array<std::set<std::string>, 2> names;
  for (std::size_t side = 0; side < 2; ++side) {
    std::set<const SiteSummary*> sites;
    for (const SequencedCall& call : (side == 0 ? a : b).calls) sites.insert(call.site);
    for (const SiteSummary* site : sites) names[side].insert(source_name(*site));
  }
  const auto is_shared = [&](const std::string& id) { return ids[1].contains(id); };
  const bool by_operands = std::ranges::none_of(ids[0], is_shared) && names[0] != names[1];
  // Calls on one communicator are traced by one rank; across rank counts that may be another.
  const bool by_rank = a.tells_ranks_apart && b.tells_ranks_apart;
  std::map<std::pair<std::string, std::uint64_t>, std::size_t> by_name;
  std::map<std::pair<const SiteSummary*, std::uint64_t>, std::size_t> known;
  std::array<std::vector<std::uint64_t>, 2> numbers;
  for (std::size_t side = 0; side < 2; ++side) {
    for (const SequencedCall& call : (side == 0 ? a : b).calls) {
      const std::uint64_t rank = by_rank ? call.rank : call.groups;
      const auto [entry, is_new] = known.try_emplace({call.site, rank});
      if (is_new) {
        const SiteSummary& site = *call.site;
        const std::string name = by_operands
                                     ? fmt::format("{} {}", site.call, static_cast<int>(site.kind))
                                 : ids[1 - side].contains(site.id) ? site.id
                                                                   : source_name(site);
        entry->second = by_name.try_emplace({name, rank}, by_name.size()).first->second;
      }
      numbers[side].push_back(entry->second);
    }
  }
  return numbers;
}

bool can_pair(const TraceRow& a, const TraceRow& b) {
  return a.count == b.count && totals_of(a).size() == totals_of(b).size();
}

/// Some calls of a run in a row, with the numbers of their sites.
struct CallRange {
  std::span<const SequencedCall> calls;
  std::span<const std::uint64_t> sites;

  [[nodiscard]] CallRange before(std::size_t end) const {
    return {calls.first(end), sites.first(end)};
  }
  [[nodiscard]] CallRange from(std::size_t start) const {
    return {calls.subspan(start), sites.subspan(start)};
  }
};

/// Fills in the partner of each of our calls. Returns the first after a loop of another length.
std::optional<std::size_t> pair_in_order(CallRange ours, CallRange theirs,
                                         std::span<const SequencedCall*> of) {
  struct SiteCalls {
    std::size_t ours = 0;
    std::vector<const SequencedCall*> theirs;
    std::size_t paired = 0;
    bool is_given_up = false;
  };
  std::map<std::size_t, SiteCalls> sites;
  for (const std::size_t site : ours.sites) ++sites[site].ours;
  for (std::size_t j = 0; j < theirs.sites.size(); ++j)
    sites[theirs.sites[j]].theirs.push_back(&theirs.calls[j]);
  for (auto& [number, site] : sites) site.is_given_up = site.ours == 0 || site.theirs.empty();

  std::optional<std::size_t> branch;
  std::set<std::size_t> uneven;  // sites under way that the runs call unequally often
  const auto part_ways = [&](std::size_t at) {
    for (const std::size_t site : uneven) {
      sites[site].is_given_up = true;
      if (!branch && sites[site].paired >= kCallsInLoop) branch = at;
    }
    uneven.clear();
  };
  std::size_t j = 0;
  const auto their_next = [&] {
    while (j < theirs.sites.size() && sites[theirs.sites[j]].is_given_up) ++j;
    return j < theirs.sites.size() ? theirs.sites[j] : SIZE_MAX;
  };
  for (std::size_t i = 0; i < ours.sites.size(); ++i) {
    SiteCalls& site = sites[ours.sites[i]];
    if (!site.is_given_up && their_next() != ours.sites[i]) part_ways(i);
    if (site.is_given_up || site.paired == site.theirs.size()) continue;
    if (their_next() != SIZE_MAX) ++j;
    const SequencedCall* const partner = site.theirs[site.paired++];
    if (can_pair(*partner->row, *ours.calls[i].row)) of[i] = partner;
    if (site.ours != site.theirs.size()) uneven.insert(ours.sites[i]);
  }
  part_ways(ours.sites.size());
  return branch;
}

/// The first call of the last launch that has the unbroken run's busiest site. Later ones, such as
/// for post-processing, belong to it.
std::size_t start_of_last_launch(const CallSequence& restart,
                                 std::span<const std::uint64_t> own_sites,
                                 std::span<const std::uint64_t> unbroken_sites) {
  std::map<std::uint64_t, std::size_t> counts;
  for (const std::uint64_t site : unbroken_sites) ++counts[site];
  std::size_t last = 0;
  for (std::size_t j = 0; j < own_sites.size(); ++j) {
    if (counts[own_sites[j]] >= counts[own_sites[last]]) last = j;
  }
  std::size_t start = 0;
  for (const std::uint64_t clock : restart.later_launches) {
    std::size_t first = start;
    while (first < restart.calls.size() && restart.calls[first].row->clock < clock) ++first;
    if (first <= last) start = first;
  }
  return start;
}

}  // namespace

void map_value(Mapping& json, DescribedCall& call) {
  json("number", call.number);
  json("id", call.site);
  json("call", call.call);
  json("count", call.count);
  json("element", call.element);
  json("total", call.total);
  json("result", call.result);
  json("stack", call.stack);
}

std::vector<double> totals_of(const TraceRow& row) {
  return row.totals_by_part.empty() ? std::vector{row.total} : row.totals_by_part;
}

std::vector<double> values_of(const TraceRow& row) {
  if (row.totals_by_part.empty()) return {row.result};
  return row.results_by_part.size() == row.totals_by_part.size() ? row.results_by_part
                                                                 : row.totals_by_part;
}

DescribedCall SequencedCall::describe(std::size_t value) const {
  const bool is_complex = row->is_float_sum && site->errors && !site->errors->worst.part.empty();
  const std::uint64_t parts = is_complex ? 2 : 1;
  const std::uint64_t first = value * row->parts_per_value / parts;
  const std::uint64_t last =
      std::min(((value + 1) * row->parts_per_value - 1) / parts, row->count - 1);
  const bool has_own_result = value == 0 && row->parts_per_value == 1;
  return {number,
          site->id,
          site->call,
          row->count,
          totals_of(*row).at(value),
          has_own_result ? row->result : values_of(*row).at(value),
          site->stack,
          first < last ? fmt::format("{} to {}", first, last) : std::to_string(first)};
}

CallSequence::CallSequence(const Observations& seen, int all_ranks, bool only_over_all_ranks)
    : later_launches(seen.later_launches), tells_ranks_apart(!only_over_all_ranks) {
  std::map<std::string_view, const SiteSummary*> sites;
  for (const SiteSummary& site : seen.sites) sites[site.id] = &site;
  for (const RankTrace& trace : seen.traces) {
    left_out += trace.calls - std::min<std::uint64_t>(trace.calls, trace.window.size());
    for (std::uint64_t number = trace.first; const TraceRow& row : trace.window) {
      const auto site = sites.find(row.site);
      if (site == sites.end()) throw UserError("a traced call has no site");
      const std::uint64_t ranks = row.ranks == 0 ? site->second->ranks : row.ranks;
      const bool is_kept = !only_over_all_ranks || ranks == static_cast<std::uint64_t>(all_ranks);
      if (is_kept) calls.push_back({&row, site->second, trace.rank, number});
      if (!is_kept) ++left_out;
      ++number;
    }
  }
  std::ranges::stable_sort(calls, {}, time_of);
}

void CallSequence::add_groups(const InterposedRun& run) {
  if (tells_ranks_apart) return;
  std::map<std::pair<const SiteSummary*, std::uint64_t>, std::size_t> made;  // by site and rank
  std::map<std::pair<const SiteSummary*, std::size_t>, std::size_t>
      places;  // by site and its k-th call
  std::map<std::size_t, TraceRow*> sums;
  for (SequencedCall call : CallSequence(run, false).calls) {
    if (call.row->ranks == static_cast<std::uint64_t>(run.run.ranks) || call.row->ranks == 0)
      continue;
    const auto [place, is_new] =
        places.try_emplace({call.site, made[{call.site, call.rank}]++}, calls.size());
    if (is_new) {
      call.row = sums[calls.size()] = &group_rows.emplace_back(*call.row);
      group_rows.back().results_by_part.clear();
      calls.push_back(call);
    }
    TraceRow& sum = *sums[place->second];
    if (sum.totals_by_part.size() != call.row->totals_by_part.size() ||
        sum.sizes_by_part.size() != call.row->sizes_by_part.size())
      continue;
    for (std::size_t i = 0;
         !is_new && i < std::min(sum.totals_by_part.size(), sum.sizes_by_part.size()); ++i) {
      sum.totals_by_part[i] += call.row->totals_by_part[i];
      sum.sizes_by_part[i] += call.row->sizes_by_part[i];
    }
    ++calls[place->second].groups;
    --left_out;
  }
  std::ranges::stable_sort(calls, {}, time_of);
}

std::optional<Resumption> resumption_in(const CallSequence& unbroken, const CallSequence& restart) {
  const auto sites = site_numbers(unbroken, restart);
  const std::size_t start = start_of_last_launch(restart, sites[1], sites[0]);
  const auto has_value = [&](std::size_t i) {
    return unbroken.calls[i].site->kind != JoinKind::integer;
  };
  const auto digits = [&](std::size_t i, std::size_t j) {
    return shared_digits(unbroken.calls[i].row->total, restart.calls[start + j].row->total);
  };
  std::optional<Resumption> found =
      find_resumption({sites[0], std::span(sites[1]).subspan(start), has_value, digits});
  if (found) found->in_restart += start;
  return found;
}

Restart evident_restart(const CallSequence& reference, const CallSequence& other) {
  if (const auto found = resumption_in(reference, other); found && found->is_evident())
    return {Restart::Side::other, found->share};
  if (const auto found = resumption_in(other, reference); found && found->is_evident())
    return {Restart::Side::reference, found->share};
  return {};
}

CallPartners::CallPartners(const CallSequence& ours, const CallSequence& theirs,
                           const Restart& restart)
    : of(ours.calls.size()) {
  const auto sites = site_numbers(ours, theirs);
  const std::array runs{CallRange{ours.calls, sites[0]}, CallRange{theirs.calls, sites[1]}};
  const std::size_t later = restart.side == Restart::Side::other ? 1 : 0;
  const std::array sequences{&ours, &theirs};
  if (const auto found =
          restart ? resumption_in(*sequences[1 - later], *sequences[later]) : std::nullopt) {
    shared_from[later] = found->in_restart;
    shared_from[1 - later] = found->in_unbroken;
    // The first launch repeats the unbroken run. The set-up of the last is of a later time.
    std::array heads = shared_from;
    heads[later] = start_of_last_launch(*sequences[later], sites[later], sites[1 - later]);
    pair_in_order(runs[0].before(heads[0]), runs[1].before(heads[1]), of);
  }
  branch = pair_in_order(runs[0].from(shared_from[0]), runs[1].from(shared_from[1]),
                         std::span(of).subspan(shared_from[0]));
  if (branch) *branch += shared_from[0];
}

}  // namespace redscope
