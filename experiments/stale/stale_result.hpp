#pragma once

#include "experiments/learning/training_result.hpp"
#include "experiments/stale/clockings.hpp"
#include "plots/report.hpp"

namespace redscope::learning {

struct StaleResult : TrainingResult {
  StaleResult() : TrainingResult("stale", "redscope-stale") {}

  [[nodiscard]] bool is_lda() const { return judged_by == Quality::final_log_likelihood; }

  std::optional<Experiment> experiment;
  Stragglers stragglers = Stragglers::none;

  // Of the first run.
  std::uint64_t max_staleness = 0;
  std::uint64_t bytes_sent = 0;
  std::vector<std::vector<std::string>> top_words;  ///< of each topic of LDA
};

inline void map_value(Mapping& json, StaleResult& result) {
  map_training(json, result);
  json("experiment", result.experiment);
  json("stragglers", result.stragglers);
  json("max_staleness", result.max_staleness);
  json("bytes_sent", result.bytes_sent);
  if (result.is_lda()) json.derived("log_likelihood", result.first_run().progress.score);
  json.unless_empty("top_words", result.top_words);
}

/// A read that lacked more work than its bound is a finding.
Verdict verdict_of(const StaleResult& result);
Report report_of(const StaleResult& result);

}  // namespace redscope::learning
