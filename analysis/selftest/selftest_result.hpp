#pragma once

#include <string>
#include <vector>

#include "support/document.hpp"

namespace redscope {

struct Check {
  std::string name;
  bool is_required = true;  ///< else the standard leaves it open, and a failure is no defect
  bool passed = true;
  std::string expected;
  std::string got;
  std::string where = {};  ///< the first case that failed

  [[nodiscard]] bool is_defect() const { return is_required && !passed; }
};

inline void map_value(Mapping& json, Check& check) {
  json("name", check.name);
  json("required", check.is_required);
  json("passed", check.passed);
  json("expected", check.expected);
  json("got", check.got);
  json.unless_empty("where", check.where);
}

/// Whether an MPI library's reductions give the right answers.
struct SelftestResult : Result {
  SelftestResult() : Result{"selftest"} {}

  std::vector<Check> checks;
};

inline void map_value(Mapping& json, SelftestResult& result) {
  map_header(json, result);
  json("checks", result.checks);
}

}  // namespace redscope
