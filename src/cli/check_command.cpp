#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <utility>

#include "analysis/compare/baseline.hpp"
#include "plots/kinds/program_reports.hpp"
#include "plots/wording.hpp"
#include "src/cli/commands.hpp"
#include "src/launch/live_runs.hpp"
#include "src/launch/outputs/baseline_text.hpp"
#include "src/launch/outputs/file_names.hpp"
#include "src/launch/outputs/joined_fields.hpp"
#include "src/launch/outputs/read_outputs.hpp"
#include "support/secrets.hpp"

namespace redscope {
namespace {

namespace fs = std::filesystem;

class BaselineCheck {
 public:
  explicit BaselineCheck(CommandLine options) {
    options.text("RESULT", path_, "The baseline: a result that redscope vary or explain saved");
    options.required("RESULT");
    options.rest("COMMAND", options_.command,
                 "The launch line, after --; without it, the files that are there are checked");
    options.text("--stdout FILE", stdout_, "Without a launch line: the run's standard output");
    options.text("--stderr FILE", stderr_, "Without a launch line: its standard error");
    options.texts("--ignore PATTERN", ignored_,
                  "Leave out more than the baseline does, as in grep -E");
    options.count("--timeout SECONDS", options_.timeout, {1, 10'000'000},
                  "For the run (default: none)");
    options_.declare_folders(options);
    options_.declare_keep(options);
    output_.declare(options);
    options.examples(
        "  redscope vary --json baseline.json -- mpirun -np 4 ./app ARGS\n"
        "  redscope check baseline.json -- mpirun -np 4 ./app ARGS");
  }

  Status run(const Job& job) {
    read_baseline();
    options_.check_output(output_, {path_, stdout_, stderr_});
    result_.run = job.record(0);
    result_.baseline = path_;
    result_.command = options_.command;
    const ReferenceRun reference(
        outputs_in(baseline_, printout_of(baseline_, selection_), kept_files()), selection_);
    std::exchange(baseline_.output, {});  // the reference has its own copy
    if (options_.command.empty()) {
      const ScratchFolder streams{fs::temp_directory_path()};
      compare(reference, what_is_there(reference, streams.path));
    } else {
      if (!stdout_.empty() || !stderr_.empty())
        throw UserError(
            "--stdout and --stderr stand for a run that is over; leave out the launch line");
      LiveRuns runs(options_);
      RunOutput run = runs.run_one({});
      result_.remarks = runs.remarks();
      add_headers(reference, run, runs.shared_folder("logs"));
      compare(reference, std::move(run));
    }
    return output_.deliver(result_);
  }

 private:
  [[nodiscard]] UserError unfit(std::string_view cause) const {
    return UserError{fmt::format("{} cannot be a baseline: {}", path_, cause)};
  }

  void read_baseline() {
    const Document document = Document::read(path_);
    if (document.kind() == "explain") {
      take(document.as<ExplainResult>());
    } else if (document.kind() == "vary") {
      take(document.as<VaryResult>());
    } else {
      throw unfit("it is not a result of redscope vary or explain");
    }
    selection_.ignored.insert(selection_.ignored.end(), ignored_.begin(), ignored_.end());
    const Patterns ignored(ignored_);
    std::erase_if(baseline_.data, [&](const VariedData& data) {
      return data.variable.empty() && ignored.is_any_in(data.file);
    });
  }

  void take(ExplainResult saved) {
    if (!saved.found || !saved.compared)
      throw unfit("it compared no outputs, or its verdict is neither same nor rounding");
    over_ = saved.over;
    take(saved, std::move(*saved.found));
  }

  void take(VaryResult saved) {
    if (!saved.obstacle.empty()) throw unfit(saved.obstacle);
    if (saved.is_by_test) throw unfit("with --test, vary measures no number");
    if (!saved.orders[0].ending.empty())
      throw unfit("its first run ended with " + saved.orders[0].ending);
    if (!saved.compared)
      throw unfit("it does not record what was compared; run redscope vary again");
    take(saved, std::move(saved.found));
  }

