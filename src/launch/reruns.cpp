#include "src/launch/reruns.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "analysis/compare/baseline.hpp"
#include "analysis/compare/variation.hpp"
#include "src/launch/interposing.hpp"
#include "src/launch/kept_runs.hpp"
#include "support/digest.hpp"

namespace redscope {

namespace fs = std::filesystem;

namespace {

InterposerSettings with_real_clock(InterposerSettings how) {
  how.clock_tick = how.clock_date = 0;
  return how;
}

/// Long enough for a timer of whole seconds to show, and short of most reports of progress.
std::uint64_t long_tick(std::uint64_t reads) {
  constexpr std::uint64_t kWholeRun = 2'500'000'000;
  return std::max(3 * kClockTick, kWholeRun / reads);
}

std::vector<InterposerSettings> at_two_dates(InterposerSettings how, std::uint64_t tick) {
  how.clock_tick = tick;
  std::vector hows{how, how};
  hows[0].clock_date = kDateStep;
  hows[1].clock_date = 2 * kDateStep;
  return hows;
}

FinishedRun finished_run(Reading reading, RunOutput& output) {
  if (output.conditions) output.seen.conditions = output.conditions;
  return {std::move(reading), std::move(output.seen), std::max(output.run.ranks, 1),
          output.ending,      output.programs,        output.clock_reads,
          output.is_traced};
}

}  // namespace

Reruns::Reruns(const RerunOptions& options, RunSource& source,
               const std::vector<InterposerSettings>& firsts)
    : options_(options), source_(source), ordinary_(firsts[0]) {
  for (std::size_t setting = 0; setting < firsts.size(); ++setting)
    source.foresee({firsts[setting], setting});
  RunOutput real = make(with_real_clock(ordinary_), 0);
  first_ending_ = real.ending;
  const std::string missing = select(real).missing;
  if (!missing.empty() && real.ending.empty() && options.selection.test.empty())
    throw UserError("the command did not write " + missing);
  obstacle_ = obstacle_in(real);
  if (!obstacle_.empty()) return;

  std::vector<RunOutput> outputs{make_first(ordinary_, real)};
  first_ending_ = outputs[0].ending;
  for (std::size_t setting = 1; setting < firsts.size(); ++setting) {
    outputs.push_back(make(with_clock(firsts[setting]), setting));
    // A second failure shows that it is neither chance nor the clock's doing.
    if (outputs.back().status != 0)
      source_.release(make(with_real_clock(firsts[setting]), setting));
  }
  make_reference(outputs);
  find_restarts(outputs);
  firsts_.push_back(finished_run({}, outputs[0]));
  for (RunOutput& output : std::span(outputs).subspan(1))
    firsts_.push_back(read(std::move(output)));
  real_ = read(std::move(real));
}

InterposerSettings Reruns::with_clock(InterposerSettings how) {
  if (!has_controlled_clock_) return with_real_clock(how);
  if (!options_.sets_own_dates && how.clock_date == 0)
    how.clock_date = kDateStep * dates_[description_of(how)]++;
  return how;
}

RunOutput Reruns::make(const InterposerSettings& how, std::size_t setting) {
  RunOutput output = source_.run_one({how, setting});
  count(output);
  return output;
}

RunOutput Reruns::run_apart(RunRequest request) {
  request.how = with_clock(*request.how);
  if (options_.timeout > 0) request.time_limit.reset();
  return source_.run_one(request);
}

/// Under the controlled clock, unless that twice ends the program otherwise or changes its work by
/// half, as in a program that runs for a set time.
RunOutput Reruns::make_first(const InterposerSettings& how, const RunOutput& real) {
  const auto is_unlike_real = [&](const RunOutput& output) {
    return (real.status == 0 && output.status != 0) || output.calls > 2 * real.calls ||
           2 * output.calls < real.calls;
  };
  const std::optional<FailedRun> failed_before = failed_run_;
  const std::size_t endings_before = endings_.size();
  RunOutput first = make(with_clock(how), 0);
  if (!is_unlike_real(first)) return first;
  first = make(how, 0);
  if (!is_unlike_real(first)) return first;
  has_controlled_clock_ = false;
  failed_run_ = failed_before;
  endings_.resize(endings_before);
  return make(with_clock(how), 0);
}

void Reruns::count(const RunOutput& output) {
  ++launches_;
  ++made_[{output.setting, output.how}];
  if (!output.how.starts_with("observe")) {  // which also lists the calls on integers
    Observations sites = output.seen;
    sites.traces.clear();
    seen_.merge(sites);
  }
  const bool is_held = output.how.find("--one-thread") != std::string::npos ||
                       output.how.find("--replay") != std::string::npos;
  endings_.push_back({.setting = output.setting,
                      .words = output.status == 0 ? "" : output.ending,
                      .status = output.status,
                      .calls = output.calls,
                      .is_cut_short = output.is_cut_short,
                      .is_crash = output.has_crashed(),
                      .is_directed = output.how.find("--rounding") != std::string::npos,
                      .is_plain = output.how.starts_with("observe") && !is_held});
  if (output.ending.empty() || failed_run_) return;
  failed_run_ = {
      fmt::format("run {}{}, with {}", launches_,
                  options_.over.empty() ? "" : " for " + options_.shown_over()[output.setting],
                  output.ending),
      output.last_errors()};
}

std::string Reruns::obstacle_in(const RunOutput& first) const {
  // With several settings, one that fails may be the finding.
  const bool has_run = first.has_report || first.ending.empty() || options_.settings() > 1;
  if (options_.needs_many_orders ? seen_.has_many_orders() : has_run) return "";
  if (std::ranges::any_of(seen_.sites, [](const SiteSummary& site) { return site.ranks > 2; }))
    return "the program made no reduction whose order matters";
  if (!seen_.sites.empty())
    return "no sum ran on more than two ranks, which have only one order; use three or more";
  if (!first.ending.empty())
    return fmt::format("the first run ended with {} before any reduction was reported",
                       first.ending);
  if (first.is_cut_short && !first.has_report)
    return "the first run's job crashed or was killed, though the launch line ended with status 0";
  if (first.has_report) return "the program made no floating-point reduction that is covered";
  return fmt::format(
      "nothing was intercepted. {}. For a program without MPI, use explain, or vary --rounding",
      kWhyNothingIntercepted);
}

SelectedFiles Reruns::select(const RunOutput& output) const {
  return {output, options_.selection,
          options_.over.empty() ? std::string(kSettingMark) : options_.over[output.setting]};
}

NamesOfRun Reruns::names_in(const SelectedFiles& selected, const RunOutput& output) const {
  NamesOfRun names{selected.names(), {}, std::max(output.run.ranks, 1)};
  if (!options_.over.empty())
    names.settings = {options_.over[output.setting], std::to_string(names.ranks)};
  return names;
}

void Reruns::make_reference(const std::vector<RunOutput>& firsts) {
  std::vector<SelectedFiles> selected;
  std::vector<NamesOfRun> names;
  for (const RunOutput& output : firsts) {
    selected.push_back(select(output));
    list_what_is_left_out(output, selected.back());
    // A run that failed early has not written all its files.
    if (names.empty() || output.ending.empty()) names.push_back(names_in(selected.back(), output));
  }
  std::vector<PairedFile> files = paired_files(selected[0], names[0], shared_templates(names));
  std::vector<std::string> known;
  for (PairedFile& file : files) {
    known.push_back(file.name);
    file.has_partner = true;
    if (file.parts[0].appended_at) appended_.push_back(file.name);
  }
  for (const NamesOfRun& other : std::span(names).subspan(1)) {
    const auto paired = pair_names(other, known);
    for (PairedFile& file : files)
      file.has_partner = file.has_partner && paired.contains(file.name);
  }
  const Selection& selection = options_.selection;
  reference_.emplace(read_outputs(firsts[0], files, selection, nullptr), selection);
  if (selection.test.empty()) output_names_ = names_of(selection, firsts[0], files);
  std::ranges::copy(reference_->left_out(), std::back_inserter(not_compared_));
}

void Reruns::find_restarts(std::vector<RunOutput>& firsts) {
  for (const RunOutput& output : std::span(firsts).subspan(1)) {
    if (!firsts[0].ending.empty() || !output.ending.empty()) continue;
    FoundRestart found = find_restart(firsts[0], reference_->text(), output,
                                      [&] { return outputs_of(output).text; });
    restarts_[output.setting] = static_cast<const Restart&>(found);
    if (options_.selection.has_all_files) checkpoints_.merge(found.checkpoints);
  }
  if (checkpoints_.empty()) return;
  for (RunOutput& output : firsts) leave_out_checkpoints(output);
  appended_.clear();
  not_compared_.clear();
  make_reference(firsts);
}

void Reruns::leave_out_checkpoints(RunOutput& output) const {
  std::erase_if(output.files, [&](const WrittenFile& file) {
    if (checkpoints_.contains(file.origin))
      output.not_kept.push_back(file.name + " (a checkpoint)");
    return checkpoints_.contains(file.origin);
  });
}

void Reruns::list_what_is_left_out(const RunOutput& output, const SelectedFiles& selected) {
  const Selection& selection = options_.selection;
  if (!selection.test.empty()) return;
  std::vector<std::string> names;
  if (!selection.has_stdout && file_size(output.standard_output()) > 0) names.emplace_back(kStdout);
  if (!selection.has_stderr && file_size(output.standard_error()) > 0) names.emplace_back(kStderr);
  std::ranges::copy(selected.left_out, std::back_inserter(names));
  std::ranges::copy(output.not_kept, std::back_inserter(names));
  const std::set<std::string> listed(not_compared_.begin(), not_compared_.end());
  std::ranges::copy_if(names, std::back_inserter(not_compared_),
                       [&](const std::string& name) { return !listed.contains(name); });
}

Outputs Reruns::outputs_of(const RunOutput& output) const {
  const SelectedFiles selected = select(output);
  const std::vector<std::string> known = file_names_in(reference_->outputs());
  const std::vector<PairedFile> files = paired_files(selected, names_in(selected, output), known);
  Outputs outputs = read_outputs(output, files, options_.selection, &reference_->outputs());
  if (restarts_.contains(output.setting)) outputs.restart = restarts_.at(output.setting);
  return outputs;
}

Reading Reruns::compare(RunOutput& output) {
  const Selection& selection = options_.selection;
  leave_out_checkpoints(output);
  // A file that the user asked for must be there. Any other that is missing is a difference.
  if (output.ending.empty() && !selection.has_all_files && selection.test.empty()) {
    const std::string missing = select(output).missing;
    if (!missing.empty()) output.ending = "no new " + missing;
  }
  Reading reading = reference_->read(outputs_of(output));
  source_.release(output);
  return reading;
}

FinishedRun Reruns::read(RunOutput output) {
  Reading reading = compare(output);
  return finished_run(std::move(reading), output);
}

void Reruns::keep_journal(const fs::path& parent) {
  Digest identity;
  identity.add(reference_->digest()).add_text(Document::of(options_.selection).one_line());
  for (const std::string& word : options_.command) identity.add_text(word);
  for (const SiteSummary& site : seen_.sites) identity.add_text(site.id).add(site.calls);
  journal_.emplace(parent,
                   identity.add_text(fs::current_path().native()).add_text(version()).value());
}

void Reruns::run(std::span<const InterposerSettings> hows,
                 const std::function<void(std::size_t, FinishedRun)>& take, std::size_t setting) {
  std::map<std::size_t, FinishedRun> finished;
  std::size_t taken = 0;
  const auto pass_on = [&] {
    while (auto next = finished.extract(taken)) take(taken++, std::move(next.mapped()));
  };
  std::vector<RunRequest> requests;
  std::vector<std::pair<std::size_t, fs::path>> places;  // of each request: in `hows`, and on disk
  for (std::size_t i = 0; i < hows.size(); ++i) {
    const InterposerSettings how = with_clock(hows[i]);
    const fs::path entry = journal_ ? journal_->next_entry(hows[i]) : fs::path();
    if (std::optional<FinishedRun> saved = RunJournal::read(entry)) {
      if (hows[i].mode != Mode::observe) seen_.merge(saved->seen);
      finished[i] = std::move(*saved);
      ++launches_;
      ++resumed_;
    } else {
      requests.push_back({how, setting});
      places.emplace_back(i, entry);
    }
  }
  pass_on();
  source_.run(requests, [&](std::size_t request, RunOutput output) {
    const auto& [place, entry] = places[request];
    count(output);
    finished[place] = read(std::move(output));
    if (journal_) RunJournal::write(entry, finished[place]);
    pass_on();
  });
}

FinishedRun Reruns::run(const InterposerSettings& how, std::size_t setting) {
  FinishedRun only;
  run(
      std::span(&how, 1), [&](std::size_t, FinishedRun run) { only = std::move(run); }, setting);
  return only;
}

void Reruns::have_made(RunRequest request) {
  request.how = with_clock(*request.how);
  if (made_[{request.setting, description_of(*request.how)}]++ == 0) source_.run_one(request);
}

void Reruns::foresee(const InterposerSettings& how, std::size_t setting) {
  source_.foresee({with_clock(how), setting});
}

void Reruns::foresee_retimed(const InterposerSettings& how, std::size_t setting,
                             std::uint64_t reads) {
  for (const InterposerSettings& one : at_two_dates(how, long_tick(reads))) foresee(one, setting);
}

Reruns::Retimed Reruns::retime(const InterposerSettings& how, std::size_t setting,
                               std::uint64_t reads, std::uint64_t calls) {
  const std::optional<FailedRun> failed_before = failed_run_;
  const std::size_t endings_before = endings_.size();
  for (const std::uint64_t tick : {long_tick(reads), 2 * kClockTick}) {
    Retimed retimed{at_two_dates(how, tick), {}};
    for (const InterposerSettings& one : retimed.hows) retimed.runs.push_back(run(one, setting));
    const auto calls_in = [&](std::size_t run) { return retimed.runs[run].seen.covered_calls(); };
    const bool do_both_fail =
        first_ending_.empty() && std::ranges::all_of(retimed.runs, &FinishedRun::has_failed);
    if (!do_both_fail && (calls_in(0) == calls || calls_in(0) != calls_in(1))) return retimed;
    failed_run_ = failed_before;
    endings_.resize(endings_before);
  }
  return {};
}

void Reruns::learn_clock_effects(Variation& variation,
                                 const std::vector<const Reading*>& same_ticks) {
  const FinishedRun& first = firsts_[0];
  const Retimed retimed = first.clock_reads == 0
                              ? Retimed()
                              : retime(ordinary_, 0, first.clock_reads, first.seen.covered_calls());
  ClockRuns runs{&first.reading, {}, same_ticks, &real_->reading};
  for (const FinishedRun& run : retimed.runs) runs.retimed.push_back(&run.reading);
  ClockEffects effects;
  effects.add(*reference_, runs);
  variation.set_clock_effects(std::move(effects));
  for (const Reading* reading : runs.retimed) variation.add_repeat(0, *reading);
  variation.add_repeat(0, real_->reading);
}

void Reruns::drop_journal() {
  if (journal_) journal_->remove();
  journal_.reset();
}

void Reruns::describe(RerunResult& result) const {
  result.command = options_.command;
  result.reducer = options_.reducer;
  result.compared = options_.selection;
  result.output_names = output_names_;
  result.not_compared = not_compared_;
  result.obstacle = obstacle_;
  result.failed_run = failed_run_;
  result.launches = launches_;
  result.covered_sites = seen_.sites.size();
  result.covered_calls = seen_.covered_calls();
  result.uncovered = seen_.uncovered;
  result.remarks = source_.remarks();
  if (!has_controlled_clock_) {
    result.remarks.emplace_back(
        "A controlled clock changes what this program does. The runs had the real one, so their "
        "timings "
        "count as differences.");
  }
  if (journal_ && exists(journal_->folder)) {
    result.remarks.push_back(
        fmt::format("The same command will go on from here, with the runs saved in {}.",
                    journal_->folder.string()));
  }
}

/// Tells a result of few digits from a banner, by a run in which every reduction gives a far other
/// result. Empty if that run cannot be made.
std::optional<bool> Reruns::follows_reductions() {
  InterposerSettings how = options_.ordinary();
  how.reducer = "exact";
  how.flip = kEveryResult;
  try {
    RunOutput output = source_.run_one({with_clock(how)});
    return !compare(output).spots().empty();
  } catch (const MissingRun&) {
    return std::nullopt;
  } catch (const Interrupted&) {
    return std::nullopt;
  }
}

void Reruns::complete(Baseline& baseline, const std::string& json) {
  baseline.appended = appended_;
  if (json.empty() || !options_.selection.test.empty()) return;
  if (!has_evident_result(baseline) && endings_[0].calls > 0)
    baseline.follows_reductions = follows_reductions();
  if (json == "-" || fs::is_other(json)) return;
  const fs::path folder = json + ".fields";
  for (const DataFile& file : reference_->outputs().data) {
    if (file.open == nullptr) continue;
    for (const fs::path path : file.paths) {
      const std::string name =
          fmt::format("{}-{}", baseline.kept_files.size() + 1, path.filename().string());
      fs::create_directory(folder);
      fs::copy_file(path, folder / name, fs::copy_options::overwrite_existing);
      baseline.kept_files.push_back({file.name, folder.filename() / name, digest_of_bytes({path})});
    }
  }
}

}  // namespace redscope
