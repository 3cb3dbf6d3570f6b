#include "analysis/trace/origin_evidence.hpp"

#include <algorithm>
#include <cmath>

namespace redscope::traced {
namespace {

constexpr std::size_t kLongestHistory = 12;

Handover::Kind kind_of(const Statement& statement) {
  if (statement.kind == StatementKind::calls_mpi) return Handover::Kind::awaited;
  if (statement.is_reduction()) return Handover::Kind::reduced;
  if (statement.kind == StatementKind::receives) return Handover::Kind::received;
  if (statement.kind == StatementKind::sets) return Handover::Kind::constant;
  return statement.moves_value() ? Handover::Kind::copied : Handover::Kind::computed;
}

std::uint64_t clock_of(const Flow& flow, EventId id) {
  const Stream& stream = flow.stream_of(id);
  return stream.header.first_clock +
         static_cast<std::uint64_t>(std::ranges::lower_bound(stream.events, id) -
                                    stream.events.begin());
}

/// How many reductions the event's rank had made, and the statement of the last.
std::pair<std::uint64_t, const Statement*> reductions_before(const Flow& flow, EventId id) {
  const Stream& stream = flow.stream_of(id);
  while (id-- > 0) {
    const Event& event = flow.events[id];
    if (event.statement->kind == StatementKind::contributes &&
        flow.stream_of(id).process == stream.process)
      return {event.index(kReductionsBefore) + 1, event.statement};
  }
  return {stream.header.reductions, stream.process->statement(stream.header.last_reduction)};
}

std::vector<Handover> history_of(const Flow& flow, EventId use, std::size_t operand,
                                 SourceFiles& files) {
  std::vector<Handover> history;
  const Stream& own = flow.stream_of(use);
  for (EventId reader = use; history.size() < kLongestHistory; operand = 0) {
    const Event& event = flow.events[reader];
    const EventId writer = flow.writers_of(reader)[operand];
    if (!is_event(writer)) {
      // The shadow still knows a writer from before the stretch.
      const Stream& stream = flow.stream_of(reader);
      if ((writer != kBeforeStretch && writer != kOpenReceive) ||
          event.statement->kind == StatementKind::receives ||
          event.statement->operands[operand].source != Operand::Source::memory)
        break;
      const Stamp stamp = event.stamp(operand);
      const Statement* const statement = stream.process->statement(stamp.statement());
      if (statement == nullptr) break;
      history.push_back({kind_of(*statement),
                         files.place_of(*statement),
                         flow.rank_of(reader),
                         stamp.thread(),
                         0,
                         {},
                         {}});
      if (writer == kBeforeStretch && &stream == &own && stamp.thread() == own.thread)
        history.back().statements_ago = clock_of(flow, use) - stamp.clock() - 1;
      break;
    }
    const Statement& statement = *flow.events[writer].statement;
    // A receive's visits count values, and not calls.
    const bool is_of_mpi = statement.kind == StatementKind::receives || statement.is_reduction();
    history.push_back({kind_of(statement),
                       files.place_of(statement),
                       flow.rank_of(writer),
                       flow.stream_of(writer).header.openmp_thread,
                       is_of_mpi ? 0 : flow.events[writer].visit(),
                       {},
                       reductions_before(flow, writer).first});
    if (&flow.stream_of(writer) == &own)
      history.back().statements_ago = clock_of(flow, use) - clock_of(flow, writer) - 1;
    if (!statement.moves_value()) break;
    reader = writer;
  }
  return history;
}

class SymptomFinder {
 public:
  SymptomFinder(const Sides& sides, const Parting& parting, Origin& described)
      : sides_(sides),
        flow_(sides.own.flow),
        origin_(parting.event),
        parting_(parting),
        described_(described) {}

