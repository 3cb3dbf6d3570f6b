#include "analysis/observation/frame_names.hpp"
#include "analysis/observation/run_parts.hpp"
#include "plots/kinds/program_reports.hpp"
#include "plots/kinds/sites.hpp"
#include "plots/wording.hpp"
#include "src/cli/commands.hpp"
#include "src/cli/saved_result.hpp"
#include "src/program/output.hpp"

namespace redscope {
namespace {

template <class Run>
AnyResult with_names(const Document& document, const std::string& path) {
  Run run = document.as<Run>();
  add_parts(run, path);
  name_frames(run.seen);
  return run;
}

void tell_inexact(const Document& document) {
  auto seen = document.as<Observations>();
  if (seen.inexact.empty()) return;
  name_frames(seen);
  constexpr std::size_t kMostLines = 6;
  std::string text = "the results may still depend on the layout, because of:";
  for (const std::string& line : inexact_lines(seen.inexact, kMostLines))
    text += "\n  " + printable(line);
  tell(text);
}

}  // namespace

AnyResult open_with_names(const Document& document, const std::string& path) {
  const std::string kind = document.kind();
  if (kind == "observe") return with_names<ObserveResult>(document, path);
  if (kind == "perturb" || kind == "fix") return with_names<PerturbResult>(document, path);
  return open_result(document);
}

Command report_command(CommandLine options) {
  struct Settings {
    std::string result;
    Output output;
    bool tells_inexact = false;
  };
  const auto given = std::make_shared<Settings>();
  options.text("RESULT", given->result, "A file that the interposer saved; --json may name it too");
  options.required("RESULT");
  given->output.declare(options);
  options.flag("--quiet", given->output.is_quiet, "Print no report");
  options.flag("--inexact", given->tells_inexact,
               "Print a rebuilt program's closing note on standard error");

  return [given](const Job&) {
    const Document document = Document::read(given->result);
    if (given->tells_inexact) tell_inexact(document);
    given->output.deliver(open_with_names(document, given->result));
    return Status::fine;
  };
}

}  // namespace redscope