  void take(const RerunResult& saved, Baseline found) {
    // Where no run has tried whether it follows the reductions, other outputs are the sign.
    if (!has_evident_result(found) &&
        !found.follows_reductions.value_or(saved.not_compared.empty())) {
      throw unfit(
          "it has nothing but a banner, with no number that depends on what the program "
          "computed. " +
          (saved.not_compared.empty() ? "Have the program write its results"
                                      : "Make it again with " + some_of(saved.not_compared)));
    }
    selection_ = *saved.compared;
    baseline_ = std::move(found);
    // Older results hold their launch line as it was given, and what the program printed of it.
    secrets_ = secrets_to_hide(saved.command);
    hide_in_baseline(baseline_, secrets_);
    hide_in_baseline(baseline_, secrets_to_hide(options_.command));
    has_stars_ = std::ranges::any_of(
        without_secrets(saved.run.arguments),
        [](const std::string& word) { return word.find(kHidden) != std::string::npos; });
  }

  [[nodiscard]] std::vector<DataFile> kept_files() const {
    std::vector<DataFile> files;
    for (const KeptFile& kept : baseline_.kept_files) {
      const fs::path copy = fs::path(path_).parent_path() / kept.copy;
      if (!fs::exists(copy) || digest_of_bytes({copy}) != kept.digest)
        throw unfit(
            fmt::format("{}, its copy of {}, is missing or has changed", copy.string(), kept.file));
      if (files.empty() || files.back().name != kept.file)
        files.push_back({kept.file, {}, opener_of_fields(selection_.raw)});
      files.back().paths.push_back(copy);
    }
    for (const VariedData& data : baseline_.data) {
      if (!data.variable.empty() && std::ranges::count(files, data.file, &DataFile::name) == 0)
        throw unfit("it has no copy of " + data.file + "; have vary save it with --json FILE");
    }
    return files;
  }

  /// A program may write a log's header only when it makes the log, as it did for the baseline.
  static void add_headers(const ReferenceRun& reference, RunOutput& run, const fs::path& scratch) {
    for (std::size_t count = 0; WrittenFile & file : run.files) {
      const std::uint64_t start = file.appended_at.value_or(0);
      if (start == 0) continue;
      const fs::path log = run.folder / file.copy;
      const std::string header = header_found_in(reference.text(), file.name, log, start);
      if (header.empty()) continue;
      file.copy = scratch / std::to_string(++count);
      file.appended_at = 0;
      std::ofstream(file.copy) << header << contents_of(log, start);
    }
  }

  /// Where a log fails in whole lines, its header may be the cause.
  void remark_on_logs(const std::vector<PairedFile>& files) {
    for (const PairedFile& file : files) {
      const auto is_line_of_it = [&](const CheckResult::Deviation& failure) {
        return !failure.gap &&
               (failure.place == file.name || failure.place.starts_with(file.name + ":"));
      };
      if (!file.parts[0].appended_at || std::ranges::none_of(result_.failures, is_line_of_it))
        continue;
      result_.remarks.push_back(
          fmt::format("Only what the run adds to {0} is compared. If the program writes a header "
                      "only when {0} is "
                      "absent, have that file absent both for the baseline and for the check.",
                      file.name));
    }
  }

  /// An old file that the run only put aside is no result, unless the baseline has it.
  static std::vector<std::string> leave_out_renamed(std::vector<PairedFile>& files) {
    std::vector<std::string> names;
    std::erase_if(files, [&](const PairedFile& file) {
      const bool is_put_aside =
          !file.has_partner && std::ranges::all_of(file.parts, &WrittenFile::is_renamed);
      if (is_put_aside) names.push_back(file.name + " (only renamed)");
      return is_put_aside;
    });
    return names;
  }

  /// With *** wherever the baseline has it, even if this run's launch line is not known.
  Outputs read_as_baseline(const ReferenceRun& reference, RunOutput& run,
                           const std::vector<PairedFile>& files) const {
    Outputs outputs = read_outputs(run, files, selection_, &reference.outputs());
    if (!has_stars_) return outputs;
    const std::vector<std::string> values = values_behind_stars(reference.text(), outputs.text);
    if (values.empty()) return outputs;
    std::ranges::copy(values, std::back_inserter(run.hidden));
    return read_outputs(run, files, selection_, &reference.outputs());
  }

