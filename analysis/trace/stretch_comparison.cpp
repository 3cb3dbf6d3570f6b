#include "analysis/trace/stretch_comparison.hpp"

#include <algorithm>
#include <cmath>
#include <future>

#include "analysis/trace/origin_evidence.hpp"

namespace redscope::traced {
namespace {

constexpr std::size_t kMostOrigins = 4;

/// A stretch that starts late takes up earlier differences all through its first part.
constexpr double kFirstPart = 0.15;

/// One for each run, side by side.
template <class Thing, class Make>
std::array<std::unique_ptr<Thing>, 2> for_both(Make make) {
  std::future<std::unique_ptr<Thing>> first = std::async(std::launch::async, make, 0);
  std::unique_ptr<Thing> second = make(1);
  return {first.get(), std::move(second)};
}

bool are_apart(const Event& a, const Event& b) {
  return a.result() != b.result() && !(std::abs(a.result() / b.result() - 1) < 1e-6);
}

class Comparison {
 public:
  Comparison(const RecordedRun& reference, const RecordedRun& other, const Statements& statements,
             double drift)
      : runs_{&reference, &other},
        statements_(statements),
        drift_(drift),
        flows_(for_both<Flow>([&](std::size_t run) {
          return std::make_unique<Flow>(runs_[run]->recording, statements);
        })),
        results_{results_in(0), results_in(1)},
        twins_(for_both<Twins>(
            [&](std::size_t run) { return std::make_unique<Twins>(*flows_[run], statements); })),
        blames_(for_both<Blame>([&](std::size_t run) {
          return std::make_unique<Blame>(*flows_[run], *twins_[1 - run], statements, drift,
                                         runs_[run]->are_wrong
                                             ? events_giving(*flows_[run], results_[run])
                                             : std::vector<EventId>());
        })) {}

  StretchFinding run() {
    const bool is_cut_off = flows_[0]->ends_early || flows_[1]->ends_early;
    found_.is_whole = !is_cut_off && !flows_[0]->starts_late && !flows_[1]->starts_late;
    found_.compared = blames_[1]->compared;
    found_.shares_too_little =
        std::ranges::all_of(
            blames_,
            [](const auto& blame) { return blame->matched == 0 && blame->compared > 1000; }) ||
        flows_[0]->events.empty() != flows_[1]->events.empty();
    if (found_.shares_too_little) return found_;
    const bool has_leads = !runs_[0]->leads.empty() || !runs_[1]->leads.empty();
    for (const std::size_t run : {0U, 1U}) {
      candidates_[run] = has_leads ? find_forebears(*blames_[run], runs_[run]->leads)
                                   : find_candidates(*blames_[run], results_[run], is_cut_off);
    }
    for (std::size_t run = 0; run < 2 && !found_.is_whole; ++run) drop_work_done_elsewhen(run);
    list_sums();
    if (!flows_[1]->ends_early) found_.feeders = statements_feeding(*flows_[1], results_[1]);

    const std::size_t run = run_at_fault();
    if (candidates_[run].empty() && found_.is_whole) look_at_results();
    if (candidates_[run].empty()) return found_;
    for (const std::size_t in : {run, 1 - run}) {
      // What only the longer run does, such as the steps before a restart, is no candidate.
      if (in != run && flows_[in]->events.size() > flows_[run]->events.size() / 4 * 5) continue;
      for (const Candidate& candidate : candidates_[in]) take(in, candidate);
    }
    return found_;
  }

 private:
  /// A race prints another wrong value in each run. That is found where the other run prints its
  /// own.
  [[nodiscard]] std::vector<DifferingResult> results_in(std::size_t run) const {
    constexpr std::size_t kMostPrints = 8;  // each takes a search
    const Flow& own = *flows_[run];
    const Flow& other = *flows_[1 - run];
    std::vector<DifferingResult> results = runs_[run]->results;
    if (!events_giving(own, results).empty()) return results;
    std::size_t prints = 0;
    for (const EventId id : events_giving(other, runs_[1 - run]->results)) {
      if (other.events[id].statement->kind != StatementKind::prints) continue;
      if (++prints > kMostPrints) break;
      for (const EventId same : same_visits(own, other, id)) {
        if (are_apart(own.events[same], other.events[id]))
          results.push_back({own.events[same].result()});
      }
    }
    return results;
  }

  [[nodiscard]] const Statement& statement_of(std::size_t run, const Candidate& candidate) const {
    return *flows_[run]->events[candidate.event].statement;
  }

