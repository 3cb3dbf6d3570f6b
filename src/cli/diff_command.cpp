#include "analysis/verdict/saved_runs.hpp"
#include "plots/kinds/explain_reasons.hpp"
#include "plots/kinds/program_reports.hpp"
#include "src/cli/commands.hpp"
#include "src/program/output.hpp"
#include "support/user_error.hpp"

namespace redscope {
namespace {

struct DiffOptions {
  std::array<std::string, 2> files;
  std::vector<std::string> more;
  Output output;
};

Status run(const Job& job, const DiffOptions& given) {
  std::vector<std::string> all(given.files.begin(), given.files.end());
  all.insert(all.end(), given.more.begin(), given.more.end());
  given.output.check(all);
  if (given.more.empty()) return given.output.deliver(diff(given.files, job.record(0)));
  ExplainResult result = explain_saved(all, job.record(0));
  word_reasons(result);
  return given.output.deliver(std::move(result));
}

}  // namespace

Command diff_command(CommandLine options) {
  const auto given = std::make_shared<DiffOptions>();
  options.text("A", given->files[0], "A result of redscope observe");
  options.text("B", given->files[1], "Another, of the same program");
  options.texts("MORE", given->more,
                "Either run again, as it is or under --rounding: gives the verdict of explain");
  options.required("A");
  options.required("B");
  given->output.declare(options);
  return [given](const Job& job) { return run(job, *given); };
}

}  // namespace redscope
