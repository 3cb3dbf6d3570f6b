#include "experiments/learning/training_panels.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "experiments/learning/training_verdict.hpp"
#include "plots/pictures/legend.hpp"
#include "plots/wording.hpp"

namespace redscope::learning {
namespace {

/// The palette's colours besides black, which is the yardsticks'.
constexpr std::size_t kTrainerColours = 6;

std::size_t colour_of(std::size_t position) { return 1 + position % kTrainerColours; }

/// A power of 1,000 that keeps the log-likelihoods along an axis short; 1 for other scores.
double score_unit(const TrainingResult& result) {
  if (result.judged_by != Quality::final_log_likelihood) return 1;
  const double size = std::abs(result.first_run().progress.score.back());
  for (const double unit : {1e9, 1e6, 1e3}) {
    if (size >= unit) return unit;
  }
  return 1;
}

std::string in_unit(const std::string& label, double unit) {
  return unit == 1 ? label
                   : label + " / " + power_of_ten(static_cast<int>(std::lround(std::log10(unit))));
}

/// Few seeds can give a geometric mean an interval of dozens of decades, which would flatten all
/// else.
MeanInterval cut_to_fit(MeanInterval figure, const Axis& axis, std::string& caption) {
  constexpr double kWidest = 1000;
  constexpr std::string_view kRemark = ", cut at 1,000-fold";
  if (!axis.is_logarithmic || figure.repeats < 2 || figure.high <= kWidest * figure.mean)
    return figure;
  figure.low = std::max(figure.low, figure.mean / kWidest);
  figure.high = kWidest * figure.mean;
  if (!caption.ends_with(kRemark)) caption += kRemark;
  return figure;
}

/// A curve through means, with a bar for each interval. `shift` moves a bar off those of other
/// curves.
void add_means(Chart::Panel& panel, Curve curve, const std::map<double, MeanInterval>& means,
               double shift) {
  for (const auto& [setting, whole] : means) {
    const MeanInterval figure = cut_to_fit(whole, panel.y, panel.caption);
    const double x = panel.x.is_logarithmic ? setting * std::exp(shift) : setting + shift;
    curve.points.push_back({x, figure.mean});
    if (figure.repeats > 1)
      panel.curves.push_back(
          {"", curve.colour, Curve::Style::thin, {{x, figure.low}, {x, figure.high}}});
  }
  if (!means.empty()) panel.curves.push_back(std::move(curve));
}

std::string with_key(const std::string& caption, const TrainingResult& result, const char* mark) {
  return result.seeds() < 2 ? caption : fmt::format("{}; {}: 95% intervals", caption, mark);
}

/// A logarithmic axis cannot show a spread of 0.
bool has_spreads(const TrainingResult& result) {
  return std::ranges::any_of(result.trainers,
                             [](const Trainer& trainer) { return trainer.model_spread > 0; });
}

double quality_scale(const TrainingResult& result) {
  return result.judged_by == Quality::test_accuracy ? 100 : 1 / score_unit(result);
}

Quantity quality_quantity(const TrainingResult& result) {
  const Quality kind = result.judged_by;
  const double scale = quality_scale(result);
  const bool is_share = kind == Quality::test_accuracy;
  const bool is_higher_better = is_share || kind == Quality::final_log_likelihood;
  return {
      is_higher_better ? "The answer (higher is better)" : "The answer (lower is better)",
      {is_share ? quality_name(kind) + " in %" : in_unit(quality_name(kind), score_unit(result))},
      [=](const Trainer& trainer) {
        return mean_over(
            trainer.by_seed([=](const TrainingRun& run) { return run.quality * scale; }));
      }};
}

/// For a panel that has no sound run to show.
void add_diverged_runs(Chart::Panel& panel, const TrainingResult& result, Effort against,
                       double unit) {
  panel.caption = "Progress until each diverged";
  for (const Trainer& trainer : result.trainers) {
    if (trainer.is_yardstick()) continue;
    const TrainingRun& run = trainer.runs[0];
    Curve& curve = panel.curves.emplace_back(Curve{trainer.name, colour_of(panel.curves.size())});
    for (std::size_t k = 0; k < run.progress.score.size(); ++k)
      curve.points.push_back({spent(run, against)[k], run.progress.score[k] / unit});
  }
}

Quantity spread_quantity() {
  return {"How far runs end from each other (0 has no mark)",
          {"model's spread", true},
          spread_reading()};
}

}  // namespace

Chart::Panel progress_panel(const TrainingResult& result, Effort against, const Axis& score) {
  const bool is_timed = against == Effort::seconds;
  Chart::Panel panel{with_key(is_timed ? "Progress in time" : "Progress by pass", result, "bands"),
                     {is_timed ? "seconds" : "passes"},
                     score};
  const double unit = score_unit(result);
  panel.y.label = in_unit(score.label, unit);
  for (const Trainer* trainer : result.contenders()) {
    std::map<std::uint64_t, const TrainingRun*> first_runs;
    for (const TrainingRun* run : trainer->sound_runs()) first_runs.try_emplace(run->repeat, run);
    const auto position = static_cast<std::size_t>(trainer - result.trainers.data());
    Curve curve{trainer->name, colour_of(position),
                position < kTrainerColours ? Curve::Style::line : Curve::Style::dashed};
    Curve band{"", curve.colour, Curve::Style::band};
    for (std::size_t k = 0;; ++k) {
      BySeed efforts;
      BySeed scores;
      for (const auto& [repeat, run] : first_runs) {
        if (k >= run->progress.score.size()) continue;
        efforts[repeat] = spent(*run, against)[k];
        scores[repeat] = run->progress.score[k] / unit;
      }
      const auto effort = mean_over(efforts);
      const auto reached = score.is_logarithmic ? size_over(scores) : mean_over(scores);
      if (!effort || !reached) break;
      curve.points.push_back({effort->mean, reached->mean});
      if (reached->repeats > 1) band.points.push_back({effort->mean, reached->low, reached->high});
    }
    if (!band.points.empty()) panel.curves.push_back(std::move(band));
    panel.curves.push_back(std::move(curve));
  }
  if (panel.curves.empty()) add_diverged_runs(panel, result, against, unit);
  return panel;
}

Chart::Panel rows_panel(const TrainingResult& result, const Quantity& quantity) {
  Chart::Panel panel{with_key(quantity.caption, result, "lines"), quantity.axis, {""}};
  for (std::size_t i = 0; i < result.trainers.size(); ++i) {
    const Trainer& trainer = result.trainers[i];
    const auto figure = quantity.reading(trainer);
    if (!figure) continue;
    const auto height = -static_cast<double>(panel.y.ticks.size());
    const std::size_t colour = trainer.is_yardstick() ? 0 : colour_of(i);
    const bool is_zero = figure->mean == 0 && quantity.axis.is_logarithmic;
    panel.y.ticks.emplace_back(height, trainer.name + (is_zero ? ": 0" : ""));
    panel.curves.push_back({"", colour, Curve::Style::points, {{figure->mean, height}}});
    const MeanInterval bar = cut_to_fit(*figure, panel.x, panel.caption);
    if (bar.repeats > 1)
      panel.curves.push_back(
          {"", colour, Curve::Style::line, {{bar.low, height}, {bar.high, height}}});
  }
  return panel;
}

void add_answer_rows(Chart& chart, const TrainingResult& result) {
  if (result.trainers.size() == 1 && result.seeds() == 1) return;

  Chart::Panel& panel = chart.panels.emplace_back(rows_panel(result, quality_quantity(result)));
  if (result.seeds() == 1) {  // so there is a curve for each row
    panel.caption += "; a ring for each run";
    auto row = panel.curves.begin();
    for (const Trainer& trainer : result.trainers) {
      if (trainer.sound_runs().empty()) continue;
      std::vector<Curve::Point>& rings = row++->points;
      const double height = std::exchange(rings, {})[0].y;
      for (const double value : trainer.values(&TrainingRun::quality))
        rings.push_back({value * quality_scale(result), height});
    }
  }
  if (has_spreads(result)) chart.panels.push_back(rows_panel(result, spread_quantity()));
}

Chart::Panel Sweep::panel(const TrainingResult& result, const Quantity& quantity) const {
  Chart::Panel panel{with_key(quantity.caption, result, "bars"), axis, quantity.axis};
  std::map<double, std::string> ticks;
  std::vector<std::string> families;
  for (const Trainer* trainer : result.contenders()) {
    if (const auto x = setting(*trainer))
      ticks[*x] = *x < 1 ? fmt::format("{:.3g}", *x) : brief(*x);
    if (std::ranges::count(families, family(*trainer)) == 0) families.push_back(family(*trainer));
  }
  if (ticks.empty()) return panel;
  panel.x.ticks = {ticks.begin(), ticks.end()};
  const double first = ticks.begin()->first;
  const double last = ticks.rbegin()->first;
  const double shift =
      result.seeds() > 1 ? (axis.is_logarithmic ? std::log(last / first) : last - first) / 120 : 0;

  for (std::size_t i = 0; i < families.size(); ++i) {
    Curve curve{families[i], colour_of(i)};
    std::map<double, MeanInterval> means;
    for (const Trainer* trainer : result.contenders()) {
      const auto figure = quantity.reading(*trainer);
      if (!figure || family(*trainer) != families[i]) continue;
      const auto x = setting(*trainer);
      means[x.value_or(first)] = means[x.value_or(last)] = *figure;
      if (!x) curve.style = Curve::Style::dashed;
    }
    add_means(panel, curve, means,
              shift * (static_cast<double>(i) - static_cast<double>(families.size() - 1) / 2));
  }
  for (const Trainer& trainer : result.trainers) {
    const auto figure = quantity.reading(trainer);
    if (!trainer.is_yardstick() || !figure) continue;
    const bool is_trees = trainer.role == Role::trees;
    add_means(panel, {trainer.name, 0, is_trees ? Curve::Style::dashed : Curve::Style::thin},
              {{first, *figure}, {last, *figure}},
              shift * static_cast<double>(families.size() + 1) / (is_trees ? -2 : 2));
  }
  return panel;
}

void Sweep::add_answers(Chart& chart, const TrainingResult& result) const {
  chart.panels.push_back(panel(result, quality_quantity(result)));
  if (has_spreads(result)) chart.panels.push_back(panel(result, spread_quantity()));
}

}  // namespace redscope::learning
