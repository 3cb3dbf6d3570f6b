#include "experiments/approx/flips/flip_rates.hpp"
#include "plots/error_bars.hpp"

namespace redscope::approx {
namespace {

using Protected = FlipsResult::Protected;

/// Those that are shown to make silent errors rarer, left at most 1 in 100 of them, and raised no
/// false alarm; the cheapest first.
std::vector<const Protected*> good_protections(const FlipsResult& result) {
  const Protected& none = result.protections[0];
  std::vector<const Protected*> good;
  for (const Protected& other : result.protections) {
    if (flips_with(Effect::silent, other) <= flips_with(Effect::silent, none) / 100 &&
        silent_rate(other).is_below(silent_rate(none).low) &&
        other.counts.false_alarms + other.counts.other_false_alarms == 0)
      good.push_back(&other);
  }
  std::ranges::stable_sort(good, {}, &Protected::cost);
  return good;
}

std::string protection_sentence(const FlipsResult& result) {
  const std::vector<const Protected*> good = good_protections(result);
  if (good.empty()) {
    return "No protection tried is shown to remove nearly all of those without a false alarm.";
  }
  const Protected& best = *good[0];
  std::string text = fmt::format(
      "The cheapest protection that removed nearly all of those is {}: it leaves {}, or {}, and "
      "takes {} as long",
      best.name, flips_with(Effect::silent, best), error_bars::text(silent_rate(best), "%"),
      error_bars::text(time_ratio(best), " times"));
  if (const std::uint64_t crashes = flips_with(Effect::crash, best); crashes > 0)
    text += fmt::format(", but {} of its solves gave no answer", crashes);
  if (good.size() > 1 && !time_ratio(*good[1]).is_above(time_ratio(best).high))
    text += fmt::format("; it is not shown to be cheaper than {}", good[1]->name);
  return text + ".";
}

/// Sets the learned detector beside the one that has a bound, if both ran.
std::string detector_sentence(const FlipsResult& result) {
  const auto learned = std::ranges::find(result.protections, "learned", &Protected::name);
  const auto bound = std::ranges::find(result.protections, "anomaly", &Protected::name);
  if (learned == result.protections.end() || bound == result.protections.end()) return "";
  if (learned->counts.harmful == 0) return "";
  const MeanInterval ours = rate_of(learned->counts.caught, learned->counts.harmful);
  const MeanInterval theirs = rate_of(bound->counts.caught, bound->counts.harmful);
  return fmt::format(
      "Of the harmful flips, learned catches {} and anomaly {}{}.", error_bars::text(ours, "%"),
      error_bars::text(theirs, "%"),
      ours.is_above(theirs.high) || ours.is_below(theirs.low) ? "" : ", which shows no difference");
}

Row effects_header(const char* corner) {
  Row header{corner};
  for (const Effect effect : kEffects) header.emplace_back(name(effect));
  return header;
}

Table target_table(const Protected& none) {
  Table table{"Without protection, by what was struck", {effects_header("struck")}, Shown::on_page};
  for (std::size_t t = 0; t < kTargets.size(); ++t) {
    Row& row = table.rows.emplace_back(Row{std::string(name(kTargets[t]))});
    for (const EffectCounts& effect : none.counts.effects)
      row.push_back(std::to_string(effect.by_target[t]));
  }
  return table;
}

Table worth_table(const FlipsResult& result) {
  Table table{"The chance of a right answer against its cost",
              {{"protection", "right", "95% interval", "time", "95% interval"}}};
  for (const Protected& protection : result.protections) {
    const MeanInterval right = right_rate(protection);
    const MeanInterval time = time_ratio(protection);
    table.rows.push_back(
        {protection.name, fmt::format("{:.2f}%", right.mean),
         fmt::format("{:.2f} to {:.2f}", right.low, right.high), fmt::format("{:.2f}x", time.mean),
         time.repeats > 1 ? fmt::format("{:.2f} to {:.2f}", time.low, time.high) : ""});
  }
  return table;
}

Table alarm_table(const FlipsResult& result) {
  const auto cell = [](std::uint64_t hits, std::uint64_t trials) {
    if (trials == 0) return std::string();
    const MeanInterval rate = rate_of(hits, trials);
    return fmt::format("{}/{} ({}-{}%)", hits, trials, brief(rate.low), brief(rate.high));
  };
  Table table{"Alarms, with 95% intervals",
              {{"protection", "harmful flips caught", "false alarms", "on other b"}}};
  for (std::size_t i = 1; i < result.protections.size(); ++i) {
    const FlipCounts& counts = result.protections[i].counts;
    table.rows.push_back({result.protections[i].name, cell(counts.caught, counts.harmful),
                          cell(counts.false_alarms, counts.clean_runs),
                          cell(counts.other_false_alarms, counts.other_clean_runs)});
  }
  return table;
}

}  // namespace

Verdict verdict_of(const FlipsResult& result) {
  const Protected& none = result.protections[0];
  Verdict verdict{result.is_interrupted ? Status::inconclusive : Status::fine,
                  fmt::format("Without protection, {} of {} flips corrupt the answer silently: {}.",
                              flips_with(Effect::silent, none), all_flips(none),
                              error_bars::text(silent_rate(none), "%"))};
  if (result.protections.size() > 1 && flips_with(Effect::silent, none) > 0)
    verdict.text += " " + protection_sentence(result);
  verdict.details = detector_sentence(result);
  return verdict;
}

Report report_of(const FlipsResult& result) {
  const Protected& none = result.protections[0];
  Report report;
  report.is_verdict_first = true;
  report.title =
      fmt::format("{} in {}", counted(all_flips(none), "bit flip"), problem_text(result.problem));
  report.facts = {{"clean", fmt::format("{} to a tolerance of {:g}; random trees move x by {}",
                                        counted(result.iterations, "iteration"),
                                        result.problem.tolerance, brief(result.noise))}};
  if (result.repeats > 1)
    report.facts.push_back({"seeds", counted(result.repeats) + ", whose counts are added"});
  Table effects{"Effects", {effects_header("protection")}};
  for (const Protected& protection : result.protections) {
    Row& row = effects.rows.emplace_back(Row{protection.name});
    for (const Effect effect : kEffects)
      row.push_back(std::to_string(flips_with(effect, protection)));
  }
  report.data = effects.rows;
  report.tables = {effects, worth_table(result)};
  if (result.protections.size() > 1) report.tables.push_back(alarm_table(result));
  report.tables.push_back(target_table(none));
  const std::vector<const Protected*> good = good_protections(result);
  report.figures.emplace_back(flips_chart(report.title, result, good.empty() ? nullptr : good[0]));
  report.notes.emplace_back(
      "Not covered: flips in the operator's data, in checkpoints, in the checks and in the "
      "program's control.");
  if (result.is_interrupted) report.notes.emplace_back("Ctrl-C ended the campaign early.");
  report.verdict = verdict_of(result);
  return report;
}

}  // namespace redscope::approx
