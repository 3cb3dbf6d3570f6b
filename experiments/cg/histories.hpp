#pragma once

#include <string>
#include <vector>

#include "plots/report.hpp"

namespace redscope::cg {

/// The residuals of one solve, from iteration 0.
struct History {
  std::string name;  ///< solves of one name share a colour
  std::vector<double> residuals;
};

/// The solves that end with the same bits after as many iterations.
struct FinalResidual {
  double value = 0;
  std::size_t iterations = 0;
  std::vector<std::string> names;
};

/// In rising order of iterations, then of value.
std::vector<FinalResidual> final_residuals(const std::vector<History>& histories);

/// Lists each final residual with its distance in ulps from that of `origin`.
Table final_residual_table(const std::vector<FinalResidual>& finals, const History& origin);

/// The residuals, and how far they are from the first solve's.
Chart history_chart(const std::string& title, const std::vector<History>& histories);

std::vector<Row> history_data(const std::vector<History>& histories);

/// "They end with 3 distinct residuals, up to 12 ulps apart ...".
std::string spread_sentence(const std::vector<FinalResidual>& finals);

}  // namespace redscope::cg