  std::vector<Symptom> run() {
    const Statement& statement = *flow_.events[origin_].statement;
    if (described_.operand) look_at_operand(*described_.operand, *parting_.wrong_operand);
    add_if(sides_.own.is_part_of_sum(origin_) && differs_between_ranks(origin_),
           Symptom::one_per_rank);
    add_if(statement.is_reduction() || sides_.own.is_part_of_sum(origin_), Symptom::unfinished_sum);
    const bool are_counted = std::ranges::none_of(
        sides_.other.flow.processes, [](const auto& process) { return process.visits.empty(); });
    const bool is_only_here = are_counted && described_.other_visits == 0;
    add_if(is_only_here && statement.narrows, Symptom::narrowed);
    add_if(is_only_here && sides_.others_events.other_forms_of(statement).empty(),
           Symptom::only_here);
    add_if(are_counted && found_.empty() && !parting_.counterpart &&
               described_.visits > described_.other_visits &&
               statement.kind == StatementKind::computes && has_no_origin_in_other(statement),
           Symptom::more_visits);
    return found_;
  }

 private:
  void add_if(bool holds, Symptom symptom) {
    if (holds) found_.push_back(symptom);
  }

  [[nodiscard]] bool has_no_origin_in_other(const Statement& statement) const {
    return std::ranges::none_of(sides_.other.sources, [&](const Source& source) {
      return sides_.other.flow.events[source.event].statement == &statement;
    });
  }

  void look_at_operand(const WrongOperand& operand, std::size_t index) {
    const EventId writer = flow_.writers_of(origin_)[index];
    const EventId maker = flow_.maker_of(origin_, index);
    if (maker == kOpenReceive) return found_.push_back(Symptom::not_awaited);
    const bool was_received =
        std::ranges::count(operand.history, Handover::Kind::received, &Handover::kind) > 0;
    const std::vector<EventId> right = makers_of_right_value(operand, index);
    const auto any_right = [&](auto test) { return std::ranges::any_of(right, test); };
    const auto is_own_rank = [&](EventId id) {
      return flow_.rank_of(id) == flow_.rank_of(origin_);
    };
    if (was_received && is_event(maker)) {
      add_if(any_right([&](EventId id) {
               return &flow_.stream_of(id) == &flow_.stream_of(maker) && id > maker &&
                      is_next_sweep(maker, id);
             }),
             Symptom::stale_halo);
    }
    const bool is_per_rank =
        differs_between_ranks(origin_, index) || (is_event(maker) && differs_between_ranks(maker));
    const bool is_local = is_event(maker)
                              ? is_own_rank(maker) && sides_.own.of[maker] == Blame::kNone
                              : maker == kNeverWritten;
    add_if(!is_per_rank && is_local && !right.empty() && !any_right(is_own_rank),
           Symptom::not_exchanged);
    add_if(writer == kNeverWritten && !operand.other_history.empty() &&
               flow_.events[origin_].statement->operands[index].source == Operand::Source::memory,
           Symptom::never_set);
    const auto is_own_thread = [&](EventId id) {
      return &flow_.stream_of(id) == &flow_.stream_of(origin_);
    };
    EventId outside = writer;
    while (is_event(outside) && is_own_thread(outside) &&
           flow_.events[outside].statement->moves_value())
      outside = flow_.writers_of(outside)[0];
    add_if(is_event(outside) && is_own_rank(outside) && !is_own_thread(outside) &&
               (has_just_written_like(outside) ||
                any_right([&](EventId id) { return is_own_thread(id) && id < origin_; })),
           Symptom::other_thread);
    add_if(is_per_rank, Symptom::one_per_rank);
    add_if(sides_.own.is_part_of_sum(writer) &&
               flow_.events[origin_].statement->running != static_cast<int>(index),
           Symptom::unfinished_sum);
  }

  /// Whether the origin's thread has just run that other thread's statement, on the same element.
  [[nodiscard]] bool has_just_written_like(EventId writer) const {
    constexpr std::ptrdiff_t kJustNow = 200;
    const std::vector<EventId>& own = flow_.stream_of(origin_).events;
    const auto end = std::ranges::lower_bound(own, origin_);
    return std::any_of(end - std::min(end - own.begin(), kJustNow), end, [&](EventId id) {
      return are_at_same_element(flow_.events[id], flow_.events[writer]);
    });
  }

  static bool are_at_same_element(const Event& a, const Event& b) {
    const std::size_t first = a.statement->first_index;
    return a.statement == b.statement &&
           std::equal(a.words + first, a.words + a.statement->words(), b.words + first);
  }

