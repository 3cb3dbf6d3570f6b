#include <fstream>

#include "analysis/verdict/saved_runs.hpp"
#include "plots/kinds/explain_reasons.hpp"
#include "plots/kinds/files_report.hpp"
#include "plots/kinds/program_reports.hpp"
#include "src/cli/commands.hpp"
#include "src/diff/diff_files.hpp"
#include "src/input/fields/raw_arrays.hpp"
#include "src/program/output.hpp"
#include "src/program/raw_options.hpp"
#include "support/characters.hpp"
#include "support/files.hpp"
#include "support/user_error.hpp"

namespace redscope {
namespace {

bool is_saved_result(const std::string& path) {
  constexpr std::uint64_t kSearchedBytes = 1 << 20;
  if (!std::filesystem::is_regular_file(path)) return false;
  const std::string start = contents_of(path, 0, kSearchedBytes);
  const std::size_t first = start.find_first_not_of(" \t\r\n");
  return first < start.size() && start[first] == '{' && start.find("\"redscope/") < start.size();
}

class Diff {
 public:
  explicit Diff(CommandLine options) : declared_(options) {
    constexpr RealRange kTolerances{.includes_lower = true};
    options.text("A", given_[0], "An output file, a folder of them, or a result of observe");
    options.text("B", given_[1], "Another");
    options.texts("MORE", more_,
                  "Either run again, as it is or under --rounding: gives the verdict of explain");
    options.required("A");
    options.required("B");
    options.heading("For output files");
    options.real("--abs-tol X", rules_.abs_tol, kTolerances, "Let a gap of up to X pass");
    options.real("--rel-tol X", rules_.rel_tol, kTolerances,
                 "Or one of up to X times the larger value");
    options.list("--variable NAMES", rules_.variables,
                 "Compare only these variables or columns; globs too");
    options.list("--exclude NAMES", rules_.excluded, "Leave these out; '*@*' is every attribute");
    options.texts("--ignore PATTERN", rules_.ignored,
                  "Leave out the lines, variables and files that hold it, as in grep -E");
    options.flag("--ignore-dates", rules_.ignores_dates, "Let dates and times of day in text pass");
    options.flag("--nan-differs", rules_.nan_differs, "Count NaN on both sides as a difference");
    options.flag("--signed-zeros", rules_.tells_zeros_apart, "Count 0 against -0 as one");
    options.text("--decimal MARK", reading_.decimal, "point or comma (default: as the text shows)");
    declare_raw_format(options, reading_.raw);
    output_.declare(options);
    options.flag("--quiet", output_.is_quiet, "Print no report");
    options.examples(
        "  redscope diff old.nc new.nc --plot where.png\n"
        "  redscope diff old/ new/ --rel-tol 1e-12 --exclude '@history'\n"
        "  redscope diff observed-A.json observed-B.json");
  }

  Status run(const Job& job) {
    const std::array paths{readable_twice(0), readable_twice(1)};
    if (more_.empty() && !is_saved_result(paths[0]) && !is_saved_result(paths[1]))
      return diff_outputs(paths, job);
    for (const char* option : {"--abs-tol", "--rel-tol", "--variable", "--exclude", "--ignore",
                               "--ignore-dates", "--nan-differs", "--signed-zeros", "--decimal",
                               "--raw", "--byte-order", "--skip-bytes"}) {
      if (declared_.was_given(option))
        throw UserError(std::string(option) + " is for two output files, not for saved results");
    }
    std::vector<std::string> all(paths.begin(), paths.end());
    all.insert(all.end(), more_.begin(), more_.end());
    output_.check(all);
    if (more_.empty()) {
      DiffResult result = diff(paths, job.record(0));
      for (std::size_t side = 0; side < 2; ++side) result.runs[side].file = given_[side];
      return output_.deliver(std::move(result));
    }
    ExplainResult result = explain_saved(all, job.record(0));
    word_reasons(result);
    return output_.deliver(std::move(result));
  }

 private:
  /// A pipe is copied, since it can be read only once.
  std::string readable_twice(std::size_t side) {
    std::string path = given_[side] == "-" ? "/dev/stdin" : given_[side];
    std::error_code ignored;
    const bool is_pipe =
        std::filesystem::is_fifo(path, ignored) || std::filesystem::is_socket(path, ignored);
    if (!is_pipe || !more_.empty()) return path;
    if (side == 1 && given_[0] == given_[1]) throw UserError("a pipe can be only one of A and B");
    if (!copies_) copies_.emplace({std::filesystem::temp_directory_path()});
    std::string copy = copies_->path / (side == 0 ? "A" : "B");
    std::ifstream in(path, std::ios::binary);
    std::ofstream out(copy, std::ios::binary);
    if (in.peek() != EOF) out << in.rdbuf();
    if (!in.is_open() || !out.flush()) throw UserError("cannot make a copy of " + given_[side]);
    return copy;
  }

  Status diff_outputs(const std::array<std::string, 2>& paths, const Job& job) const {
    if (!reading_.decimal.empty() && reading_.decimal != "point" && reading_.decimal != "comma")
      throw UserError("--decimal is point or comma");
    check_raw_format(reading_.raw);
    FilesResult result;
    result.run = job.record(0);
    result.paths = given_;
    result.rules = rules_;
    const std::vector<FilePair> pairs = pair_files(paths, result);
    std::vector<std::string> inputs;
    for (const FilePair& pair : pairs)
      inputs.insert(inputs.end(), pair.paths.begin(), pair.paths.end());
    output_.check(inputs);
    diff_files(pairs, reading_, result);
    return output_.deliver(std::move(result));
  }

  CommandLine declared_;
  std::array<std::string, 2> given_;
  std::vector<std::string> more_;
  DiffRules rules_;
  Selection reading_;
  Output output_;
  std::optional<ScratchFolder> copies_;
};

}  // namespace

Command diff_command(CommandLine options) {
  return [command = std::make_shared<Diff>(std::move(options))](const Job& job) {
    return command->run(job);
  };
}

}  // namespace redscope
