#include "analysis/compare/diff.hpp"

#include "analysis/observation/frame_names.hpp"

namespace redscope {

void map_value(Mapping& json, GapJump& jump) {
  json("calls", jump.calls);
  json("before", jump.before);
  json("after", jump.after);
}

/// A call that was not made is saved as null.
void map_value(Mapping& json, std::optional<DescribedCall>& call) {
  if (json.is_reading() && json.json() != nullptr) call.emplace();
  if (call) map_value(json, *call);
}

void map_value(Mapping& json, DiffResult::Run& run) {
  json("file", run.file);
  json("ranks", run.ranks);
  json("mpi_library", run.mpi_library);
  json("ended_early", run.has_ended_early);
  json("uncovered", run.uncovered);
  json.unless_empty("loose_extremes", run.has_loose_extremes);
}

void map_value(Mapping& json, DiffResult& result) {
  map_header(json, result);
  json("runs", result.runs);
  FirstDifference& first = result.first;
  json("cause", first.cause);
  json("matching_calls", first.matching_calls);
  json.unless_empty("calls", first.calls);
  json.require(first.calls.empty() || first.calls.size() == 2, "calls", "a pair");
  if (!first.calls.empty()) {
    Mapping last_match = json.member("last_match");
    map_value(last_match, first.last_match);
  }
  json("rank", first.rank);
  json("uncompared_calls", first.uncompared_calls);
  json("gap", first.gap);
  json("jump", first.jump);
  json.unless_empty("incidental_gap", first.has_incidental_gap);
  json.unless_empty("incidental", first.incidental);
  json.require(first.incidental.empty() || first.incidental.size() == 2, "incidental", "a pair");
  json.unless_empty("user_op", first.is_users_op);
}

DiffResult diff(const std::array<std::string, 2>& files, const RunRecord& run) {
  std::array observed{read_observed(files[0]), read_observed(files[1])};
  DiffResult result;
  result.run = run;
  for (std::size_t i = 0; i < 2; ++i) {
    name_frames(observed[i].seen.sites);  // a quiet run has no names yet
    const RunConditions conditions = observed[i].seen.conditions.value_or(RunConditions());
    result.runs[i] = {
        files[i],
        observed[i].run.ranks,
        observed[i].run.mpi_library,
        observed[i].only_rank.has_value(),
        observed[i].seen.uncovered,
        conditions.has_order_dependent_extreme && !observed[i].seen.has_site_of(JoinKind::extreme)};
  }
  result.first = first_difference(observed[0], observed[1]);
  return result;
}

}  // namespace redscope
