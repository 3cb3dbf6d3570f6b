#include "experiments/approx/tuning/trials.hpp"

#include <fmt/core.h>

#include "experiments/approx/tuning/loop_profile.hpp"
#include "plots/wording.hpp"
#include "src/compiler/loop_runtime/schedule.hpp"
#include "src/input/number_parser.hpp"
#include "src/launch/outputs/selected_files.hpp"
#include "support/batch.hpp"
#include "support/characters.hpp"
#include "support/files.hpp"
#include "support/stopwatch.hpp"
#include "support/user_error.hpp"

namespace redscope::approx {
namespace {

/// The word after the last `key`, as in "quality 1.5" or "Quality: 1.5"; NaN if it is no number.
std::optional<double> number_after(const std::string& output, const std::string& key) {
  const std::string text = lower_case(output);
  const std::size_t at = text.rfind(key);
  if (at == std::string::npos) return std::nullopt;
  const std::size_t start = std::min(text.find_first_not_of(" \t:=", at + key.size()), text.size());
  const auto number = parse_real(text.substr(start, text.find_first_of(" \t\r\n", start) - start));
  return number ? number->value : NAN;
}

double last_word_in(const std::string& output) {
  const std::string text = output.substr(0, output.find_last_not_of(" \t\r\n") + 1);
  const auto number = parse_real(text.substr(text.find_last_of(" \t\r\n=:") + 1));
  return number ? number->value : NAN;
}

double median_time(std::vector<double> seconds) {
  std::ranges::sort(seconds);
  return seconds[(seconds.size() - 1) / 2];
}

}  // namespace

Trials::Trials(Tunable tunable) : tunable_(std::move(tunable)) {
  if (tunable_.is_built_in) {
    progress_.emplace("tuning", true);
  } else {
    live_runs_.emplace(tunable_.runs);
  }
}

Trials::Outcome Trials::launch_built_in(const RunRequest& request) {
  const Batch batch{
      {tunable_.runs.command_for(request.setting)}, 1, *request.time_limit, request.variables};
  Finished run;
  if (!batch.run([&](std::size_t, const Finished& finished) { run = finished; },
                 [&](double) { return progress_->keep_going(0); })) {
    throw Interrupted{};
  }
  return {run.seconds,
          NAN,
          run.output,
          {},
          {},
          run.status == 0 ? "" : run.ending(),
          run.errors.substr(0, 500)};
}

Trials::Outcome Trials::launch(const RunRequest& request) {
  const RunOutput run = live_runs_->run_one(request);
  Outcome outcome{run.seconds,
                  NAN,
                  contents_of(run.standard_output()),
                  {},
                  {},
                  run.status == 0 ? "" : Finished{run.status, 0, "", ""}.ending(),
                  run.last_errors()};
  run.make_comparable(outcome.printed);
  const SelectedFiles selected(run, tunable_.runs.selection, tunable_.runs.over[request.setting]);
  if (run.ending.empty() && !selected.missing.empty())
    outcome.failure = "nothing written to " + selected.missing;
  for (const auto& [name, file] : selected.files)
    outcome.files[name] = contents_of(run.folder / file.copy, file.appended_at.value_or(0));
  live_runs_->release(run);
  return outcome;
}

Trials::Outcome Trials::run(const std::string& knobs, const std::string& input, Variables variables,
                            const std::optional<InterposerSettings>& how) {
  variables["REDSCOPE_KNOBS"] = knobs;
  const double limit = tunable_.time_limit > 0 ? tunable_.time_limit
                       : knobs.empty()         ? HUGE_VAL
                                               : 3 * longest_plain_ + 2;
  const std::vector<std::string>& inputs = tunable_.runs.over;
  const auto setting = static_cast<std::size_t>(std::ranges::find(inputs, input) - inputs.begin());
  const RunRequest request{how, setting, std::move(variables), limit};
  Outcome outcome = live_runs_ ? launch(request) : launch_built_in(request);
  if (knobs.empty()) longest_plain_ = std::max(longest_plain_, outcome.seconds);
  const double own_seconds = number_after("\n" + outcome.printed, "\nseconds").value_or(NAN);
  if (own_seconds > 0) outcome.seconds = own_seconds;
  if (!outcome.failure.empty()) return outcome;
  std::vector<std::string> patterns = tunable_.runs.selection.ignored;
  if (own_seconds > 0) patterns.emplace_back("^(seconds|Seconds|SECONDS)");
  const Patterns ignored(patterns);
  if (tunable_.runs.selection.files.empty()) {
    outcome.quality = number_after(outcome.printed, "quality")
                          .value_or(tunable_.takes_last_word ? last_word_in(outcome.printed) : NAN);
    if (std::isnan(outcome.quality)) outcome.output.add({kStdout}, outcome.printed, ignored);
  }
  for (const auto& [name, text] : outcome.files) outcome.output.add({name}, text, ignored);
  return outcome;
}

Trials::Outcome Trials::run_plain(const std::string& input, const Variables& variables) {
  Outcome plain = run("", input, variables);
  if (plain.failure.empty()) return plain;
  throw UserError(fmt::format("without knobs, the run must succeed, but it had {}{}", plain.failure,
                              plain.errors.empty() ? "" : ": " + plain.errors));
}

Trials::Baseline& Trials::baseline_of(const std::string& input) {
  if (const auto known = baselines_.find(input); known != baselines_.end()) return known->second;
  const Outcome first = run_plain(input);  // which also warms the caches
  const Outcome second = run_plain(input);
  Baseline plain{first.quality, {}, {second.seconds, run_plain(input).seconds}};
  if (!std::isfinite(plain.quality)) {
    std::array<Printout, 3> clocked;
    for (std::uint64_t date = 0; date < clocked.size(); ++date) {
      constexpr std::uint64_t kLongTick = 10'000'000;
      InterposerSettings how;
      how.mode = Mode::observe;
      how.clock_tick = date == 0 ? kClockTick : kLongTick;
      how.clock_date = date * kDateStep;
      clocked[date] = run("", input, {}, how).output;
    }
    plain.gauge.emplace(first.output, clocked);
    if (plain.gauge->results() == 0 ||
        (tunable_.takes_last_word && tunable_.runs.selection.files.empty())) {
      throw UserError(
          "without knobs, the run must print \"quality NUMBER\" or its results; "
          "name a file that holds them with --file");
    }
  }
  TriedKnobs itself;
  score(itself, second, plain);
  if (!itself.failure.empty() || itself.error > kUsableShareOfBudget * tunable_.budget) {
    const auto worst = plain.gauge ? plain.gauge->worst_of(second.output) : std::nullopt;
    throw UserError(fmt::format(
        "two runs without knobs differ {}, so no error can be measured{}",
        itself.failure.empty() ? "by " + brief(100 * itself.error) + "%"
                               : "(" + itself.failure + ")",
        worst ? "; --ignore leaves out lines such as: " + printable(worst->line.substr(0, 100))
              : ""));
  }
  return baselines_[input] = std::move(plain);
}

void Trials::score(TriedKnobs& tried, const Outcome& outcome, const Baseline& plain) const {
  tried.failure = outcome.failure;
  if (!tried.failure.empty()) return;
  if (plain.gauge) {
    const std::optional<OutputGauge::Worst> worst = plain.gauge->worst_of(outcome.output);
    if (!worst) tried.failure = "other lines in its output";
    if (worst) tried.error = std::max(tried.error, worst->error);
    return;
  }
  if (!std::isfinite(outcome.quality)) {
    tried.failure = "no finite quality";
    return;
  }
  const double change = outcome.quality - plain.quality;
  const bool is_no_loss = change == 0 || (tunable_.is_lower_better && change < 0);
  const double error = is_no_loss ? 0 : std::abs(change / plain.quality);
  if (tried.quality && error <= tried.error) return;
  tried.error = error;
  tried.quality = outcome.quality;
  tried.plain_quality = plain.quality;
}

TriedKnobs Trials::try_once(const std::string& knobs, const std::vector<std::string>& inputs) {
  TriedKnobs tried{knobs, ""};
  std::vector<double> ratios;
  for (const std::string& input : inputs) {
    const Baseline& plain = baseline_of(input);
    const Outcome outcome = run(knobs, input);
    score(tried, outcome, plain);
    ratios.push_back(median_time(plain.seconds) / outcome.seconds);
    if (!tried.failure.empty() || tried.error > 4 * tunable_.budget) break;
  }
  tried.speedup = mean_of_ratios(ratios).mean;
  return tried;
}

TriedKnobs Trials::time_in_turns(const std::string& knobs, const std::vector<std::string>& inputs,
                                 std::size_t repeats) {
  TriedKnobs tried{knobs, ""};
  if (knobs.empty()) return tried;
  std::vector<double> ratios;
  while (ratios.size() < repeats || ratios.size() % inputs.size() != 0) {
    const std::string& input = inputs[ratios.size() % inputs.size()];
    Baseline& plain = baseline_of(input);
    plain.seconds.push_back(run_plain(input).seconds);
    const Outcome outcome = run(knobs, input);
    score(tried, outcome, plain);
    if (!tried.failure.empty()) return tried;
    ratios.push_back(plain.seconds.back() / outcome.seconds);
  }
  tried.timings = mean_of_ratios(ratios);
  tried.speedup = tried.timings->mean;
  return tried;
}

std::optional<std::vector<ProfiledLoop>> Trials::profile(const std::vector<std::string>& inputs) {
  const std::filesystem::path folder = live_runs_->shared_folder("profile");
  // A short program gives few samples, so its profiles are pooled.
  constexpr double kMostPoolingSeconds = 10;
  const Stopwatch stopwatch;
  do {
    for (const std::string& input : inputs) run_plain(input, {{loops::kProfileVariable, folder}});
    if (std::filesystem::is_empty(folder)) return std::nullopt;
  } while (!has_enough_samples(folder) && stopwatch.seconds() < kMostPoolingSeconds);
  return hot_loops_in(folder);
}

std::set<std::string> Trials::knobs_read(const std::string& knobs, const std::string& input) {
  baseline_of(input);
  const std::string log = live_runs_->shared_folder("knobs") / "read";
  run_plain(input, {{"REDSCOPE_KNOBS_READ", log}});
  const Outcome outcome = run(knobs, input, {{"REDSCOPE_KNOBS_READ", log}});
  // That is how the runtime of --perforate refuses a knob.
  if (const std::string own = "redscope: ";
      !outcome.failure.empty() && outcome.errors.starts_with(own))
    throw UserError(outcome.errors.substr(own.size(), outcome.errors.find('\n') - own.size()));
  if (!std::filesystem::exists(log)) return {};
  const std::vector<std::string> names = loops::fields_of(contents_of(log), '\n');
  return {names.begin(), names.end() - 1};
}

void Trials::describe(TuneResult& result) const {
  double squares = 0;
  std::size_t freedom = 0;
  for (const auto& [input, plain] : baselines_) {
    const double mean = mean_of_ratios(plain.seconds).mean;
    for (const double seconds : plain.seconds) squares += std::pow(std::log(seconds / mean), 2);
    freedom += plain.seconds.size() - 1;
  }
  if (baselines_.empty()) return;
  result.timing_noise = std::sqrt(squares / static_cast<double>(freedom));
  if (const std::optional<OutputGauge>& gauge = baselines_.begin()->second.gauge) {
    result.measure = fmt::format(
        "the worst column among {} in {}", counted(gauge->results(), "number"),
        tunable_.runs.selection.files.empty() ? kStdout
                                              : joined(tunable_.runs.selection.files, ", "));
    result.timings_left_out = gauge->timing_lines();
  }
}

}  // namespace redscope::approx
