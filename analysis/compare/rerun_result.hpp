#pragma once

#include "analysis/observation/observations.hpp"
#include "support/document.hpp"

namespace redscope {

/// What the commands that run a program many times all save.
struct RerunResult : Result {
  std::vector<std::string> command;
  std::string reducer;
  std::string obstacle;  ///< why nothing could be tried, if so
  std::uint64_t launches = 0;
  std::uint64_t covered_sites = 0;
  std::uint64_t covered_calls = 0;
  std::vector<UncoveredCalls> uncovered;
};

inline void map_reruns(Mapping& json, RerunResult& result) {
  map_header(json, result);
  json("command", result.command);
  json("reducer", result.reducer);
  json.unless_empty("obstacle", result.obstacle);
  json("launches", result.launches);
  json("uncovered", result.uncovered);
  Mapping covered = json.member("covered");
  covered("sites", result.covered_sites);
  covered("calls", result.covered_calls);
}

}  // namespace redscope
