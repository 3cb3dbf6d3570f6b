#include "experiments/cg/results.hpp"

#include <fmt/ranges.h>

#include "plots/any_result.hpp"
#include "plots/wording.hpp"

namespace redscope::cg {

std::string problem_text(const SolveSettings& settings) {
  if (const auto& matrix = settings.matrix) {
    return fmt::format("{} ({}, {} nonzeros)", matrix->file, counted(matrix->rows, "row"),
                       counted(matrix->entries));
  }
  constexpr std::array kTitles{"Poisson's equation", "Nekbone's problem",
                               "Nekbone's untimed problem"};
  return fmt::format("{} on {} elements of {} points a side",
                     kTitles[static_cast<std::size_t>(settings.problem)],
                     fmt::join(settings.elements, "x"), settings.points);
}

void map_value(Mapping& json, MatrixFacts& matrix) {
  json("file", matrix.file);
  json.unless_empty("rhs", matrix.rhs);
  json("rows", matrix.rows);
  json("entries", matrix.entries);
  json("duplicates", matrix.duplicates);
  json("factored", matrix.is_factored);
}

void map_value(Mapping& json, SolveSettings& settings) {
  json("matrix", settings.matrix);
  if (settings.matrix) {
    json.derived("name", std::string("matrix"));
  } else {
    json("name", settings.problem);
    json("elements", settings.elements);
    json("points", settings.points);
  }
  json("preconditioner", settings.preconditioner);
  json("most_iterations", settings.most_iterations);
  json.unless_empty("tolerance", settings.tolerance);
}

void map_value(Mapping& json, Solve& solve) {
  json("reducer", solve.reducer);
  json("seed", solve.seed);
  json("ending", solve.ending);
  if (solve.ending == StopReason::wrong_sum) json("cause", solve.cause);
  json("seconds_per_iteration", solve.seconds_per_iteration);
  json("solution_error", solve.solution_error);
  json("true_residual", solve.true_residual);
  json("residuals", solve.residuals);
  json.require(solve.has_failed() || !solve.residuals.empty(), "residuals", "at least one number");
}

void map_value(Mapping& json, CgResult& result) {
  map_header(json, result);
  json("problem", result.problem);
  json("sums_checked", result.sums_checked);
  json("interrupted", result.interrupted);
  if (!result.solves.empty()) {
    json.derived("residuals", result.solves[0].residuals);
    json.derived("seconds_per_iteration", result.solves[0].seconds_per_iteration);
  }
  json("runs", result.solves);
}

void map_value(Mapping& json, AlgorithmRun& run) {
  json("name", run.name);
  json("outcome", run.outcome);
  if (run.outcome != AlgorithmOutcome::right) {
    json("cause", run.cause);
    return;
  }
  json("residuals", run.residuals);
  json.require(!run.residuals.empty(), "residuals", "at least one number");
}

void map_value(Mapping& json, ClusterResult& result) {
  map_header(json, result);
  json("problem", result.problem);
  json("platform", result.platform);
  json("simulated_ranks", result.simulated_ranks);
  json("algorithms", result.algorithms);
  json("interrupted", result.interrupted);
}

}  // namespace redscope::cg

namespace redscope {

void add_cg_kinds(std::vector<Kind>& kinds) {
  kinds.insert(kinds.end(), {kind_of<cg::CgResult>(), kind_of<cg::ClusterResult>()});
}

}  // namespace redscope