  [[nodiscard]] bool uses_unfinished_sum(std::size_t run, const Candidate& candidate) const {
    return statement_of(run, candidate).is_reduction() ||
           std::ranges::any_of(flows_[run]->writers_of(candidate.event), [&](EventId writer) {
             return blames_[run]->is_part_of_sum(writer);
           });
  }

  /// Where one sweep is longer than a stretch, the runs record different parts of it.
  void drop_work_done_elsewhen(std::size_t run) {
    const Flow& flow = *flows_[run];
    std::map<const Statement*, std::array<int, 2>> tallies;  // of those that it lacks, and has
    for (EventId id = 0; id < flow.events.size() && !candidates_[run].empty(); ++id) {
      const Source* const source = blames_[run]->source_of(id);
      if (source == nullptr || flow.events[id].statement->kind != StatementKind::computes) continue;
      if (const std::optional<bool> is_there = runs_[run]->is_in_other_run(flow.events[id]))
        ++tallies[flow.events[source->event].statement][*is_there ? 1 : 0];
    }
    std::erase_if(candidates_[run], [&](const Candidate& candidate) {
      const auto [lacked, had] = tallies[&statement_of(run, candidate)];
      return had >= 3 && had > 19 * lacked;
    });
  }

  /// The reference, if the other run only lacks some of its work.
  [[nodiscard]] std::size_t run_at_fault() const {
    if (candidates_[0].empty()) return 1;
    if (candidates_[1].empty()) return 0;
    return &statement_of(0, candidates_[0][0]) != &statement_of(1, candidates_[1][0]) &&
                   uses_unfinished_sum(1, candidates_[1][0]) &&
                   !uses_unfinished_sum(0, candidates_[0][0])
               ? 0
               : 1;
  }

  /// Where both runs compute the same values, one may still print them in other places.
  void look_at_results() {
    if (runs_[1]->results.empty()) return;
    const std::vector<EventId> prints = events_giving(*flows_[1], {runs_[1]->results[0]});
    found_.has_vanished =
        prints.empty() && !events_giving(*flows_[1], {runs_[0]->results[0]}).empty();
    for (const EventId id : prints) {
      const Event& event = flows_[1]->events[id];
      const std::vector<EventId> alike = same_visits(*flows_[0], *flows_[1], id);
      if (event.statement->kind != StatementKind::prints || alike.empty() ||
          blames_[1]->share[id] > 1e-9 || !are_apart(flows_[0]->events[alike[0]], event))
        continue;
      candidates_[1].push_back({id});
      return;
    }
  }

  void list_sums() {
    std::set<std::pair<std::string, std::uint64_t>> listed;
    for (const std::size_t run : {1U, 0U}) {
      for (const std::uint32_t number : blames_[run]->rounding_statements) {
        const Statement& statement = statements_[number];
        if (statement.running < 0 || neutral_for(statement) != 0 ||
            !listed.emplace(statement.file, statement.line).second)
          continue;
        SourcePlace place = files_.place_of(statement);
        place.line = statement.line;  // as --include counts it
        if (!place.text.starts_with('#') && !place.text.starts_with("!$"))
          found_.sums.push_back(place);
      }
    }
  }

  void take(std::size_t run, const Candidate& candidate) {
    if (found_.origins.size() == kMostOrigins) return;
    const Sides sides{*blames_[run], *blames_[1 - run], *twins_[1 - run]};
    const Parting as_found = parting_at(sides, candidate.event);
    const Parting earliest = traced_back(sides, as_found);
    if (found_.origins.empty()) look_at_first(run, candidate, earliest);
    for (const Parting& parting : {earliest, as_found}) {
      const Statement& statement = *flows_[run]->events[parting.event].statement;
      if (found_.origins.size() == kMostOrigins ||
          !lines_.emplace(statement.file, statement.line).second)
        continue;
      Origin& origin = found_.origins.emplace_back(describe_origin(sides, parting, files_));
      origin.descendants = candidate.descendants;
      origin.run = runs_[run]->name;
      origin.other_run = runs_[1 - run]->name;
    }
  }

