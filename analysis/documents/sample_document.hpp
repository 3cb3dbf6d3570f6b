#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "analysis/family_results.hpp"
#include "analysis/problem.hpp"
#include "support/document.hpp"

namespace redscope {

struct SampleRun {
  RunRecord record;
  std::string source;
  std::string method;  ///< "tuned", "remy", "exhaustive" or "replay"
  bool interrupted = false;
  std::vector<std::string> notes;
  std::vector<FamilyResults> families;
  std::vector<Dealing> dealings = {};  ///< of which the last is reported in full
};

/// Measures the results against the reference, and sets the bounds and estimates beside them.
Json sample_document(const Problem& problem, const SampleRun& run);

}  // namespace redscope
