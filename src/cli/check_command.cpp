#include <fmt/core.h>

#include <algorithm>
#include <fstream>

#include "plots/kinds/program_reports.hpp"
#include "src/cli/commands.hpp"
#include "src/input/fields/open_fields.hpp"
#include "src/launch/captured_run.hpp"
#include "support/progress.hpp"

namespace redscope {
namespace {

namespace fs = std::filesystem;

class BaselineCheck {
 public:
  explicit BaselineCheck(CommandLine options) {
    options.text("RESULT", path_, "The baseline: a result that redscope vary or explain saved");
    options.required("RESULT");
    options.rest("COMMAND", result_.command,
                 "The launch line, after --; without it, the files that are there are checked");
    options.text("--stdout FILE", stdout_, "Without a launch line: the run's standard output");
    options.text("--stderr FILE", stderr_, "Without a launch line: its standard error");
    options.texts("--ignore PATTERN", ignored_,
                  "Leave out more than the baseline does, as in grep -E");
    options.count("--timeout SECONDS", timeout_, {1, 10'000'000}, "For the run (default: none)");
    output_.declare(options);
    options.examples(
        "  redscope vary --json baseline.json -- mpirun -np 4 ./app ARGS\n"
        "  redscope check baseline.json -- mpirun -np 4 ./app ARGS");
  }

  Status run(const Job& job) {
    read_baseline();
    const ScratchFolder scratch{fs::temp_directory_path()};
    store_ = scratch.path;
    std::vector<std::string> inputs = selection_.files;
    inputs.insert(inputs.end(), {path_, stdout_, stderr_});
    output_.check(inputs);
    result_.run = job.record(0);
    result_.baseline = path_;
    const ReferenceRun reference(outputs_in(baseline_, selection_, kept_files()), selection_);
    const std::vector<WrittenFile> files = result_.command.empty() ? existing_files() : launch();
    std::ranges::transform(files, std::back_inserter(result_.output_names), &WrittenFile::name);
    if (result_.ending.empty())
      check_outputs(baseline_, reference, read_outputs("", files, selection_, baseline_.sources),
                    result_);
    return output_.deliver(result_);
  }

 private:
  [[nodiscard]] UserError unfit(std::string_view cause) const {
    return UserError{fmt::format("{} cannot be a baseline: {}", path_, cause)};
  }

  void read_baseline() {
    const Document document = Document::read(path_);
    document.kind() == "explain" ? take(document.as<ExplainResult>())
    : document.kind() == "vary"  ? take(document.as<VaryResult>())
                                 : throw unfit("it is not a result of redscope vary or explain");
    selection_.ignored.insert(selection_.ignored.end(), ignored_.begin(), ignored_.end());
    const Patterns ignored(ignored_);
    std::erase_if(baseline_.data, [&](const VariedData& data) {
      return data.variable.empty() && ignored.is_any_in(data.file);
    });
  }

  void take(ExplainResult saved) {
    if (!saved.found || !saved.compared)
      throw unfit("it compared no outputs, or its verdict is neither same nor rounding");
    selection_ = *saved.compared;
    baseline_ = std::move(*saved.found);
  }

  void take(VaryResult saved) {
    if (!saved.obstacle.empty()) throw unfit(saved.obstacle);
    if (saved.is_by_test) throw unfit("with --test, vary measures no number");
    if (!saved.orders[0].ending.empty())
      throw unfit("its first run ended with " + saved.orders[0].ending);
    const auto& words = saved.run.arguments;
    const auto narrows = [](const std::string& word) {
      return word.starts_with("--file") || word.starts_with("--match") ||
             word.starts_with("--number");
    };
    if (!saved.compared && std::any_of(words.begin(), std::ranges::find(words, "--"), narrows))
      throw unfit("it does not record what was compared; run redscope vary again");
    selection_ = saved.compared.value_or(Selection());
    baseline_ = std::move(saved.found);
  }

