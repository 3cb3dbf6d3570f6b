#pragma once

#include <string>
#include <vector>

#include "plots/legacy/legacy.hpp"

namespace redscope {

/// "Poisson's equation on 4x4x4 elements of 10 points a side".
std::string cg_problem_text(const Field& problem);

/// One solve.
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

/// With each one's distance from `origin` in ulps.
Table final_residual_table(const std::vector<FinalResidual>& finals, const History& origin);

/// The residuals, and how they part from the first solve's.
Chart history_chart(const std::string& title, const std::vector<History>& histories);

std::vector<Row> history_data(const std::vector<History>& histories);

/// "The final residuals lie within ...".
std::string spread_sentence(const std::vector<FinalResidual>& finals);

}  // namespace redscope