  void look_at_first(std::size_t run, const Candidate& candidate, const Parting& parting) {
    const Flow& flow = *flows_[run];
    const Event& event = flow.events[parting.event];
    found_.first_visit = {run,
                          event.statement->folder,
                          {.stack_rank = flow.rank_of(parting.event),
                           .stack_thread = flow.stream_of(parting.event).thread,
                           .stack_key = event.statement->key,
                           .stack_visit = event.visit()}};
    found_.origin_at = static_cast<double>(parting.event) / static_cast<double>(flow.events.size());
    for (std::size_t i = 0; i < event.statement->operands.size(); ++i) {
      if (parting.wrong_operand.value_or(i) == i &&
          flow.maker_of(parting.event, i) == kBeforeStretch)
        found_.leads.push_back(event.operand(i));
    }
    found_.may_start_earlier =
        flow.starts_late && (found_.origin_at < kFirstPart || !found_.leads.empty());
    found_.leads.push_back(flow.events[candidate.event].result());
    if (is_beyond_rounding(run, candidate, parting)) {
      for (const std::size_t in : {0U, 1U})
        found_.last_visits[in] = last_visits(*blames_[in], candidates_[in]);
      found_.is_proof = candidate.reaches_result || found_.takes_over(found_.feeders);
    }
    std::erase_if(found_.leads, [](double value) {
      return value == std::ldexp(std::trunc(std::ldexp(value, 8)), -8);
    });
    if (found_.leads.empty())
      found_.may_start_earlier = false;  // a round value could be any other's
    follow_descent(run, statement_of(run, candidate));
  }

  /// The noise is only an estimate, so this rules out all that it may have misjudged: an earlier
  /// branch, a long sum, and a library's routine.
  [[nodiscard]] bool is_beyond_rounding(std::size_t run, const Candidate& candidate,
                                        const Parting& parting) const {
    const Flow& flow = *flows_[run];
    const Event& event = flow.events[parting.event];
    if (drift_ > 0 || found_.may_start_earlier || blames_[run]->first_doubt < candidate.event ||
        uses_unfinished_sum(run, candidate) || event.statement->kind != StatementKind::computes)
      return false;
    for (const Statement* const form : twins_[1 - run]->other_forms_of(*event.statement)) {
      if (twins_[run]->events_of(*form).empty())
        return false;  // the builds split that line otherwise
    }
    for (std::size_t i = 0; i < event.statement->operands.size(); ++i) {
      const EventId maker = flow.maker_of(parting.event, i);
      if (parting.wrong_operand.value_or(i) == i && !is_event(maker) && maker != kOpenReceive &&
          event.bits(i) != 0 && event.statement->operands[i].source != Operand::Source::integer)
        return false;
    }
    for (const EventId writer : flow.writers_of(candidate.event)) {
      if (is_event(writer) && flow.events[writer].result() != 0 &&
          blames_[run]->share[writer] > (flow.events[writer].statement->is_float ? 1e-4 : 1e-10))
        return false;
    }
    return true;
  }

  void follow_descent(std::size_t run, const Statement& statement) {
    const Flow& flow = *flows_[run];
    const std::size_t bins = std::clamp<std::size_t>(flow.events.size() / 50, 1, 20);
    for (std::size_t bin = 0; bin < bins; ++bin) {
      double compared = 0;
      double descended = 0;
      for (auto id = static_cast<EventId>(flow.events.size() * bin / bins);
           id < flow.events.size() * (bin + 1) / bins; ++id) {
        if (!flow.events[id].statement->is_compared()) continue;
        const Source* const source = blames_[run]->source_of(id);
        ++compared;
        descended += source != nullptr && flow.events[source->event].statement == &statement &&
                             !blames_[run]->is_only_kept(id)
                         ? 1
                         : 0;
      }
      if (compared > 0)
        found_.descent.push_back(
            {(static_cast<double>(bin) + 0.5) / static_cast<double>(bins), descended / compared});
    }
  }

  const std::array<const RecordedRun*, 2> runs_;
  const Statements& statements_;
  const double drift_;
  const std::array<std::unique_ptr<Flow>, 2> flows_;
  const std::array<std::vector<DifferingResult>, 2> results_;
  const std::array<std::unique_ptr<Twins>, 2> twins_;
  const std::array<std::unique_ptr<Blame>, 2> blames_;
  std::array<std::vector<Candidate>, 2> candidates_;
  std::set<std::pair<std::string, std::uint64_t>> lines_;  // of the origins
  SourceFiles files_;
  StretchFinding found_;
};

}  // namespace

bool StretchFinding::takes_over(const std::set<const Statement*>& statements) const {
  return std::ranges::all_of(last_visits, [&](const auto& of_run) {
    Visits total;
    for (const auto& [statement, visits] : of_run) {
      if (!statements.contains(statement)) continue;
      total.all += visits.all;
      total.descended += visits.descended;
    }
    return total.descended > total.all / 5;
  });
}

StretchFinding compare_stretches(const RecordedRun& reference, const RecordedRun& other,
                                 const Statements& statements, double drift) {
  return Comparison(reference, other, statements, drift).run();
}

}  // namespace redscope::traced