  [[nodiscard]] std::vector<DataFile> kept_files() const {
    std::vector<DataFile> files;
    for (const KeptFile& kept : baseline_.kept_files) {
      const fs::path copy = fs::path(path_).parent_path() / kept.copy;
      if (!fs::exists(copy) || digest_of_bytes(copy) != kept.digest)
        throw unfit(
            fmt::format("{}, its copy of {}, is missing or has changed", copy.string(), kept.file));
      files.push_back({kept.file, copy, open_fields});
    }
    for (const VariedData& data : baseline_.data) {
      if (!data.variable.empty() && std::ranges::count(files, data.file, &DataFile::name) == 0)
        throw unfit("it has no copy of " + data.file + "; have vary save it with --json FILE");
    }
    return files;
  }

  [[nodiscard]] bool is_log(const std::string& name) const {
    return std::ranges::count(baseline_.appended, name) > 0;
  }

  std::vector<WrittenFile> launch() {
    if (!stdout_.empty() || !stderr_.empty())
      throw UserError(
          "--stdout and --stderr stand for a run that is over; leave out the launch line");
    const WatchedFiles before(selection_, fs::current_path());
    Progress progress("running", false);
    CapturedRun run(result_.command, {}, fs::current_path(), store_);
    std::optional<std::string> ending;
    while (!(ending = run.poll(timeout_ == 0 ? HUGE_VAL : static_cast<double>(timeout_)))) {
      if (!progress.keep_going(0)) throw Interrupted{};
    }
    const std::vector<WrittenFile> files =
        before.written([&](const std::string& name, const FileState&) { return is_log(name); });
    const std::string missing = before.pattern_without(files);
    result_.ending = ending->empty() && !missing.empty() ? "no new " + missing : *ending;
    if (!ending->empty()) result_.errors = run.complaint();
    return with_streams(selection_, run.output, run.errors, files);
  }

  [[nodiscard]] std::vector<WrittenFile> existing_files() const {
    const WatchedFiles watched(selection_, fs::current_path());
    std::vector<WrittenFile> files;
    for (const auto& [name, state] : watched.states()) {
      if (is_log(name))
        throw UserError(name + " holds many runs, since each appends to it; give the launch line");
      const bool is_known = std::ranges::count(baseline_.sources, name, &TextSource::name) > 0 ||
                            std::ranges::count(baseline_.data, name, &VariedData::file) > 0;
      if (is_known) files.push_back({name, name});  // the others may be the program's input
    }
    if (const std::string missing = watched.pattern_without(files); !missing.empty())
      throw UserError(fmt::format("there is no {} to check", missing));
    return with_streams(selection_, saved_stream(selection_.has_stdout, "stdout", stdout_),
                        saved_stream(selection_.has_stderr, "stderr", stderr_), files);
  }

  /// A copy, since a pipe can be read only once.
  [[nodiscard]] fs::path saved_stream(bool is_compared, const char* stream,
                                      const std::string& file) const {
    if (is_compared == file.empty()) {
      throw UserError(
          is_compared
              ? fmt::format(
                    "the baseline compares {0}; give the launch line after --, or --{0} FILE",
                    stream)
              : fmt::format("the baseline does not compare {0}; leave out --{0}", stream));
    }
    if (!is_compared) return {};
    std::ifstream in(file == "-" ? "/dev/stdin" : file);
    if (!in) throw UserError("cannot read " + file);
    std::ofstream(store_ / stream) << in.rdbuf();
    return store_ / stream;
  }

  std::string path_;
  std::string stdout_;
  std::string stderr_;
  std::vector<std::string> ignored_;
  std::uint64_t timeout_ = 0;
  Output output_;
  Selection selection_;
  Baseline baseline_;
  CheckResult result_;
  fs::path store_;  // for the run's streams
};

}  // namespace

Command check_command(CommandLine options) {
  return [check = std::make_shared<BaselineCheck>(std::move(options))](const Job& job) {
    return check->run(job);
  };
}

}  // namespace redscope
