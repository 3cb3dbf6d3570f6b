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

/// The distinct names, in the order in which they come.
std::vector<std::string> names_in(const std::vector<History>& histories);

/// Of the name at this place in `names_in`. Only the first is black.
inline std::size_t history_colour(std::size_t place) { return place == 0 ? 0 : 1 + place % 6; }

/// The residuals, and how far they are from the first solve's.
Chart history_chart(const std::string& title, const std::vector<History>& histories);

std::vector<Row> history_data(const std::vector<History>& histories);

/// "end with 3 distinct residuals, up to 12 ulps apart ...".
std::string spread_words(const std::vector<FinalResidual>& finals);

}  // namespace redscope::cg
