#include "analysis/trace/candidates.hpp"

#include <algorithm>
#include <cmath>

namespace redscope::traced {
namespace {

/// Of a stretch: its last part, and the shortest life that counts as long.
constexpr double kTenth = 0.1;

/// As a share of its statement's largest result.
constexpr double kSpeck = 1e-7;

/// Timers live long too, but stay few.
bool has_spread(std::uint64_t descendants, std::uint64_t events_since) {
  return descendants >= 2000 || (descendants >= 20 && descendants >= events_since / 100);
}

struct Fate {
  std::uint64_t birth = 0;  ///< counted in compared events
  std::uint64_t descendants = 0;
  std::uint64_t at_end = 0;
  bool reaches_result = false;
};

/// Adds the ranks' parts of each result, since a faint fault may be lost in their total's rounding.
std::set<EventId> with_their_parts(const Flow& flow, std::vector<EventId> results) {
  std::set<EventId> all;
  while (!results.empty()) {
    const EventId id = results.back();
    results.pop_back();
    if (!is_event(id) || !all.insert(id).second ||
        flow.events[id].statement->kind == StatementKind::computes)
      continue;
    std::ranges::copy(flow.writers_of(id), std::back_inserter(results));
  }
  return all;
}

}  // namespace

std::vector<EventId> events_giving(const Flow& flow, std::vector<DifferingResult> results) {
  const auto ordered = [](double value) { return std::isnan(value) ? HUGE_VAL : value; };
  for (DifferingResult& result : results) result.value = ordered(result.value);
  std::ranges::sort(results, {}, &DifferingResult::value);
  std::vector<EventId> events;
  for (EventId id = 0; id < flow.events.size() && !results.empty(); ++id) {
    const Statement& statement = *flow.events[id].statement;
    if (statement.kind != StatementKind::prints && !statement.is_reduction()) continue;
    const double value = ordered(flow.events[id].result());
    const auto is_near = [&](const DifferingResult& result) {
      return result.value == value || std::abs(result.value - value) <= result.slack;
    };
    const auto above = std::ranges::lower_bound(results, value, {}, &DifferingResult::value);
    if ((above != results.end() && is_near(*above)) ||
        (above != results.begin() && is_near(*std::prev(above))))
      events.push_back(id);
  }
  return events;
}

std::set<const Statement*> statements_feeding(const Flow& flow,
                                              std::vector<DifferingResult> results) {
  std::vector<bool> feeds(flow.events.size());
  for (const EventId id : events_giving(flow, std::move(results))) feeds[id] = true;
  std::set<const Statement*> statements;
  for (auto id = static_cast<EventId>(flow.events.size()); id-- > 0;) {
    if (!feeds[id]) continue;
    statements.insert(flow.events[id].statement);
    for (const EventId writer : flow.writers_of(id)) {
      if (is_event(writer)) feeds[writer] = true;
    }
  }
  return statements;
}

std::map<const Statement*, Visits> last_visits(const Blame& blame,
                                               const std::vector<Candidate>& candidates) {
  const std::vector<Event>& events = blame.flow.events;
  std::set<const Statement*> origins;
  for (const Candidate& candidate : candidates) origins.insert(events[candidate.event].statement);
  const double end = static_cast<double>(events.size()) * kSharedPart;
  std::map<const Statement*, Visits> visits;
  for (auto id = static_cast<EventId>(end * (1 - kTenth)); id < end; ++id) {
    if (!events[id].statement->is_compared()) continue;
    Visits& own = visits[events[id].statement];
    ++own.all;
    const Source* const source = blame.source_of(id);
    if (source != nullptr && origins.contains(events[source->event].statement) &&
        !blame.is_only_kept(id))
      ++own.descended;
  }
  return visits;
}

std::vector<Candidate> find_forebears(const Blame& blame, const std::vector<double>& values) {
  std::set<const Source*> sources;
  for (EventId id = 0; id < blame.flow.events.size() && !values.empty(); ++id) {
    if (blame.source_of(id) != nullptr &&
        std::ranges::count(values, blame.flow.events[id].result()) > 0)
      sources.insert(blame.source_of(id));
  }
  std::vector<Candidate> candidates;
  for (const Source* const source : sources)
    candidates.push_back({source->event, source->descendants});
  return candidates;
}

std::vector<Candidate> find_candidates(const Blame& blame, std::vector<DifferingResult> results,
                                       bool is_cut_off) {
  const Flow& flow = blame.flow;
  const double length = static_cast<double>(blame.compared) * (is_cut_off ? kSharedPart : 1);
  const auto tenth = static_cast<std::uint64_t>(std::ceil(length * kTenth));
  const auto end = static_cast<std::uint64_t>(length);
  std::vector<Fate> fates(blame.sources.size());
  // Ahead of a wave all values are specks, and differ for any reason or none.
  std::unordered_map<const Statement*, double> largest;
  for (const Event& event : flow.events) {
    if (event.statement->is_compared() && std::abs(event.result()) < 1e30)
      largest[event.statement] = std::max(largest[event.statement], std::abs(event.result()));
  }
  const auto is_sizeable = [&](const Event& event) {
    return !(std::abs(event.result()) < kSpeck * largest[event.statement]);
  };
  EventId last = 0;
  for (std::uint64_t now = 0; last < flow.events.size() && now < end; ++last) {
    if (!flow.events[last].statement->is_compared()) continue;
    ++now;
    const Source* const source = blame.source_of(last);
    if (source == nullptr) continue;
    Fate& fate = fates[blame.of[last] - 1];
    if (source->event == last) fate.birth = now;
    if (source->event == last || !is_sizeable(flow.events[last]) || blame.is_only_kept(last))
      continue;
    ++fate.descendants;
    fate.at_end += now + tenth > end ? 1 : 0;
  }
  for (const EventId id : with_their_parts(flow, events_giving(flow, std::move(results)))) {
    if (id < last && blame.source_of(id) != nullptr) fates[blame.of[id] - 1].reaches_result = true;
  }

  std::map<const Statement*, Candidate> by_statement;
  std::map<const Statement*, std::uint64_t> births;
  for (std::size_t i = 0; i < fates.size(); ++i) {
    const Fate& fate = fates[i];
    if (!fate.reaches_result && (fate.at_end == 0 || fate.birth + 2 * tenth > end)) continue;
    const EventId event = blame.sources[i].event;
    const Statement* const statement = flow.events[event].statement;
    Candidate& candidate = by_statement.try_emplace(statement, Candidate{event}).first->second;
    births.try_emplace(statement, fate.birth);
    candidate.descendants += fate.descendants;
    candidate.reaches_result |= fate.reaches_result;
  }
  std::vector<Candidate> candidates;
  for (const auto& [statement, candidate] : by_statement) {
    if (candidate.reaches_result || has_spread(candidate.descendants, end - births[statement]))
      candidates.push_back(candidate);
  }
  std::ranges::sort(candidates, [](const Candidate& a, const Candidate& b) {
    return std::pair(b.weight(), a.event) < std::pair(a.weight(), b.event);
  });
  // A difference that changes a branch or an index starts further ones, which may outgrow it.
  const auto weighty = std::ranges::find_if(candidates, [&](const Candidate& candidate) {
    return candidate.weight() < candidates[0].weight() / 100;
  });
  const auto earliest =
      std::ranges::min_element(candidates.begin(), weighty, {}, &Candidate::event);
  if (earliest != weighty) std::rotate(candidates.begin(), earliest, earliest + 1);
  return candidates;
}

}  // namespace redscope::traced
