#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "plots/kinds/explain_reasons.hpp"
#include "plots/kinds/origin_report.hpp"
#include "plots/kinds/program_reports.hpp"
#include "src/cli/commands.hpp"
#include "src/launch/explainer.hpp"
#include "src/launch/kept_runs.hpp"
#include "src/launch/live_runs.hpp"

namespace redscope {
namespace {

struct ExplainOptions {
  RerunOptions reruns{"explain"};
  Output output;

  void check_settings() const {
    const auto has_braces = [](const std::string& word) {
      return word.find(kSettingMark) != std::string::npos;
    };
    const std::vector<std::string>& over = reruns.over;
    const bool has_place = std::ranges::any_of(reruns.command, has_braces);
    if (over.size() == 1) throw UserError("--over needs two values or more, as in --over 3,4");
    if (!over.empty() && !has_place)
      throw UserError(
          "put {} where the launch line takes each value of --over, as in mpirun -np {} ./app");
    if (over.empty() && (has_place || std::ranges::any_of(reruns.selection.files, has_braces)))
      throw UserError("give the values for {} with --over, as in --over 3,4");
  }

  /// Takes the kept launch line, and each kept rule that no option replaces.
  void settle_from_kept(const CommandLine& options) {
    if (!reruns.command.empty())
      throw UserError("--from judges runs that are over; leave out the launch line");
    const KeptCommand kept = read_kept_command(reruns.from);
    if (kept.made_by != reruns.made_by) {
      throw UserError(fmt::format("{} holds the runs of {}; --from needs those of explain --keep",
                                  reruns.from, kept.made_by));
    }
    reruns.command = kept.command;
    reruns.over = kept.over;
    reruns.settle(options);
    const Selection given = std::exchange(reruns.selection, kept.selection);
    Selection& rules = reruns.selection;
    if (options.was_given("--file") || options.was_given("--stdout")) {
      rules.files = given.files;
      rules.has_all_files = false;
      rules.has_stdout = given.has_stdout;
      rules.has_stderr = false;
    }
    if (options.was_given("--stderr")) rules.has_stderr = true;
    if (options.was_given("--match") || options.was_given("--number")) {
      rules.match = given.match;
      rules.number = given.number;
    }
    if (options.was_given("--abs-tol")) rules.abs_tol = given.abs_tol;
    if (options.was_given("--decimal")) rules.decimal = given.decimal;
    if (options.was_given("--raw")) rules.raw = given.raw;
    rules.ignored.insert(rules.ignored.end(), given.ignored.begin(), given.ignored.end());
  }

  std::unique_ptr<RunSource> settle(const CommandLine& options) {
    if (reruns.from.empty()) {
      reruns.settle(options);
    } else {
      settle_from_kept(options);
    }
    check_settings();
    reruns.check_output(output);
    if (reruns.from.empty()) return std::make_unique<LiveRuns>(reruns);
    return std::make_unique<KeptRuns>(reruns.from);
  }
};

std::vector<std::string> rebuild_including(const std::vector<SourcePlace>& sums) {
  std::vector<std::string> words{"redscope", "compile"};
  for (const SourcePlace& sum : sums) {
    const std::string place = file_and_line(sum);
    if (std::ranges::count(words, place) == 0) words.insert(words.end(), {"--include", place});
  }
  words.insert(words.end(), {"--", "COMPILER", "ARGUMENTS"});
  return words;
}

/// The command that takes away every cause, where there is one.
std::vector<std::string> cure_of_causes(const ExplainResult& result,
                                        const std::vector<std::string>& command) {
  const auto has = [&](Cause cause) { return std::ranges::count(result.causes, cause) > 0; };
  if (result.verdict != Explanation::rounding || result.has_loose_extremes) return {};
  if (has(Cause::build) || has(Cause::clock)) return {};
  if (result.trace && result.trace->outcome == TraceResult::Outcome::rounding &&
      !result.trace->sums.empty())
    return rebuild_including(result.trace->sums);
  if (result.causes.empty()) return {};
  if ((has(Cause::local_sums) || has(Cause::threads)) && !has(Cause::arrival_order) &&
      !result.is_rebuilt)
    return {"redscope", "compile", "--", "COMPILER", "ARGUMENTS"};
  if (has(Cause::local_sums)) return {};
  std::vector<std::string> words{"redscope", "fix"};
  if (has(Cause::threads)) words.emplace_back("--one-thread");
  if (has(Cause::arrival_order)) words.insert(words.end(), {"--record-arrivals", "arrivals"});
  words.emplace_back("--");
  words.insert(words.end(), command.begin(), command.end());
  return words;
}

}  // namespace

Command explain_command(CommandLine options) {
  const auto given = std::make_shared<ExplainOptions>();
  options.list("--over A,B", given->reruns.over,
               "The values that {} takes (default: a run against the next)");
  options.text("--from DIR", given->reruns.from,
               "Judge the runs that --keep kept, and run nothing");
  options.count("--trace-memory MB", given->reruns.trace_megabytes, {8, 65'536},
                "What a rank of a traced build may take for its record (default: 1024)");
  given->reruns.declare(options);
  options.excludes("--from", {"--over", "--keep", "--test"});
  given->output.declare(options);
  options.examples(
      "  redscope explain --over 3,4 -- mpirun -np {} ./app ARGS\n"
      "  redscope explain --over 1,4 -- mpirun -np 2 env OMP_NUM_THREADS={} ./app ARGS\n"
      "  redscope explain --keep runs -- mpirun -np 4 ./app ARGS\n"
      "  redscope explain --from runs --ignore '^host'");
  return [given, options](const Job& job) {
    const std::unique_ptr<RunSource> runs = given->settle(options);
    ExplainResult result;
    result.run = job.record(0);
    result.over = given->reruns.shown_over();
    Explainer(given->reruns, *runs).explain(result, given->output.json);
    word_reasons(result);
    result.cure = cure_of_causes(result, given->reruns.command_for(0));
    if (report_of(result).figures.empty())
      std::erase_if(given->output.pictures, [](const std::string& name) {
        return !name.ends_with(".html") && !name.ends_with(".csv");
      });
    return given->output.deliver(std::move(result));
  };
}

}  // namespace redscope
