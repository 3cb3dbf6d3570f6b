#include "analysis/trace/counterpart.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/trace/noise.hpp"

namespace redscope::traced {
namespace {

/// By how much the best candidate's score must lead, in natural logarithms of the odds.
constexpr double kLead = 1.5;

/// An origin's operands, with how far rounding may have moved each.
class Operands {
 public:
  Operands(const Blame& blame, EventId id) : event_(blame.flow.events[id]) {
    for (std::size_t i = 0; i < size(); ++i) {
      const EventId writer = blame.flow.writers_of(id)[i];
      const double share = 32 * unit_roundoff(event_.statement->operands[i].is_float) +
                           (is_event(writer) ? blame.share[writer] : 0);
      tolerances_.push_back(share * std::abs(event_.operand(i)));
    }
  }

  [[nodiscard]] std::size_t size() const { return event_.statement->operands.size(); }

  [[nodiscard]] bool agrees(const Event& other, std::size_t i) const {
    return event_.bits(i) == other.bits(i) ||
           std::abs(event_.operand(i) - other.operand(i)) <= tolerances_[i];
  }

  /// As a share of the larger, and at most 1.
  [[nodiscard]] double gap(const Event& other, std::size_t i) const {
    const double gap = std::abs(event_.operand(i) - other.operand(i)) /
                       std::max(std::abs(event_.operand(i)), std::abs(other.operand(i)));
    return agrees(other, i) ? 0 : gap < 1 ? gap : 1;
  }

  [[nodiscard]] std::optional<std::size_t> farthest_from(const Event& other) const {
    std::optional<std::size_t> found;
    for (std::size_t i = 0; i < size(); ++i) {
      if (gap(other, i) > (found ? gap(other, *found) : 0)) found = i;
    }
    return found;
  }

