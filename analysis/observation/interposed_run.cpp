#include "analysis/observation/interposed_run.hpp"

#include <algorithm>

#include "analysis/observation/run_parts.hpp"

namespace redscope {

void map_value(Mapping& json, SavedProgress& progress) {
  json("id", progress.id);
  json("seconds", progress.seconds);
  json("ranks", progress.ranks);
}

static void map_what_was_seen(Mapping& json, InterposedRun& result) {
  map_value(json, result.seen);
  json("only_rank", result.only_rank);
  json.unless_empty("unfinished", result.is_unfinished);
  json("progress", result.progress);
}

void map_value(Mapping& json, InterposedRun& result) {
  map_header(json, result);
  map_what_was_seen(json, result);
}

void map_value(Mapping& json, ObserveResult& result) {
  map_value(json, static_cast<InterposedRun&>(result));
  if (result.seen.traces.empty()) json("traces", result.seen.traces);  // `observe` always has it
  json.unless_empty("only_float_sums", result.traces_only_float_sums);
}

void map_value(Mapping& json, PerturbResult::Flip& flip) {
  json("target", flip.target);
  json("call", flip.call);
  json("rank", flip.rank);
  json("struck", flip.has_struck);
  if (!flip.has_struck) return;
  json("element", flip.element);
  json("bit", flip.bit);
}

void map_value(Mapping& json, PerturbResult& result) {
  map_header(json, result);
  json("reducer", result.reducer);
  json("elsewhere", result.elsewhere);
  json("chosen_sites", result.chosen_sites);
  json("fixed_sites", result.fixed_sites);
  map_what_was_seen(json, result);
  json("flip", result.flip);
}

std::string PerturbResult::unreached_sites() const {
  std::string ids;
  for (const auto* list : {&chosen_sites, &fixed_sites}) {
    for (const std::string& id : *list) {
      if (std::ranges::count(seen.sites, id, &SiteSummary::id) == 0)
        ids += (ids.empty() ? "" : ", ") + id;
    }
  }
  if (ids.empty()) return "";
  return "Site " + ids +
         " was never reached, so nothing was changed there. An id holds for one build and one "
         "--depth; run redscope blame or observe again.";
}

ObserveResult read_observed(const std::string& path) {
  const Document document = Document::read(path);
  if (document.kind() != "observe") throw UserError(path + " is not a result of redscope observe");
  try {
    auto result = document.as<ObserveResult>();
    add_parts(result, path);
    return result;
  } catch (const UserError& error) {
    throw UserError(path + ": " + error.what());
  }
}

}  // namespace redscope
