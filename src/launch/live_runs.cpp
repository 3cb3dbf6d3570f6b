#include "src/launch/live_runs.hpp"

#include <fmt/core.h>

#include <utility>

#include "analysis/compare/printout.hpp"
#include "analysis/observation/process_record.hpp"
#include "analysis/observation/run_parts.hpp"
#include "analysis/trace/trace_format.hpp"
#include "src/launch/carried_variables.hpp"
#include "src/launch/guard/path.hpp"
#include "src/launch/interposing.hpp"
#include "src/launch/kept_runs.hpp"
#include "src/launch/named_files.hpp"
#include "src/launch/outputs/file_names.hpp"
#include "support/user_error.hpp"

namespace redscope {
namespace {

namespace fs = std::filesystem;

constexpr const char* kMpiFolderVariable = "OMPI_MCA_orte_tmpdir_base";

std::string free_of_links(const std::string& path) {
  const std::string whole = fs::weakly_canonical(fs::absolute(path));
  return whole.substr(0, whole.find_last_not_of('/') + 1);
}

std::vector<std::string> direct_paths(const RerunOptions& options) {
  std::vector<std::string> paths;
  for (const std::string& path : options.written_through) paths.push_back(free_of_links(path));
  if (!options.keep.empty()) paths.push_back(free_of_links(options.keep));
  return paths;
}

/// Such as ~/.cache and ~/.nv, where libraries keep compiled kernels and fonts.
bool is_cache(const std::string& name) {
  const char* const own = std::getenv("HOME");
  const char* const cache = std::getenv("XDG_CACHE_HOME");
  return (own != nullptr && *own != '\0' && name.starts_with(free_of_links(own) + "/.")) ||
         (cache != nullptr && *cache != '\0' && guard::is_within(name, free_of_links(cache)));
}

/// Open MPI's folder for a job. Its daemon may still be tidying that after the run.
bool is_of_mpi(const std::string& name) {
  static const Patterns kSessionFolder({R"(/ompi\.[^/]+/(pid|jf)\.[0-9]+/)"});
  return kSessionFolder.is_any_in(name);
}

void move_file(const fs::path& from, const fs::path& to) {
  fs::create_directories(to.parent_path());
  std::error_code error;
  fs::rename(from, to, error);
  if (error) fs::copy_file(from, to, fs::copy_options::overwrite_existing);
  fs::permissions(to, fs::perms::owner_read, fs::perm_options::add);
}

fs::path reports_of(const RunFolder& folder) { return fs::path(folder.path) / "reports"; }

/// Collects what the interposer saved. A script may have launched several jobs.
void read_reports(const fs::path& folder, RunOutput& output) {
  std::multimap<fs::file_time_type, fs::path> reports;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    if (entry.path().extension() == ".json") reports.emplace(entry.last_write_time(), entry.path());
  }
  output.run.ranks = 0;
  for (std::uint64_t clock = 0; const auto& [time, path] : reports) {
    const Document report = Document::read(path);
    InterposedRun job = report.kind() == "observe" ? InterposedRun(report.as<ObserveResult>())
                                                   : report.as<PerturbResult>();
    add_parts(job, path);
    output.run.ranks = std::max(output.run.ranks, job.run.ranks);
    output.calls += job.seen.covered_calls();
    output.is_cut_short = output.is_cut_short || job.has_ended_early();
    if (job.is_unfinished && !job.only_rank) continue;  // its errors and counts depend on timing
    const std::uint64_t start = clock;
    if (output.launches++ > 0) output.seen.later_launches.push_back(start);
    for (RankTrace& trace : job.seen.traces) {
      for (TraceRow& row : trace.window) clock = std::max(clock, (row.clock += start) + 1);
    }
    output.seen.merge(job.seen);
    output.run.mpi_library = job.run.mpi_library;
    output.has_report = true;
  }
  // The names of frames are read from the user's own program, which outlasts the run's copy.
  const std::string mirror = output.ran_in + guard::kMirror;
  for_each_stack(output.seen, [&](std::vector<Frame>& stack) {
    for (Frame& frame : stack) {
      if (frame.module.starts_with(mirror)) frame.module.erase(0, mirror.size());
      if (frame.file.starts_with(mirror)) frame.file.erase(0, mirror.size());
    }
  });
}

/// Changes whenever the run prints, or saves further reductions.
std::uint64_t activity_of(const RunOutput& output, const RunFolder& folder) {
  std::error_code error;  // the run replaces files meanwhile
  std::uint64_t digest = fs::file_size(output.standard_output(), error) +
                         fs::file_size(output.standard_error(), error);
  for (fs::recursive_directory_iterator entry(reports_of(folder), error), end; entry != end;
       entry.increment(error))
    digest += static_cast<std::uint64_t>(entry->last_write_time(error).time_since_epoch().count());
  return digest;
}

fs::path records_of(const RunFolder& folder) { return reports_of(folder) / "processes"; }

/// What the run's processes say of themselves. A static program says nothing, and ignores a mode.
void read_processes(const fs::path& folder, bool has_static_program, RunOutput& output) {
  const std::vector<ProcessRecord> records = read_process_records(folder);
  const bool has_mpi = std::ranges::any_of(records, &ProcessRecord::has_called_mpi);
  std::set<std::string> programs;
  RunConditions conditions;
  for (ProcessRecord record : records) {
    output.clock_reads = std::max(output.clock_reads, record.clock_reads);
    output.is_traced = output.is_traced || record.is_traced;
    conditions.threads = std::max(conditions.threads, record.threads);
    conditions.has_own_rounding = conditions.has_own_rounding || record.has_own_rounding;
    output.make_comparable(record.program);
    if (record.has_called_mpi || !has_mpi) programs.insert(record.program);
  }
  if (!output.has_report) output.launches = records.size();
  output.programs = {programs.begin(), programs.end()};
  if (!output.has_report && !has_static_program) output.conditions = conditions;
}

}  // namespace

