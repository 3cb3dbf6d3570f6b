#include "plots/kinds/program_reports.hpp"
#include "src/cli/commands.hpp"
#include "src/program/output.hpp"
#include "support/user_error.hpp"

namespace redscope {
namespace {

struct DiffOptions {
  std::array<std::string, 2> files;
  Output output;
};

Status run(const Job& job, const DiffOptions& given) {
  given.output.check({given.files.begin(), given.files.end()});
  return given.output.deliver(diff(given.files, job.record(0)));
}

}  // namespace

Command diff_command(CommandLine options) {
  const auto given = std::make_shared<DiffOptions>();
  options.text("A", given->files[0], "A result of redscope observe");
  options.text("B", given->files[1], "Another, of the same program");
  options.required("A");
  options.required("B");
  given->output.declare(options);
  return [given](const Job& job) { return run(job, *given); };
}

}  // namespace redscope
