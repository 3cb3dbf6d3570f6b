#pragma once

#include "analysis/verdict/decision.hpp"
#include "analysis/verdict/paired_calls.hpp"

namespace redscope {

/// The one place that says which reductions were not compared.
struct Uncompared {
  Uncompared(const Experiments& experiments, const PairedCalls& calls,
             const std::vector<std::string>& ignored);

  MissedCalls coverage;
  std::vector<const SiteSummary*>
      unpaired_sites;                        ///< that some setting has, and another never reaches
  std::vector<std::string> uncovered_names;  ///< of calls that can round
  std::uint64_t past_window = 0;
  std::uint64_t before_restart = 0;  ///< that only one run makes
};

/// A wrong result from the MPI library, in any ordinary run.
struct LibraryDefect {
  Why reason;
  const SiteSummary* site;
  std::uint64_t call;
  std::string expected;
  std::string got;
};

std::optional<LibraryDefect> library_defect(const Experiments& experiments);

}  // namespace redscope
