#include "experiments/learning/training_verdict.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "plots/wording.hpp"

namespace redscope::learning {
namespace {

// Chosen thresholds. One seed gives no interval, so there a difference must be a multiple of the
// noise.
constexpr double kLargeShare = 0.01;    // of the baseline's quality
constexpr double kQualityMargin = 1.5;  // over the range of repeated runs
constexpr double kSpreadMargin = 3;

MeanInterval mean_quality(const Trainer& trainer) {
  return mean_over(trainer.by_seed(&TrainingRun::quality)).value_or(MeanInterval{});
}

double quality_range(const Trainer* trainer) {
  if (trainer == nullptr || trainer->sound_runs().empty()) return 0;
  const auto [least, greatest] = std::ranges::minmax(trainer->values(&TrainingRun::quality));
  return greatest - least;
}

/// A contender's quality minus the baseline's.
struct QualityChange {
  const Trainer* trainer;
  MeanInterval change;
  bool is_clear;
  bool is_large;

  [[nodiscard]] double size() const { return std::abs(change.mean); }
};

/// The largest first.
std::vector<QualityChange> quality_changes(const TrainingResult& result, const Trainer& baseline) {
  std::vector<QualityChange> changes;
  for (const Trainer* trainer : result.contenders()) {
    const auto change = difference_between(trainer->by_seed(&TrainingRun::quality),
                                           baseline.by_seed(&TrainingRun::quality));
    if (trainer == &baseline || !change) continue;
    const bool is_large =
        std::abs(change->mean) > kLargeShare * std::abs(mean_quality(baseline).mean);
    const double noise = std::max({quality_range(trainer), quality_range(&baseline),
                                   quality_range(result.with_role(Role::seeds))});
    const bool is_clear = change->repeats > 1
                              ? excludes(*change, 0)
                              : is_large && std::abs(change->mean) > kQualityMargin * noise;
    changes.push_back({trainer, *change, is_clear, is_clear && is_large});
  }
  std::ranges::stable_sort(changes, [](const QualityChange& a, const QualityChange& b) {
    return comes_before(b.size(), a.size());
  });
  return changes;
}

std::string change_sentence(Quality kind, const Trainer& baseline, const QualityChange& found) {
  const auto under = [&](const Trainer& trainer) {
    return fmt::format("{} ({})", quality_text(kind, mean_quality(trainer).mean), trainer.name);
  };
  const bool has_interval = found.change.repeats > 1;
  const std::string change = has_interval ? ": " + quality_change_text(kind, found.change) : "";
  if (found.is_clear) {
    return fmt::format("The {} {} from {} to {}{}", quality_name(kind),
                       found.change.mean < 0 ? "falls" : "rises", under(baseline),
                       under(*found.trainer), change);
  }
  return fmt::format("The {} {} between {} and {}{}", quality_name(kind),
                     has_interval ? "does not clearly differ" : "lies", under(baseline),
                     under(*found.trainer), change);
}

/// Also whether it tells of a large change.
std::pair<Finding, bool> quality_finding(const TrainingResult& result) {
  const Trainer* const baseline = quality_baseline(result);
  if (baseline == nullptr) return {{}, false};
  const Quality kind = result.judged_by;
  const std::vector<QualityChange> changes = quality_changes(result, *baseline);
  if (changes.empty() || changes[0].size() == 0) {
    const MeanInterval quality = mean_quality(*baseline);
    std::string value = quality_text(kind, quality.mean);
    if (quality.repeats > 1)
      value += fmt::format(" ({} to {})", quality_text(kind, quality.low),
                           quality_text(kind, quality.high));
    const std::string subject =
        changes.empty() ? baseline->name + " reaches" : "On average, each reaches";
    return {{fmt::format("{} a {} of {}.", subject, quality_name(kind), value)}, false};
  }
  const auto large = std::ranges::find_if(changes, &QualityChange::is_large);
  const bool has_large = large != changes.end();
  Finding found{change_sentence(kind, *baseline, has_large ? *large : changes[0])};
  if (!has_large && changes.size() > 1)
    found.headline += fmt::format(", the widest of {} gaps", changes.size());
  found.headline += ".";
  if (has_large && large != changes.begin()) {
    const Trainer& widest = *changes[0].trainer;
    found.details =
        fmt::format("A wider gap in the {}, to {} ({}), is not clear.", quality_name(kind),
                    quality_text(kind, mean_quality(widest).mean), widest.name);
  }
  return {found, has_large};
}

std::string spread_relation(const BySeed& spread, const BySeed& trees) {
  const auto ratio = ratio_between(spread, trees);
  // A spread of 0 has no ratio.
  const MeanInterval gap =
      ratio.value_or(difference_between(spread, trees).value_or(MeanInterval{}));
  const double level = ratio ? 1 : 0;
  const double margin = ratio ? kSpreadMargin : 1;
  if (gap.repeats > 1 ? gap.is_above(level) : gap.mean > level * margin) return "more than";
  if (gap.repeats > 1 ? gap.is_below(level) : gap.mean < level / margin) return "less than";
  return "not clearly more or less than";
}

std::string spread_finding(const TrainingResult& result) {
  const auto spread_of = [](const Trainer* trainer) {
    return trainer == nullptr ? std::nullopt : size_over(trainer->spread_by_seed());
  };
  const Trainer* widest = nullptr;
  MeanInterval spread;
  for (const Trainer* trainer : result.contenders()) {
    const auto own = spread_of(trainer);
    if (!own || (widest != nullptr && own->mean <= spread.mean)) continue;
    widest = trainer;
    spread = *own;
  }
  if (widest == nullptr) return "";
  std::string text = spread.mean == 0
                         ? "Runs with the same seed gave the same model"
                         : fmt::format("From run to run, {} moves the model by {} of its size",
                                       widest->name, interval_text(spread));
  const Trainer* const trees = result.with_role(Role::trees);
  const std::uint64_t workers = result.yardstick_workers;
  if (trees != nullptr && workers < 3) {
    text +=
        fmt::format(". Reduction order is not covered: {}, and trees differ from 3 workers on.",
                    workers < 2 ? "one worker reduces nothing" : "two workers have only one sum");
  } else if (const auto by_trees = spread_of(trees)) {
    if (spread.mean > 0)
      text += fmt::format(": {} reduction order does",
                          spread_relation(widest->spread_by_seed(), trees->spread_by_seed()));
    text += fmt::format(". Random trees over {} move it by {}.", counted(workers, "worker"),
                        interval_text(by_trees));
  } else {
    text += ". Reduction order is not covered.";
  }
  if (const auto by_seeds = spread_of(result.with_role(Role::seeds)))
    text += fmt::format(" Another sampling seed moves it by {}.", interval_text(by_seeds));
  return text;
}

std::string divergence_finding(const TrainingResult& result) {
  std::vector<std::string> cases;
  for (const Trainer& trainer : result.trainers) {
    const std::size_t diverged = trainer.runs.size() - trainer.sound_runs().size();
    if (diverged > 0)
      cases.push_back(fmt::format("{} diverged in {} of {}", trainer.name, diverged,
                                  counted(trainer.runs.size(), "run")));
  }
  return cases.empty() ? "" : joined(cases, "; ") + "; try a lower --step.";
}

std::string next_step(const TrainingResult& result) {
  const std::size_t contenders = result.contenders().size();
  if (result.seeds() > 1 || contenders == 0) return "";
  if (result.trainers.size() == 1) return "--runs 3 shows how far the answer moves.";
  return "This is one seed; --repeats 5 gives intervals.";
}

}  // namespace

std::string quality_name(Quality kind) {
  constexpr std::array kNames{"test accuracy", "test RMSE", "cut", "log-likelihood"};
  return kNames[static_cast<std::size_t>(kind)];
}

std::string quality_text(Quality kind, double value) {
  if (kind == Quality::test_accuracy) return fmt::format("{:.2f}%", 100 * value);
  return fmt::format("{:.{}g}", value, kind == Quality::final_log_likelihood ? 8 : 5);
}

std::string quality_change_text(Quality kind, const MeanInterval& change) {
  const bool is_share = kind == Quality::test_accuracy;
  const auto text = [&](double value) { return brief_signed(is_share ? 100 * value : value); };
  std::string mean = text(change.mean) + (is_share ? " points" : "");
  if (change.repeats < 2 || (change.low == 0 && change.high == 0)) return mean;
  return fmt::format("{} ({} to {})", mean, text(change.low), text(change.high));
}

const Trainer* quality_baseline(const TrainingResult& result) {
  const std::vector<const Trainer*> contenders = result.contenders();
  if (contenders.empty()) return nullptr;
  const auto staleness = [](const Trainer* trainer) {
    return std::pair(trainer->median(&TrainingRun::mean_staleness).value_or(0) +
                         trainer->median(&TrainingRun::slack).value_or(0),
                     trainer->name != "serial");
  };
  const Trainer* const freshest = std::ranges::min(contenders, {}, staleness);
  const Trainer* const trees = result.with_role(Role::trees);
  const bool has_yardstick = trees != nullptr && !trees->sound_runs().empty();
  return staleness(freshest).first > 0 && has_yardstick ? trees : freshest;
}

Verdict training_verdict(const TrainingResult& result, const OwnFindings& own) {
  const std::string divergence = divergence_finding(result);
  const auto [quality, is_large] = quality_finding(result);
  std::vector<Finding> findings{own.speed, quality};
  if (is_large && !own.was_asked_for) std::swap(findings[0], findings[1]);
  findings.insert(findings.begin(),
                  {{own.defect},
                   {divergence},
                   {result.is_interrupted ? "Ctrl-C ended the comparison early." : ""}});
  std::erase_if(findings, [](const Finding& finding) { return finding.headline.empty(); });

  constexpr std::size_t kOpeningSentences = 2;
  std::vector<std::string> opening;
  std::vector<std::string> details;
  for (const Finding& finding : findings) {
    (opening.size() < kOpeningSentences ? opening : details).push_back(finding.headline);
    details.push_back(finding.details);
  }
  details.insert(details.end(), {spread_finding(result), next_step(result)});
  const Status status = !divergence.empty() || !own.defect.empty() ? Status::finding
                        : result.is_interrupted                    ? Status::inconclusive
                                                                   : Status::fine;
  return {.status = status, .text = paragraph(opening), .details = paragraph(details)};
}

}  // namespace redscope::learning