LiveRuns::LiveRuns(const RerunOptions& options)
    : options_(options), direct_(direct_paths(options)) {
  for (std::size_t setting = 0; setting < options.settings(); ++setting) {
    const std::string program = options.command_for(setting)[0];
    if (!find_program(program))
      throw UserError(fmt::format("cannot run {}: no such program", program));
  }
  if (!options.keep.empty() && !options.is_planned) start_keeping(options);
  if (options.jobs > 1) {
    std::error_code ignored;
    const char* const own = std::getenv(kMpiFolderVariable);
    const fs::path wanted = own != nullptr ? own : fs::temp_directory_path(ignored);
    mpi_folders_.emplace(std::initializer_list<fs::path>{fs::absolute(wanted, ignored), "/tmp"});
  }
  if (!options.is_planned) input_.save_more();
}

fs::path LiveRuns::shared_folder(const std::string& name) const {
  fs::create_directory(store_.path() / name);
  return store_.path() / name;
}

RunFolder& LiveRuns::prepared_folder(std::size_t slot) {
  using guard::Setting;
  if (slot == folders_.size())
    folders_.emplace_back(snapshot_, store_.path() / std::to_string(slot));
  std::vector<std::pair<Setting, std::string>> settings{{Setting::direct, store_.path()},
                                                        {Setting::library, guard_library()},
                                                        {Setting::temporary, "/tmp"},
                                                        {Setting::temporary, "/var/tmp"}};
  if (const char* const temporary = std::getenv("TMPDIR"); temporary != nullptr && *temporary != 0)
    settings.emplace_back(Setting::temporary, free_of_links(temporary));
  for (const std::string& path : direct_) settings.emplace_back(Setting::direct, path);
  if (mpi_folders_) settings.emplace_back(Setting::direct, free_of_links(mpi_folders_->path));
  for (const std::string& path : options_.results)
    settings.emplace_back(Setting::watched, free_of_links(path));
  RunFolder& folder = folders_[slot];
  folder.prepare(settings);
  fs::remove_all(reports_of(folder));
  fs::create_directories(records_of(folder));
  return folder;
}

