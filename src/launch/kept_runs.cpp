#include "src/launch/kept_runs.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/compare/printout.hpp"
#include "analysis/observation/frame_names.hpp"
#include "analysis/observation/interposed_run.hpp"
#include "support/characters.hpp"
#include "support/files.hpp"
#include "support/secrets.hpp"
#include "support/user_error.hpp"
#include "support/whole_file.hpp"

namespace redscope {
namespace {

namespace fs = std::filesystem;

constexpr const char* kCommandFile = "runs.json";
constexpr const char* kRunFile = "run.json";
constexpr const char* kReductionsFile = "reductions.json";

/// In a text file. Returns where the byte that was at `offset` is now.
std::uint64_t hide_in_file(const fs::path& file, const std::vector<std::string>& secrets,
                           std::uint64_t offset = 0) {
  if (!fs::exists(file) || fs::file_size(file) - offset > kMostTextBytes) return offset;
  constexpr std::uint64_t kSniffedBytes = 1 << 16;
  if (contains(contents_of(file, offset, kSniffedBytes), '\0')) return offset;
  const std::string whole = contents_of(file);
  std::string old_part = whole.substr(0, offset);
  std::string new_part = whole.substr(offset);
  if (contains(new_part, '\0')) return offset;
  hide_values(old_part, secrets);
  hide_values(new_part, secrets);
  if (const std::string hidden = old_part + new_part; hidden != whole) {
    const fs::perms permissions = fs::status(file).permissions();
    fs::remove(file);  // it may be read-only, or have another name
    write_whole_file(file, hidden);
    fs::permissions(file, permissions);
  }
  return old_part.size();
}

/// The kept launch line has no secrets, so --from could not tell them in the texts later.
void hide_secrets_in(RunOutput& output) {
  const std::vector<std::string> secrets = secrets_to_hide(output.run.arguments);
  if (secrets.empty()) return;
  for (const fs::path& stream : {output.standard_output(), output.standard_error(),
                                 output.test_errors(), output.folder / "test-stdout"})
    hide_in_file(stream, secrets);
  for (WrittenFile& file : output.files) {
    const std::uint64_t offset =
        hide_in_file(output.folder / file.copy, secrets, file.appended_at.value_or(0));
    if (file.appended_at) file.appended_at = offset;
  }
}

constexpr const char* kTraceFile = "trace.json";

struct KeptTrace : Result {
  TraceResult trace;
};

void map_value(Mapping& json, KeptTrace& kept) {
  map_header(json, kept);
  json("trace", kept.trace);
  json("origins", kept.trace.origins);
}

}  // namespace

void map_value(Mapping& json, KeptCommand& kept) {
  map_header(json, kept);
  json("made_by", kept.made_by);
  map_command(json, "command", kept.command);
  json("over", kept.over);
  json("compared", kept.selection);
  json.unless_empty("planned", kept.is_planned);
  json.unless_empty("launch_options", kept.launch_options);
}

void require_room_to_keep(const std::string& folder) {
  std::error_code ignored;
  if (!fs::exists(folder, ignored) || (fs::is_directory(folder) && fs::is_empty(folder))) return;
  throw UserError(fmt::format(
      "{} is there already, and redscope overwrites nothing; remove it, or give another name",
      folder));
}

void start_keeping(const RerunOptions& options) {
  std::error_code error;
  fs::create_directories(options.keep, error);
  if (error) throw UserError(fmt::format("cannot make {}: {}", options.keep, error.message()));
  KeptCommand kept;
  kept.made_by = options.made_by;
  kept.command = options.command;
  kept.over = shown_settings(options.over, options.command);
  kept.selection = options.selection;
  kept.is_planned = options.is_planned;
  if (options.is_planned) kept.launch_options = options.launch_options();
  write_whole_file(fs::path(options.keep) / kCommandFile, Document::of(kept).text());
}

fs::path kept_run_folder(const fs::path& folder, std::size_t number) {
  return fs::absolute(folder) / fmt::format("run-{:03}", number);
}

bool is_finished_run(const fs::path& folder) { return fs::exists(folder / kRunFile); }

void keep_run(RunOutput& output) {
  hide_secrets_in(output);
  if (output.has_report && !output.how.starts_with("perturb")) {
    ObserveResult observed;
    observed.kind = "observe";
    observed.run = output.run;
    observed.run.arguments.insert(observed.run.arguments.begin(), {"observe", "--"});
    observed.seen = output.seen;
    name_frames(observed.seen);  // now, since the program may be rebuilt
    write_whole_file(output.folder / kReductionsFile, Document::of(observed).text());
  }
  write_whole_file(output.folder / kRunFile, Document::of(output).text());
}

KeptCommand read_kept_command(const std::string& folder) {
  const fs::path file = fs::path(folder) / kCommandFile;
  if (!fs::exists(file))
    throw UserError(fmt::format("{} holds no runs; make it with explain --keep", folder));
  return Document::read(file).as<KeptCommand>();
}

void keep_trace(const std::string& folder, const TraceResult& trace) {
  write_whole_file(fs::path(folder) / kTraceFile, Document::of(KeptTrace{{"trace"}, trace}).text());
}

std::optional<TraceResult> read_kept_trace(const std::string& folder) {
  const fs::path file = fs::path(folder) / kTraceFile;
  if (!fs::exists(file)) return {};
  return Document::read(file).as<KeptTrace>().trace;
}

KeptRuns::KeptRuns(const std::string& folder) {
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    if (!entry.is_directory() || !is_finished_run(entry.path())) continue;
    unused_.push_back(Document::read(entry.path() / kRunFile).as<RunOutput>());
    unused_.back().folder = entry.path();
  }
  std::ranges::sort(unused_, {}, &RunOutput::folder);
}

void KeptRuns::run(std::span<const RunRequest> requests, const Take& take) {
  for (std::size_t index = 0; index < requests.size(); ++index) {
    const std::string how = description_of(*requests[index].how);
    const auto found = std::ranges::find_if(unused_, [&](const RunOutput& output) {
      return output.setting == requests[index].setting && output.how == how;
    });
    if (found == unused_.end()) throw MissingRun("a run under redscope " + how);
    RunOutput output = std::move(*found);
    unused_.erase(found);
    if (fs::exists(output.folder / kReductionsFile))
      output.seen = read_observed(output.folder / kReductionsFile).seen;
    take(index, std::move(output));
  }
}

}  // namespace redscope
