#include <algorithm>

#include "plots/kinds/program_reports.hpp"
#include "src/cli/commands.hpp"
#include "src/launch/explainer.hpp"

namespace redscope {
namespace {

struct ExplainOptions {
  RerunOptions reruns;
  std::vector<std::string> over;
  Output output;

  void check() const {
    const auto has_braces = [](const std::string& word) {
      return word.find("{}") != std::string::npos;
    };
    const bool has_place = std::ranges::any_of(reruns.command, has_braces);
    if (over.size() == 1) throw UserError("--over needs two values or more, as in --over 3,4");
    if (!over.empty() && !has_place)
      throw UserError(
          "put {} where the launch line takes each value of --over, as in mpirun -np {} ./app");
    if (over.empty() && has_place)
      throw UserError("give the values for {} with --over, as in --over 3,4");
    if (std::ranges::any_of(reruns.selection.files, has_braces))
      throw UserError("--file cannot hold {}; have every setting write the same file");
    output.check(reruns.selection.files);
  }
};

/// The command that takes away every cause, where there is one.
std::vector<std::string> cure_of_causes(const ExplainResult& result) {
  const auto has = [&](Cause cause) { return std::ranges::count(result.causes, cause) > 0; };
  if (result.verdict != Explanation::rounding || result.causes.empty() || result.has_loose_extremes)
    return {};
  if ((has(Cause::local_sums) || has(Cause::threads)) && !has(Cause::arrival_order) &&
      !result.is_rebuilt)
    return {"redscope", "compile", "--", "COMPILER", "ARGUMENTS"};
  if (has(Cause::local_sums)) return {};
  std::vector<std::string> words{"redscope", "fix"};
  if (has(Cause::threads)) words.emplace_back("--one-thread");
  if (has(Cause::arrival_order)) words.insert(words.end(), {"--record-arrivals", "arrivals"});
  words.emplace_back("--");
  words.insert(words.end(), result.command.begin(), result.command.end());
  return words;
}

}  // namespace

Command explain_command(CommandLine options) {
  const auto given = std::make_shared<ExplainOptions>();
  options.list("--over A,B", given->over,
               "The values that {} takes (default: a run against the next)");
  given->reruns.declare(options);
  given->output.declare(options);
  options.examples(
      "  redscope explain --over 3,4 -- mpirun -np {} ./app ARGS\n"
      "  redscope explain --over 1,4 -- mpirun -np 2 env OMP_NUM_THREADS={} ./app ARGS\n"
      "  redscope explain --file out.h5 -- mpirun -np 4 ./app ARGS");
  return [given, options](const Job& job) {
    given->reruns.settle(options);
    given->check();
    ExplainResult result;
    result.run = job.record(0);
    result.over = given->over;
    Explainer(given->reruns, given->over).explain(result, given->output.json);
    result.cure = cure_of_causes(result);
    result.command = given->reruns.command;
    if (result.curves.empty())
      std::erase_if(given->output.pictures, [](const std::string& name) {
        return !name.ends_with(".html") && !name.ends_with(".csv");
      });
    return given->output.deliver(std::move(result));
  };
}

}  // namespace redscope