  /// Whether `later` has made the same element anew, and not a neighbour of it.
  [[nodiscard]] bool is_next_sweep(EventId earlier, EventId later) const {
    const Event& a = flow_.events[earlier];
    const Event& b = flow_.events[later];
    return a.statement != b.statement ||
           (!a.statement->indices.empty() && are_at_same_element(a, b));
  }

  /// The events of this run that made the other run's value, in the statement that made it there.
  [[nodiscard]] std::vector<EventId> makers_of_right_value(const WrongOperand& operand,
                                                           std::size_t index) const {
    if (!operand.other) return {};
    const EventId maker = sides_.other.flow.maker_of(*parting_.counterpart, index);
    if (!is_event(maker)) return {};
    const Event& made = sides_.other.flow.events[maker];
    if (!is_distinctive(made.words[1], made.statement->is_float)) return {};
    const double tolerance = std::min(sides_.other.share[maker], 1e-9F) * std::abs(made.result());
    std::vector<EventId> found;
    for (EventId id = 0; id < flow_.events.size(); ++id) {
      if (flow_.events[id].statement == made.statement &&
          std::abs(flow_.events[id].result() - made.result()) <= tolerance)
        found.push_back(id);
    }
    return found;
  }

  /// Of the event's result, or of one operand.
  [[nodiscard]] bool differs_between_ranks(EventId event,
                                           std::optional<std::size_t> operand = {}) const {
    const auto values_in = [&](const Flow& flow) {
      const std::vector<EventId> events = same_visits(flow, flow_, event);
      std::set<std::uint64_t> values;
      for (const EventId id : events)
        values.insert(operand ? flow.events[id].bits(*operand) : flow.events[id].words[1]);
      return events.size() == flow.processes.size() ? values.size() : 0;
    };
    return values_in(flow_) > 1 && values_in(sides_.other.flow) == 1;
  }

  const Sides& sides_;
  const Flow& flow_;
  const EventId origin_;
  const Parting& parting_;
  const Origin& described_;
  std::vector<Symptom> found_;
};

std::uint64_t visits_in(const Recording& recording, const Statement& statement) {
  std::uint64_t visits = 0;
  for (const RecordedProcess& process : recording) visits += visits_in(process, statement);
  return visits;
}

}  // namespace

Origin describe_origin(const Sides& sides, const Parting& parting, SourceFiles& files) {
  const Flow& flow = sides.own.flow;
  const Event& event = flow.events[parting.event];
  const Statement& statement = *event.statement;
  Origin origin;
  origin.place = files.place_of(statement);
  files.add_context(statement.folder, origin);
  origin.rank = flow.rank_of(parting.event);
  origin.thread = flow.stream_of(parting.event).header.openmp_thread;
  origin.visit = statement.is_reduction() ? event.index(kVisitOfCall) : event.visit();
  const auto [reductions, last] = reductions_before(flow, parting.event);
  origin.reductions_before = reductions;
  if (last != nullptr) origin.last_reduction = files.place_of(*last);
  for (std::size_t i = 0; i < statement.indices.size(); ++i) {
    if (!statement.is_reduction() || i == kElement)
      origin.indices.emplace_back(statement.indices[i], static_cast<std::int64_t>(event.index(i)));
  }
  origin.result = event.result();
  origin.visits = visits_in(flow.processes, statement);
  origin.other_visits = visits_in(sides.other.flow.processes, statement);
  if (parting.counterpart)
    origin.other_result = sides.other.flow.events[*parting.counterpart].result();
  if (const std::optional<std::size_t> wrong = parting.wrong_operand) {
    WrongOperand& operand = origin.operand.emplace();
    operand.name = spelled_as_in(origin.place.text, statement.operands[*wrong].name);
    operand.value = event.operand(*wrong);
    operand.history = history_of(flow, parting.event, *wrong, files);
    if (parting.counterpart) {
      operand.other = sides.other.flow.events[*parting.counterpart].operand(*wrong);
      operand.other_history = history_of(sides.other.flow, *parting.counterpart, *wrong, files);
    }
  }
  origin.symptoms = SymptomFinder(sides, parting, origin).run();
  return origin;
}

}  // namespace redscope::traced
