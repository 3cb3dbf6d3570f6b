#include "analysis/observation/frame_names.hpp"
#include "plots/kinds/program_reports.hpp"
#include "src/cli/commands.hpp"
#include "src/program/output.hpp"

namespace redscope {
namespace {

template <class Run>
AnyResult with_names(const Document& document) {
  Run run = document.as<Run>();
  name_frames(run.seen);
  return run;
}

AnyResult open_with_names(const Document& document) {
  const std::string kind = document.kind();
  if (kind == "observe") return with_names<ObserveResult>(document);
  if (kind == "perturb" || kind == "fix") return with_names<PerturbResult>(document);
  return open_result(document);
}

}  // namespace

Command report_command(CommandLine options) {
  struct Settings {
    std::string result;
    Output output;
  };
  const auto given = std::make_shared<Settings>();
  options.text("RESULT", given->result, "A file that the interposer saved; --json may name it too");
  options.required("RESULT");
  given->output.declare(options);
  options.flag("--quiet", given->output.is_quiet, "Print no report");

  return [given](const Job&) {
    given->output.deliver(open_with_names(Document::read(given->result)));
    return Status::fine;
  };
}

}  // namespace redscope
