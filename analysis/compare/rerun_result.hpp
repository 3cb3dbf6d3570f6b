#pragma once

#include "analysis/compare/selection.hpp"
#include "analysis/observation/observations.hpp"
#include "support/document.hpp"

namespace redscope {

struct FailedRun {
  std::string name;    ///< such as "run 3, with 4"
  std::string errors;  ///< the last lines of its standard error
};

inline void map_value(Mapping& json, FailedRun& run) {
  json("name", run.name);
  json("errors", run.errors);
}

/// What the commands that run a program many times all save.
struct RerunResult : Result {
  std::vector<std::string> command;
  std::string reducer;
  std::optional<Selection> compared;      ///< a result of the first release lacks it
  std::vector<std::string> output_names;  ///< the streams and files that were compared
  std::vector<std::string> not_compared;  ///< those that the first run wrote besides
  std::vector<std::string> remarks;       ///< sentences on the user's files and the runs'
  std::string obstacle;                   ///< why nothing could be tried, if so
  std::optional<FailedRun> failed_run;    ///< the first
  std::uint64_t launches = 0;
  std::uint64_t covered_sites = 0;
  std::uint64_t covered_calls = 0;
  std::vector<UncoveredCalls> uncovered;
};

inline void map_reruns(Mapping& json, RerunResult& result) {
  map_header(json, result);
  map_command(json, "command", result.command);
  json.unless_empty("reducer", result.reducer);
  json("compared", result.compared);
  json.unless_empty("output_names", result.output_names);
  json.unless_empty("not_compared", result.not_compared);
  json.unless_empty("remarks", result.remarks);
  json.unless_empty("obstacle", result.obstacle);
  json("failed_run", result.failed_run);
  json("launches", result.launches);
  json("uncovered", result.uncovered);
  Mapping covered = json.member("covered");
  covered("sites", result.covered_sites);
  covered("calls", result.covered_calls);
}

}  // namespace redscope