 private:
  const Event& event_;
  std::vector<double> tolerances_;
};

struct Scored {
  double score;
  EventId event;
  std::size_t wrong;
};

/// Of the other run's events, by the operands that they share: the rarer, the better.
std::vector<Scored> score_candidates(const Sides& sides, EventId origin, const Operands& operands) {
  const Flow& flow = sides.other.flow;
  const std::vector<EventId>& all =
      sides.others_events.events_of(*sides.own.flow.events[origin].statement);
  std::vector<double> rarity(operands.size());
  for (std::size_t i = 0; i < operands.size(); ++i) {
    const auto agreeing =
        std::ranges::count_if(all, [&](EventId id) { return operands.agrees(flow.events[id], i); });
    rarity[i] =
        std::log(static_cast<double>(all.size() + 1) / static_cast<double>(agreeing + 1)) + 0.1;
  }
  const double time =
      static_cast<double>(origin) / static_cast<double>(sides.own.flow.events.size());
  std::vector<Scored> scored;
  for (const EventId id : all) {
    const Event& event = flow.events[id];
    const std::optional<std::size_t> wrong = operands.farthest_from(event);
    if (!wrong) continue;
    double shared = 0;
    for (std::size_t i = 0; i < operands.size(); ++i)
      shared += operands.agrees(event, i) ? rarity[i] : 0;
    const double gap = operands.gap(event, *wrong);
    if (shared == 0 && gap * static_cast<double>(all.size()) > 0.01) continue;
    const Source* const source = sides.other.source_of(id);
    const double its_time = static_cast<double>(id) / static_cast<double>(flow.events.size());
    scored.push_back({shared - std::log(gap) / 2 +
                          (source == nullptr     ? 0
                           : source->event == id ? 4
                                                 : 2) -
                          std::log(std::abs(its_time - time) + 0.01),
                      id, *wrong});
  }
  std::ranges::sort(scored, std::greater(), &Scored::score);
  return scored;
}

/// Without a counterpart: a sum that is not whole, or the one operand that can be wrong.
std::optional<std::size_t> suspect_operand(const Sides& sides, EventId origin,
                                           const Operands& operands) {
  const Flow& flow = sides.own.flow;
  const std::vector<EventId>& all = sides.others_events.events_of(*flow.events[origin].statement);
  std::vector<std::size_t> unknown;
  for (std::size_t i = 0; i < operands.size(); ++i) {
    if (operands.size() == 1 || std::ranges::none_of(all, [&](EventId id) {
          return operands.agrees(sides.other.flow.events[id], i);
        }))
      unknown.push_back(i);
  }
  if (unknown.size() == 1) return unknown[0];
  for (const std::size_t i : unknown) {
    if (sides.own.is_part_of_sum(flow.writers_of(origin)[i])) return i;
  }
  return {};
}

/// Among the nearest forebears.
std::optional<Parting> read_of_open_receive(const Flow& flow, const Parting& parting) {
  constexpr std::size_t kMostSearched = 2000;
  std::vector<EventId> queue{parting.event};
  std::set<EventId> seen;
  for (std::size_t next = 0; next < std::min(queue.size(), kMostSearched); ++next) {
    const EventId id = queue[next];
    for (std::size_t i = 0; i < flow.events[id].statement->operands.size(); ++i) {
      const EventId maker = flow.maker_of(id, i);
      if (maker == kOpenReceive)
        return Parting{
            id, next == 0 && parting.wrong_operand == i ? parting.counterpart : std::nullopt, i};
      if (is_event(maker) && (next > 0 || parting.wrong_operand.value_or(i) == i) &&
          seen.insert(maker).second)
        queue.push_back(maker);
    }
  }
  return {};
}

/// The last addition to one element's sum. A whole rank's sum is different: it is right, and was
/// only not meant to be used yet.
std::optional<EventId> unfinished_sum(const Sides& sides, const Parting& use) {
  const Flow& flow = sides.own.flow;
  const Flow& other = sides.other.flow;
  const Statement& statement = *flow.events[use.event].statement;
  if (statement.kind != StatementKind::computes || !use.wrong_operand ||
      static_cast<int>(*use.wrong_operand) == statement.running ||
      (flow.processes.size() != other.processes.size() &&
       !same_visits(other, flow, use.event).empty()))
    return {};
  const EventId maker = flow.maker_of(use.event, *use.wrong_operand);
  return sides.own.is_part_of_sum(maker) ? std::optional(maker) : std::nullopt;
}

/// Where both runs made the wrong operand, if they did so in one statement and nearly alike.
std::optional<Parting> faint_forerunner(const Sides& sides, const Parting& parting) {
  constexpr double kFaint = 1e-6;
  if (!parting.counterpart || !parting.wrong_operand) return {};
  const EventId own = sides.own.flow.maker_of(parting.event, *parting.wrong_operand);
  const EventId other = sides.other.flow.maker_of(*parting.counterpart, *parting.wrong_operand);
  if (!is_event(own) || !is_event(other)) return {};
  const Event& made = sides.own.flow.events[own];
  const Event& made_there = sides.other.flow.events[other];
  if (made.statement != made_there.statement || made.statement->is_float ||
      !(std::abs(made.result() / made_there.result() - 1) < kFaint) ||
      is_event(sides.others_events.twin_of(made, Twins::hash_of(made))))
    return {};
  const std::optional<std::size_t> wrong = Operands(sides.own, own).farthest_from(made_there);
  return wrong ? std::optional(Parting{own, other, wrong}) : std::nullopt;
}

}  // namespace

std::uint64_t visits_in(const RecordedProcess& process, const Statement& statement) {
  std::uint64_t visits = 0;
  for (std::size_t number = 1; number < std::min(process.visits.size(), process.statements.size());
       ++number)
    visits += process.statements[number] == &statement ? process.visits[number] : 0;
  return visits;
}

std::vector<EventId> same_visits(const Flow& in, const Flow& from, EventId event) {
  const Event& own = from.events[event];
  const std::uint64_t visits = visits_in(*from.stream_of(event).process, *own.statement);
  std::vector<EventId> found;
  for (const Stream& stream : in.streams) {
    if (stream.header.openmp_thread != from.stream_of(event).header.openmp_thread ||
        visits_in(*stream.process, *own.statement) != visits)
      continue;
    const auto same = std::ranges::find_if(stream.events, [&](EventId id) {
      return in.events[id].statement == own.statement && in.events[id].visit() == own.visit();
    });
    if (same != stream.events.end()) found.push_back(*same);
  }
  return found;
}

Parting parting_at(const Sides& sides, EventId origin) {
  const Flow& flow = sides.other.flow;
  const Operands operands(sides.own, origin);
  // Work that each rank repeats, or that is shared out alike in both runs.
  const std::vector<EventId> alike = same_visits(flow, sides.own.flow, origin);
  const auto has_no_threads = [](const Flow& run) {
    return run.streams.size() == run.processes.size();
  };
  if (!alike.empty() && has_no_threads(flow) && has_no_threads(sides.own.flow)) {
    const auto same_rank = std::ranges::find(alike, sides.own.flow.rank_of(origin),
                                             [&](EventId id) { return flow.rank_of(id); });
    const EventId same = same_rank != alike.end() ? *same_rank : alike[0];
    return {origin, same, operands.farthest_from(flow.events[same])};
  }
  const std::vector<Scored> scored = score_candidates(sides, origin, operands);
  const auto rivals =
      std::span(scored.begin(), std::ranges::find_if(scored, [&](const Scored& rival) {
                  return rival.score < scored[0].score - kLead;
                }));
  if (rivals.empty() ||
      std::ranges::count(rivals, rivals[0].wrong, &Scored::wrong) < std::ssize(rivals))
    return {origin, {}, suspect_operand(sides, origin, operands)};
  const Scored& best = rivals[0];
  const double right = flow.events[best.event].operand(best.wrong);
  const bool do_agree = std::ranges::all_of(rivals, [&](const Scored& rival) {
    return std::abs(flow.events[rival.event].operand(best.wrong) - right) <=
           1e-13 * std::abs(right);
  });
  return {origin, do_agree ? std::optional(best.event) : std::nullopt, best.wrong};
}

Parting traced_back(const Sides& sides, const Parting& parting) {
  if (const std::optional<Parting> early = read_of_open_receive(sides.own.flow, parting))
    return *early;
  if (const std::optional<EventId> sum = unfinished_sum(sides, parting)) return {*sum};
  Parting earliest = parting;
  while (const std::optional<Parting> earlier = faint_forerunner(sides, earliest))
    earliest = *earlier;
  return earliest;
}

}  // namespace redscope::traced
