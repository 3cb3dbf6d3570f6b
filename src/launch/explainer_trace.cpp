// The experiments of `explain` on a program that was built with --trace.

#include <algorithm>

#include "src/launch/explainer.hpp"
#include "src/launch/kept_runs.hpp"
#include "src/launch/tracer.hpp"

namespace redscope {

/// The setting that is farthest from the first, or one that failed.
std::size_t Explainer::setting_to_trace(const Decision& decision) const {
  for (std::size_t index = 1; index < options_.settings(); ++index) {
    if (std::ranges::count(settings_, index, &Setting::index) == 0) return index;
  }
  for (std::size_t i = 1; i < settings_.size() && decision.at != nullptr; ++i) {
    if (std::ranges::count(experiments_.settings[i].ordinary(), decision.at->farthest) > 0)
      return settings_[i].index;
  }
  return options_.settings() - 1;
}

TraceResult Explainer::trace(const Decision& decision) {
  Tracer::Question question{.settings = {},
                            .megabytes = options_.trace_megabytes,
                            .is_bug = decision.verdict == Explanation::not_rounding};
  for (const std::size_t side : {0U, 1U}) {
    TracedSetting& traced = question.settings[side];
    traced.index = side == 0 ? 0 : setting_to_trace(decision);
    if (!options_.over.empty()) traced.name = "with " + options_.shown_over()[traced.index];
    traced.ranks = ranks_[traced.index];
    traced.ends_well = std::ranges::none_of(reruns_->endings(), [&](const RunEnding& ending) {
      return ending.setting == traced.index && !ending.is_directed && ending.status != 0;
    });
    const auto known = std::ranges::find(settings_, traced.index, &Setting::index);
    if (known == settings_.end()) continue;
    traced.threads = runs_of(*known).first->conditions().threads;
    question.is_noisy = question.is_noisy || runs_of(*known).is_noisy;
  }
  if (question.is_bug && decision.at != nullptr && decision.at->kind == Value::Kind::call &&
      decision.at->finding == Finding::beyond) {
    const std::vector<SequencedCall>& calls = judge_->calls().sequence().calls;
    const SequencedCall* const partner =
        judge_->calls().partners_in(*decision.at->farthest).of[decision.at->place];
    question.first_gap = {
        std::max(calls[decision.at->place].number, partner->number),
        static_cast<double>(decision.at->place + 1) /
            static_cast<double>(calls.size() + judge_->calls().sequence().left_out)};
  }
  for (const Value& value : judge_->values()) {
    const bool counts = question.is_bug
                            ? value.finding > Finding::unsettled
                            : value.finding >= Finding::rounding && value.is_computed() &&
                                  value.finding != Finding::unsettled &&
                                  value.finding != Finding::no_digits;
    if (!counts || value.kind > Value::Kind::element) continue;
    question.settings[0].results.push_back({value.reference, value.slack});
    question.settings[1].results.push_back({value.other, value.slack});
  }
  return Tracer(question, source_,
                [&](RunRequest request) {
                  request.how = traced_settings();
                  return reruns_->run_apart(std::move(request));
                })
      .run();
}

void Explainer::add_trace(ExplainResult& result) {
  result.is_traced = is_traced_;
  const Decision decision = judge_->decision(grounds_);
  if (!is_traced_ || decision.verdict == Explanation::same || !reruns_->first_ending().empty() ||
      library_defect(experiments_))
    return;
  if (!options_.from.empty()) {
    result.trace = read_kept_trace(options_.from);
  } else {
    result.trace = trace(decision);
    if (!options_.keep.empty()) keep_trace(options_.keep, *result.trace);
  }
  if (result.trace && !result.trace->origins.empty() &&
      decision.verdict != Explanation::not_rounding)
    grounds_.push_back({Why::traced_origin});
}

}  // namespace redscope
