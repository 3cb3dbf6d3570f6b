#pragma once

#include <array>
#include <optional>

#include "analysis/observation/observations.hpp"

namespace redscope {

/// A statement of the user's program.
struct SourcePlace {
  std::string file;  ///< as the compiler was given it
  std::uint64_t line = 0;
  std::string function;
  std::string text;  ///< empty if the file cannot be read
};

/// One write on a value's way to the statement that used it.
struct Handover {
  enum class Kind { computed, constant, copied, received, reduced, awaited };

  Kind kind = Kind::computed;
  SourcePlace place;
  std::uint64_t rank = 0;
  std::uint64_t thread = 0;
  std::uint64_t visit = 0;  ///< to that statement in its thread, from 1; 0 if it is not known
  /// The statements that its thread has run since, if that is the thread of the use.
  std::optional<std::uint64_t> statements_ago;
  std::optional<std::uint64_t> reductions_before;  ///< on its rank
};

constexpr auto words_of(Handover::Kind) {
  return std::array{"computed", "constant", "copied", "received", "reduced", "awaited"};
}

struct WrongOperand {
  std::string name;  ///< such as u[i - 1]; empty if it has none
  double value = 0;
  std::optional<double> other;          ///< what the other run had there
  std::vector<Handover> history;        ///< the latest write first; empty if none was seen
  std::vector<Handover> other_history;  ///< of `other`
};

/// What the evidence shows about an origin.
enum class Symptom {
  stale_halo,      ///< it was received, and its sender has computed the right value since
  not_awaited,     ///< it was read from the buffer of a receive that was not yet complete
  not_exchanged,   ///< another rank computed the right value, and this one did not come from there
  never_set,       ///< no traced statement or receive wrote it, where one did in the other run
  other_thread,    ///< another thread wrote it, where the same thread had its own value
  one_per_rank,    ///< it differs between ranks, and was one number in the other run
  unfinished_sum,  ///< it is a sum, minimum or maximum of other terms than the other run's
  narrowed,        ///< the statement rounds a double to a float
  only_here,       ///< the other run never runs this statement
  more_visits,     ///< the other run runs it less often, and never on these operands
};

constexpr auto words_of(Symptom) {
  return std::array{"stale-halo",   "not-awaited",    "not-exchanged", "never-set", "other-thread",
                    "one-per-rank", "unfinished-sum", "narrowed",      "only-here", "more-visits"};
}

/// A statement at which two runs part in a way that lasts.
struct Origin {
  SourcePlace place;
  std::uint64_t first_line = 0;      ///< of `context`
  std::vector<std::string> context;  ///< the source around it
  std::vector<Frame> stack;          ///< only the first origin has one
  std::string run;                   ///< the one that it is in, such as "with 4"
  std::string other_run;
  std::uint64_t rank = 0;
  std::uint64_t thread = 0;
  std::uint64_t visit = 0;              ///< in that thread, from 1
  std::uint64_t reductions_before = 0;  ///< on that rank
  std::optional<SourcePlace> last_reduction;
  std::vector<std::pair<std::string, std::int64_t>> indices;  ///< the integer variables there
  double result = 0;
  std::optional<double> other_result;
  std::optional<WrongOperand> operand;
  std::vector<Symptom> symptoms;
  std::uint64_t visits = 0;  ///< in the whole run, over all ranks
  std::uint64_t other_visits = 0;
  std::uint64_t descendants = 0;  ///< the recorded results that differ because of it
};

/// What comparing the statements of two traced runs has shown.
struct TraceResult {
  enum class Outcome {
    origin,       ///< `origins` has one or more
    rounding,     ///< whatever lasts is within rounding
    unsure,       ///< differences last, but rounding may have led to them
    no_origin,    ///< results differ, but no floating-point statement starts that
    too_little,   ///< the runs share too few statements to compare
    vanished,     ///< the difference does not show in the recorded runs
    run_failed,   ///< a run that recorded ended badly, where the others did not
    not_reached,  ///< it starts before the earliest stretch that was recorded
  };

  Outcome outcome = Outcome::no_origin;
  std::vector<Origin> origins;    ///< the likeliest first
  std::vector<SourcePlace> sums;  ///< where rounding enters, if that is the outcome
  std::uint64_t statements = 0;   ///< that the run of `spread` ran, over all ranks
  std::uint64_t compared = 0;     ///< those in the last recorded stretch
  std::uint64_t runs = 0;
  std::string spread_run;
  /// Along the whole run, from a sample: how many statements have run, the share of results that
  /// differ from the other run's at all, and the share that differ in the first eight digits.
  std::vector<std::array<double, 3>> spread;
  /// Along the recorded stretch: how many statements have run, and the share of results that
  /// differ because of the first origin.
  std::vector<std::array<double, 2>> descent;
  std::optional<double> origin_at;  ///< on the same axis
};

constexpr auto words_of(TraceResult::Outcome) {
  return std::array{"origin",     "rounding", "unsure",     "no-origin",
                    "too-little", "vanished", "run-failed", "not-reached"};
}

void map_value(Mapping& json, Origin& origin);

/// But for `origins`, which the document of `explain` has at its top.
void map_value(Mapping& json, TraceResult& result);

}  // namespace redscope