/// Jobs that run at once are kept off each other's cores. Under Open MPI 4, one that ends would
/// also remove the temporary folder in which another is starting.
Variables LiveRuns::variables_for(const RunRequest& request, std::size_t slot) const {
  Variables variables = request.variables;
  if (!mpi_folders_) return variables;
  variables[kSharesCoresVariable] = "1";
  variables[kMpiFolderVariable] = mpi_folders_->path / std::to_string(slot);
  return variables;
}

LiveRuns::Launch LiveRuns::start(const RunRequest& request, std::size_t index, std::size_t slot) {
  const RunFolder& folder = prepared_folder(slot);
  Launch launch{index, request.time_limit, {}, nullptr};
  RunOutput& output = launch.output;
  output.run.arguments = options_.command_for(request.setting);
  output.setting = request.setting;
  output.home = home_;
  output.ran_in = folder.path;
  output.folder =
      kept_run_folder(options_.keep.empty() ? store_.path() : fs::path(options_.keep), ++started_);
  if (!request.folder.empty()) output.folder = request.folder;
  fs::create_directory(output.folder);
  std::optional<InterposerSettings> how = request.how;
  if (how) {
    output.how = description_of(*how);
    if (request.variables.contains(traced::kFolderVariable))
      output.how += " (recording statements)";
    output.run.seed = how->seed;
    how->json = reports_of(folder);
    how->process_records = records_of(folder);
    how->is_quiet = true;
  }
  const GuardedCommand command(output.run.arguments, how, folder.path, folder.home(),
                               variables_for(request, slot));
  launch.job = std::make_unique<CapturedRun>(
      command.words, command.variables, folder.home(),
      CapturedRun::Streams{output.standard_output(), output.standard_error(), input_.file()},
      store_);
  return launch;
}

double LiveRuns::time_limit_of(Launch& launch, const RunFolder& folder) const {
  if (launch.time_limit) return *launch.time_limit;
  const std::size_t setting = launch.output.setting;
  const double now = launch.job->seconds();
  if (ended_ > 0 && !time_limits_.knows(setting) && now > launch.looked_at + 1) {
    launch.looked_at = now;
    const std::uint64_t activity = activity_of(launch.output, folder);
    if (std::exchange(launch.activity, activity) != activity) launch.active_at = now;
  }
  return usual_limit(setting, launch.active_at);
}

double LiveRuns::usual_limit(std::size_t setting, double active_at) const {
  if (options_.timeout > 0) return static_cast<double>(options_.timeout);
  return time_limits_.seconds_for(setting, active_at);
}

std::optional<std::string> LiveRuns::poll(CapturedRun& job, double time_limit) {
  std::optional<std::string> ending = job.poll(time_limit);
  expected_ = std::max(expected_, ended_ + 1);
  progress_.set_activity(fmt::format("{} of about {} runs done", ended_, expected_));
  if (!progress_.keep_going(static_cast<double>(ended_) / static_cast<double>(expected_)))
    throw Interrupted{};
  return ending;
}

std::string LiveRuns::run_test(const RunOutput& output, const RunFolder& folder) {
  const GuardedCommand command({"sh", "-c", options_.selection.test}, {}, folder.path,
                               folder.home());
  CapturedRun test(command.words, command.variables, folder.home(),
                   {output.folder / "test-stdout", output.test_errors(), output.standard_output()},
                   store_);
  std::optional<std::string> failure;
  while (!failure) failure = poll(test, usual_limit(output.setting, 0));
  return failure->empty() ? "" : "a failed test (" + *failure + ")";
}

