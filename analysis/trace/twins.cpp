#include "analysis/trace/twins.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "analysis/trace/noise.hpp"

namespace redscope::traced {
namespace {

/// With more candidates than this, one of them would fit by chance.
constexpr std::size_t kMostCandidates = 64;

bool are_twins(const Event& a, const Event& b) {
  if (a.statement != b.statement) return false;
  for (const Operand& operand : a.statement->operands) {
    if (a.words[operand.word] != b.words[operand.word]) return false;
  }
  return !a.statement->is_reduction() || a.words[1] == b.words[1];
}

/// NaNs come last, and are near each other.
double ordered(double value) { return std::isnan(value) ? HUGE_VAL : value; }

double term_of(const Event& event) {
  const Statement& statement = *event.statement;
  if (statement.running < 0) return event.result();
  std::array<NoisyValue, kMostOperands> operands;
  for (std::size_t i = 0; i < statement.operands.size(); ++i) operands[i] = {event.operand(i)};
  operands[static_cast<std::size_t>(statement.running)] = {neutral_for(statement)};
  return Rounding().evaluate(statement, operands, false).value;
}

}  // namespace

double neutral_for(const Statement& statement) {
  const Operation::Code last = statement.formula.back().code;
  return last == Operation::Code::least      ? HUGE_VAL
         : last == Operation::Code::greatest ? -HUGE_VAL
                                             : 0;
}

std::uint64_t Twins::hash_of(const Event& event) {
  std::uint64_t hash = event.statement->key;
  for (const Operand& operand : event.statement->operands)
    hash = mixed(hash, event.words[operand.word]);
  return mixed(hash, event.statement->is_reduction() ? event.words[1] : 0);
}

Twins::Twins(const Flow& run, const Statements& statements)
    : flow(run),
      table_(std::bit_ceil(run.events.size() * 5 / 4 + 2)),
      mask_(table_.size() - 1),
      distinct_(statements.size()),
      by_result_(statements.size()),
      by_term_(statements.size()),
      other_forms_(statements.size()) {
  constexpr std::size_t kAhead = 16;
  std::array<std::uint64_t, kAhead> hashes{};
  for (std::size_t next = 0; next < flow.events.size() + kAhead; ++next) {
    std::uint64_t& hash = hashes[next % kAhead];
    const auto id = static_cast<EventId>(next - kAhead);
    if (next >= kAhead && flow.events[id].statement->is_compared()) {
      Slot& slot = table_[slot_for(flow.events[id], hash)];
      if (!is_event(slot.event)) {
        slot = {static_cast<std::uint32_t>(hash >> 32), id};
        distinct_[flow.events[id].statement->number].push_back(id);
      }
    }
    if (next < flow.events.size() && flow.events[next].statement->is_compared())
      prefetch(hash = hash_of(flow.events[next]));
  }
}

std::size_t Twins::slot_for(const Event& event, std::uint64_t hash) const {
  for (std::size_t at = hash & mask_;; at = (at + 1) & mask_) {
    const Slot& slot = table_[at];
    if (!is_event(slot.event) ||
        (slot.tag == hash >> 32 && are_twins(event, flow.events[slot.event])))
      return at;
  }
}

EventId Twins::twin_of(const Event& event, std::uint64_t hash) const {
  return table_[slot_for(event, hash)].event;
}

template <class Value>
Match Twins::search(Sorted& sorted, const Likeness& likeness, Value value_of_event) {
  const Event& event = likeness.event;
  const std::vector<EventId>& all = events_of(*event.statement);
  if (sorted.size() != all.size()) {
    for (const EventId id : all) sorted.emplace_back(ordered(value_of_event(flow.events[id])), id);
    std::ranges::sort(sorted, {}, &Sorted::value_type::first);
  }
  const double value = ordered(likeness.value);
  const double tolerance = std::isfinite(value) ? likeness.tolerance : 0;
  const auto first =
      std::ranges::lower_bound(sorted, value - tolerance, {}, &Sorted::value_type::first);
  const auto place = static_cast<std::size_t>(first - sorted.begin());
  const auto is_within = [&](std::size_t at) {
    return at < sorted.size() && sorted[at].first <= value + tolerance;
  };
  if (is_within(place + kMostCandidates)) return {Match::Kind::by_chance};
  Match best;
  for (std::size_t at = place; is_within(at) && best.kind != Match::Kind::same_value; ++at) {
    const Event& other = flow.events[sorted[at].second];
    bool fits = true;
    for (std::size_t i = 0; fits && i < likeness.tolerances.size(); ++i) {
      fits = std::isinf(likeness.tolerances[i]) || event.bits(i) == other.bits(i) ||
             std::abs(event.operand(i) - other.operand(i)) <= likeness.tolerances[i];
    }
    if (fits)
      best = {sorted[at].first == value ? Match::Kind::same_value : Match::Kind::near,
              sorted[at].second};
  }
  // Floats are few, and in a large run most of them turn up somewhere.
  if (best.kind == Match::Kind::none || !event.statement->is_float) return best;
  const std::size_t far = std::min(place + kMostCandidates, sorted.size() - 1);
  const std::size_t near = far - std::min(far, 2 * kMostCandidates);
  const double spacing = (sorted[far].first - sorted[near].first) / static_cast<double>(far - near);
  bool has_witness = false;
  for (std::size_t i = 0; i < likeness.tolerances.size(); ++i) {
    has_witness |= std::isfinite(likeness.tolerances[i]) &&
                   event.bits(i) != flow.events[sorted[near].second].bits(i) &&
                   event.bits(i) != flow.events[sorted[far].second].bits(i);
  }
  return far > near && spacing < 100 * tolerance && !has_witness ? Match{Match::Kind::by_chance}
                                                                 : best;
}

const std::vector<const Statement*>& Twins::other_forms_of(const Statement& statement) const {
  std::optional<std::vector<const Statement*>>& forms = other_forms_[statement.number];
  if (forms) return *forms;
  forms.emplace();
  if (!events_of(statement).empty()) return *forms;
  for (const std::vector<EventId>& events : distinct_) {
    const Statement* const other = events.empty() ? nullptr : flow.events[events[0]].statement;
    if (other != nullptr && other->kind == statement.kind && other->shares_line_with(statement))
      forms->push_back(other);
  }
  return *forms;
}

template <class Value>
Match Twins::search_all_forms(std::vector<Sorted>& sorted, const Likeness& likeness,
                              Value value_of_event) {
  Match best = search(sorted[likeness.event.statement->number], likeness, value_of_event);
  for (const Statement* const form : other_forms_of(*likeness.event.statement)) {
    const Likeness by_value{
        flow.events[events_of(*form)[0]], {}, likeness.value, likeness.tolerance};
    const Match match = search(sorted[form->number], by_value, value_of_event);
    if (match.kind > best.kind) best = match;
  }
  return best;
}

Match Twins::by_result(const Likeness& likeness) {
  return search_all_forms(by_result_, likeness, [](const Event& event) { return event.result(); });
}

Match Twins::by_term(const Likeness& likeness) {
  return search_all_forms(by_term_, likeness, term_of);
}

}  // namespace redscope::traced