  void compare(const ReferenceRun& reference, RunOutput run) {
    run.hidden = secrets_;
    const SelectedFiles selected(run, selection_, "*");
    const std::vector<std::string> known = file_names_in(reference.outputs());
    std::vector<PairedFile> files = paired_files(selected, {selected.names(), over_}, known);
    result_.not_compared = selected.left_out;
    std::ranges::copy(leave_out_renamed(files), std::back_inserter(result_.not_compared));
    result_.output_names = names_of(selection_, run, files);
    result_.ending = run.ending;
    if (!run.ending.empty()) {
      result_.errors = run.last_errors();
      return;
    }
    std::string missing = selected.missing;
    for (const std::string& name : known) {
      if (std::ranges::count(files, name, &PairedFile::name) == 0 && is_always_written(name))
        missing = name;
    }
    if (!missing.empty() && options_.command.empty())
      throw UserError(fmt::format("there is no {} to check", missing));
    if (!missing.empty()) {
      result_.ending = "no new " + missing;
      return;
    }
    check_outputs(baseline_, reference, read_as_baseline(reference, run, files), result_);
    remark_on_logs(files);
  }

  [[nodiscard]] bool is_always_written(const std::string& name) const {
    const auto is_uneven = [&](const VariedData& data) {
      return data.file == name && !data.change.empty();
    };
    return std::ranges::count(baseline_.line_counts, name, &LineCount::source) == 0 &&
           std::ranges::none_of(baseline_.data, is_uneven) && !Patterns(ignored_).is_any_in(name);
  }

  /// The files that the baseline has too, since any other may be the program's input.
  [[nodiscard]] RunOutput what_is_there(const ReferenceRun& reference, const fs::path& streams) {
    for (const std::string& name : baseline_.appended)
      throw UserError(name + " holds many runs, since each appends to it; give the launch line");
    RunOutput run;
    run.home = fs::current_path();
    run.folder = streams;
    const std::vector<std::string> known = file_names_in(reference.outputs());
    for (const auto& [form, names] : pair_names({existing_names(known), over_}, known)) {
      for (const std::string& name : names) {
        if (std::ranges::count(known, form) > 0)
          run.files.push_back({name, fs::weakly_canonical(name), fs::absolute(name)});
      }
    }
    const auto has_lines = [&](const char* name) {
      const auto source = std::ranges::find(baseline_.sources, name, &TextSource::name);
      return source != baseline_.sources.end() && source->lines > 0;
    };
    save_stream("stdout", stdout_, selection_.has_stdout, has_lines(kStdout),
                run.standard_output());
    save_stream("stderr", stderr_, selection_.has_stderr, has_lines(kStderr), run.standard_error());
    return run;
  }

  /// A copy, since a pipe can be read only once.
  static void save_stream(const char* stream, const std::string& file, bool is_compared,
                          bool is_needed, const fs::path& copy) {
    if (is_needed && file.empty()) {
      throw UserError(fmt::format(
          "the baseline compares {0}; give the launch line after --, or --{0} FILE", stream));
    }
    if (!is_compared && !file.empty())
      throw UserError(fmt::format("the baseline does not compare {0}; leave out --{0}", stream));
    std::ofstream out(copy);
    if (file.empty()) return;
    std::ifstream in(file == "-" ? "/dev/stdin" : file);
    if (!in) throw UserError("cannot read " + file);
    out << in.rdbuf();
  }

  std::string path_;
  std::string stdout_;
  std::string stderr_;
  std::vector<std::string> ignored_;
  RerunOptions options_{"check"};
  std::vector<std::string> over_;
  std::vector<std::string> secrets_;  // of the baseline's launch line
  bool has_stars_ = false;            // in that line, so *** in its text may stand for a secret
  Output output_;
  Selection& selection_ = options_.selection;
  Baseline baseline_;
  CheckResult result_;
};

}  // namespace

Command check_command(CommandLine options) {
  return [check = std::make_shared<BaselineCheck>(std::move(options))](const Job& job) {
    return check->run(job);
  };
}

}  // namespace redscope