void LiveRuns::keep_files(const std::vector<Write>& writes, GuardNotes& notes,
                          RunOutput& output) const {
  using guard::Note;
  for (const auto& [origin, place, is_renamed, is_backup] : writes) {
    if (is_of_mpi(origin)) continue;
    const bool is_inside = guard::is_within(origin, home_);
    WrittenFile file{name_of_file(origin, home_, snapshot_.links_out()), origin,
                     is_inside ? "files" + origin.substr(home_.size()) : "outside" + origin};
    if (file.name == origin && is_cache(origin) && options_.selection.files.empty()) {
      output.not_kept.push_back(origin + " (a cache)");
      continue;
    }
    if (is_backup) {
      output.not_kept.push_back(file.name + " (a backup)");
      continue;
    }
    file.is_renamed = is_renamed;
    const bool is_appended = notes[Note::appended].contains(origin);
    if ((is_appended || notes[Note::opened].contains(origin)) &&
        !notes[Note::cut].contains(origin)) {
      const std::uint64_t before = snapshot_.size_before_growing(origin, place);
      if (is_appended || before > 0) file.appended_at = before;
    }
    move_file(place, output.folder / file.copy);
    output.files.push_back(std::move(file));
  }
  output.inputs = {notes[Note::input].begin(), notes[Note::input].end()};
  for (const std::string& name : notes[Note::created]) {
    if (status_of(name).value_or(FileStatus()).is_file())
      output.not_kept.push_back(name + " (a temporary file)");
  }
}

/// Returns false if the run must be made again.
bool LiveRuns::conclude(RunOutput& output, RunFolder& folder) {
  if (!options_.selection.test.empty() && output.ending.empty())
    output.ending = run_test(output, folder);
  store_.require_room();
  GuardNotes notes = folder.notes();
  const std::vector<Write> writes = folder.writes(notes);
  const bool needs_copies = folder.has_stand_ins() && !notes[guard::Note::unguarded].empty();
  if (needs_copies) snapshot_.give_up_stand_ins();
  const bool lacked_input = !options_.is_planned && input_.save_more();
  if (lacked_input && ended_ > 0) {
    throw UserError(
        "more was piped in after the first run; save it as a file and give that with < FILE, or "
        "give < /dev/null");
  }
  if (needs_copies || lacked_input) {
    fs::remove_all(output.folder);
    return false;
  }
  keep_files(writes, notes, output);
  harm_check_.after_run(notes, folder);
  read_reports(reports_of(folder), output);
  read_processes(records_of(folder), !notes[guard::Note::unguarded].empty(), output);
  if (!options_.keep.empty()) keep_run(output);
  if (output.status) time_limits_.note_end(output.setting, output.seconds);
  ++ended_;
  return true;
}

void LiveRuns::run(std::span<const RunRequest> requests, const Take& take) {
  std::vector<std::optional<Launch>> slots(std::min<std::size_t>(options_.jobs, requests.size()));
  for (std::size_t next = 0, taken = 0, slot = 0; taken < requests.size();
       slot = (slot + 1) % slots.size()) {
    std::optional<Launch>& launch = slots[slot];
    if (!launch) {
      if (next < requests.size()) launch = start(requests[next], next, slot);
      ++next;
      continue;
    }
    const bool is_compared = options_.selection.has_stdout && options_.selection.test.empty();
    if (is_compared && fs::file_size(launch->output.standard_output()) > kMostTextBytes)
      throw UserError(
          "the output is over 256 MB; have the command write less, as through grep or tail");
    const std::optional<std::string> ending =
        poll(*launch->job, time_limit_of(*launch, folders_[slot]));
    if (!ending) continue;
    Launch ended = std::move(*std::exchange(launch, std::nullopt));
    ended.output.seconds = ended.job->seconds();
    ended.output.status = ended.job->status();
    ended.job.reset();
    ended.output.ending = *ending;
    if (conclude(ended.output, folders_[slot])) {
      ++taken;
      take(ended.index, std::move(ended.output));
    } else {
      launch = start(requests[ended.index], ended.index, slot);
    }
  }
}

void LiveRuns::release(const RunOutput& output) {
  if (options_.keep.empty()) fs::remove_all(output.folder);
}

std::vector<std::string> LiveRuns::remarks() const {
  std::vector<std::string> remarks = harm_check_.remarks();
  if (!options_.keep.empty() && !options_.is_planned)
    remarks.push_back(fmt::format("What each run wrote is in {}.", options_.keep));
  return remarks;
}

}  // namespace redscope
