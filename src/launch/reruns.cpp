#include "src/launch/reruns.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "analysis/observation/run_parts.hpp"
#include "src/launch/interposing.hpp"
#include "support/digest.hpp"

namespace redscope {

namespace fs = std::filesystem;

struct Reruns::Launch {
  Launch(const InterposedCommand& command, const Selection& selection, fs::path where,
         fs::path kept)
      : folder(std::move(where)),
        store(std::move(kept)),
        before(selection, folder),
        run(command.words, command.variables, folder, store) {}

  fs::path folder;
  fs::path store;
  WatchedFiles before;
  CapturedRun run;
};

Reruns::Reruns(const RerunOptions& options, const InterposerSettings& ordinary,
               std::size_t expected)
    : options_(options),
      ordinary_(ordinary),
      expected_(expected),
      time_limit_(options.timeout == 0 ? HUGE_VAL : static_cast<double>(options.timeout)) {
  const Descriptor marker(folders_.store() / "start", O_WRONLY | O_CREAT);
  for (bool is_second = false;; is_second = true) {
    const std::unique_ptr<Launch> first = launch(ordinary, folders_.home, 0);
    std::string ending = wait_for(first->run);
    if (options.timeout == 0)
      time_limit_ = (10 * first->run.seconds() + 10) * static_cast<double>(options.jobs);
    first_ = conclude(*first, ending);
    std::vector<WrittenFile> files = first->before.written([](auto&&...) { return true; });
    // Only a second run tells a log from a file that an earlier run left half written.
    if (!is_second) folders_.note_ordinary_state();
    if (!is_second && std::ranges::any_of(files, &WrittenFile::offset)) continue;
    make_reference(*first, ending, files);
    return;
  }
}

Reruns::~Reruns() {
  if (is_folder_perturbed_) folders_.restore();
}

void Reruns::make_reference(Launch& first, const std::string& ending,
                            const std::vector<WrittenFile>& files) {
  const Selection& selection = options_.selection;
  first_ending_ = ending;
  const bool is_by_test = !selection.test.empty();
  if (const std::string missing = first.before.pattern_without(files);
      !missing.empty() && ending.empty() && !is_by_test) {
    throw UserError("the command did not write " + missing);
  }
  if (options_.needs_many_orders ? !seen_.has_many_orders() : !has_report_) {
    const std::string said = first.run.complaint();
    obstacle_ =
        !seen_.sites.empty()
            ? (std::ranges::any_of(seen_.sites,
                                   [](const SiteSummary& site) { return site.ranks > 2; })
                   ? "the program made no reduction whose order matters"
                   : "no sum ran on more than two ranks, which have only one order; use three or "
                     "more")
        : !ending.empty()
            ? fmt::format("the first run ended with {} before any reduction was reported{}{}",
                          ending, said.empty() ? "" : ". It said: ", said)
        : has_report_ ? "the program made no floating-point reduction that is covered"
                      : fmt::format("nothing was intercepted. {}", kWhyNothingIntercepted);
    return folders_.tidy_after(files, folders_.home);
  }
  const std::vector<WrittenFile> kept = folders_.keep(files);
  folders_.tidy_after(files, folders_.home);
  const std::vector<WrittenFile> all =
      is_by_test ? std::vector<WrittenFile>()
                 : with_streams(selection, first.run.output, first.run.errors, kept);
  reference_.emplace(read_outputs(ending, all, selection, {}), selection);
  std::vector<std::string> changed = files_changed_after(folders_.store() / "start", folders_.home);
  writes_files_ = !files.empty() || !changed.empty();
  if (is_by_test) return;

  std::ranges::transform(all, std::back_inserter(output_names_), &WrittenFile::name);
  if (!selection.has_stdout && fs::file_size(first.run.output) > 0)
    not_compared_.emplace_back(kStdout);
  if (!selection.has_stderr && fs::file_size(first.run.errors) > 0)
    not_compared_.emplace_back(kStderr);
  std::set<fs::path> compared;
  for (const WrittenFile& file : files) compared.insert(file.path.lexically_normal());
  for (std::string& name : changed) {
    if (!compared.contains(folders_.home / name)) not_compared_.push_back(std::move(name));
  }
  for (const auto& [name, state] : first.before.states()) {
    if (!compared.contains((folders_.home / name).lexically_normal()))
      not_compared_.push_back(name + " (the first run did not write it)");
  }
  std::ranges::copy(reference_->left_out(), std::back_inserter(not_compared_));
}

void Reruns::keep_journal() {
  Digest identity;
  identity.add(reference_->digest()).add_text(Document::of(options_.selection).one_line());
  for (const std::string& word : options_.command) identity.add_text(word);
  for (const SiteSummary& site : seen_.sites) identity.add_text(site.id).add(site.calls);
  journal_.emplace(identity.add_text(version()).value());
}

std::unique_ptr<Reruns::Launch> Reruns::launch(InterposerSettings settings, const fs::path& folder,
                                               std::size_t slot) {
  const fs::path store = folders_.store() / fmt::format("run-{}", slot);
  fs::create_directory(store);
  settings.json = store;
  settings.is_quiet = true;
  return std::make_unique<Launch>(InterposedCommand(command_, settings), options_.selection, folder,
                                  store);
}

std::optional<std::string> Reruns::poll(CapturedRun& run) {
  std::optional<std::string> ending = run.poll(time_limit_);
  expected_ = std::max(expected_, launches_ + 1);
  progress_.set_activity(fmt::format("{} of about {} runs done", launches_, expected_));
  const auto own = static_cast<double>(launches_ - resumed_);
  if (!progress_.keep_going(own / static_cast<double>(expected_ - resumed_))) throw Interrupted{};
  const bool is_compared = options_.selection.has_stdout && options_.selection.test.empty();
  if (is_compared && fs::file_size(run.output) > kMostTextBytes)
    throw UserError(
        "the output is over 256 MB; have the command write less, as through grep or tail");
  return ending;
}

std::string Reruns::wait_for(CapturedRun& run) {
  std::optional<std::string> ending;
  while (!ending) ending = poll(run);
  return *ending;
}

/// Runs the user's test, and collects what the interposer saved.
FinishedRun Reruns::conclude(Launch& launch, std::string& ending) {
  if (!options_.selection.test.empty() && ending.empty()) {
    CapturedRun test({"sh", "-c", options_.selection.test}, {}, launch.folder, launch.store,
                     launch.run.output);
    if (const std::string failure = wait_for(test); !failure.empty())
      ending = "a failed test (" + failure + ")";
  }
  ++launches_;
  std::multimap<fs::file_time_type, fs::path> reports;  // a script may launch several jobs
  for (const fs::directory_entry& entry : fs::directory_iterator(launch.store)) {
    if (entry.path().extension() == ".json") reports.emplace(entry.last_write_time(), entry.path());
  }
  FinishedRun finished;
  for (std::uint64_t clock = 0; const auto& [time, path] : reports) {
    const Document report = Document::read(path);
    const bool is_observed = report.kind() == "observe";
    InterposedRun job =
        is_observed ? InterposedRun(report.as<ObserveResult>()) : report.as<PerturbResult>();
    add_parts(job, path);
    fs::remove(path);
    if (job.progress) RunParts(path, job.progress->id).remove();
    if (job.is_unfinished && !job.only_rank) continue;  // its errors and counts depend on timing
    const std::uint64_t start = clock;
    for (RankTrace& trace : job.seen.traces) {
      for (TraceRow& row : trace.window) clock = std::max(clock, row.clock += start);
    }
    finished.seen.merge(job.seen);
    finished.ranks = std::max(finished.ranks, job.run.ranks);
    job.seen.traces.clear();
    if (!is_observed) seen_.merge(job.seen);  // observe also lists the calls on integers
    has_report_ = true;
  }
  return finished;
}

FinishedRun Reruns::read(Launch& launch, std::string ending) {
  const Selection& selection = options_.selection;
  FinishedRun finished = conclude(launch, ending);
  const std::vector<WrittenFile> files =
      launch.before.written([&](const std::string& name, const FileState& state) {
        return folders_.is_ordinary(name, state);
      });
  std::vector<WrittenFile> all;
  if (selection.test.empty())
    all = with_streams(selection, launch.run.output, launch.run.errors, files);
  std::set<std::string> names;
  for (const WrittenFile& file : all) names.insert(file.name);
  for (const std::string& name :
       output_names_) {  // an earlier run's file must not pass for this one's
    if (ending.empty() && !names.contains(name) && command_ == options_.command)
      ending = "no new " + name;
  }
  const fs::path copy = launch.folder == folders_.home ? fs::path() : launch.folder;
  finished.reading =
      reference_->read(read_outputs(ending, all, selection, reference_->text().sources(), copy));
  folders_.tidy_after(files, launch.folder);
  return finished;
}

void Reruns::run(std::span<const InterposerSettings> settings,
                 const std::function<void(std::size_t, FinishedRun)>& take) {
  std::vector<std::unique_ptr<Launch>> slots(options_.jobs);
  std::vector<std::size_t> run_in_slot(slots.size());
  std::vector<fs::path> entries(settings.size());
  std::map<std::size_t, FinishedRun> finished;
  for (std::size_t started = 0, taken = 0, slot = 0; taken < settings.size();
       slot = (slot + 1) % slots.size()) {
    if (!slots[slot] && started < settings.size()) {
      const std::size_t run = run_in_slot[slot] = started++;
      if (journal_) entries[run] = journal_->next_entry(settings[run]);
      if (auto saved = RunJournal::read(entries[run])) {
        if (settings[run].mode != Mode::observe) seen_.merge(saved->seen);
        finished[run] = std::move(*saved);
        ++launches_, ++resumed_;
      } else {
        is_folder_perturbed_ = slots.size() == 1;
        slots[slot] =
            launch(settings[run], slots.size() == 1 ? folders_.home : folders_.copy(slot), slot);
      }
    } else if (const auto ending = slots[slot] ? poll(slots[slot]->run) : std::nullopt) {
      const std::size_t run = run_in_slot[slot];
      finished[run] = read(*std::exchange(slots[slot], nullptr), *ending);
      if (journal_) RunJournal::write(entries[run], finished[run]);
    }
    while (auto next = finished.extract(taken)) take(taken++, std::move(next.mapped()));
  }
}

FinishedRun Reruns::run(const InterposerSettings& settings) {
  FinishedRun only;
  run(std::span(&settings, 1), [&](std::size_t, FinishedRun run) { only = std::move(run); });
  return only;
}

FinishedRun Reruns::finish() {
  expect(1);
  is_folder_perturbed_ = true;  // until it has ended
  const std::unique_ptr<Launch> last = launch(ordinary_, folders_.home, 0);
  FinishedRun finished = read(*last, wait_for(last->run));
  is_folder_perturbed_ = finished.reading.at({}).has_value();
  if (journal_) journal_->remove();
  journal_.reset();
  return finished;
}

void Reruns::describe(RerunResult& result) const {
  result.command = options_.command;
  result.reducer = options_.reducer;
  result.compared = options_.selection;
  result.output_names = output_names_;
  result.not_compared = not_compared_;
  result.obstacle = obstacle_;
  result.launches = launches_;
  result.covered_sites = seen_.sites.size();
  result.covered_calls = seen_.covered_calls();
  result.uncovered = seen_.uncovered;
  if (!folders_.strays_folder.empty()) {
    result.remarks.push_back("Files that the first run did not write were moved to " +
                             folders_.strays_folder.string() + ".");
  }
  if (is_folder_perturbed_) {
    result.remarks.emplace_back(
        "The last run did not end as the first. Files named by --file are the first run's again; "
        "any others may be those of a perturbed run.");
  }
  if (journal_ && exists(journal_->folder)) {
    result.remarks.push_back(
        fmt::format("The same command will go on from here, with the runs saved in {}.",
                    journal_->folder.string()));
  }
}

void Reruns::complete(Baseline& baseline, const std::string& json) const {
  baseline.appended = folders_.logs;
  if (json.empty() || json == "-" || fs::is_other(json)) return;
  const fs::path folder = json + ".fields";
  for (const DataFile& file : reference_->outputs().data) {
    if (file.open == nullptr) continue;
    const std::string name = fmt::format("{}-{}", baseline.kept_files.size() + 1,
                                         fs::path(file.name).filename().string());
    fs::create_directory(folder);
    fs::copy_file(file.path, folder / name, fs::copy_options::overwrite_existing);
    baseline.kept_files.push_back(
        {file.name, folder.filename() / name, digest_of_bytes(file.path)});
  }
}

}  // namespace redscope
