#include "plots/kinds/overlay.hpp"
#include "plots/render.hpp"
#include "src/cli/commands.hpp"
#include "src/cli/saved_result.hpp"
#include "src/program/output.hpp"

namespace redscope {
namespace {

Report report_of_files(const std::vector<std::string>& paths) {
  if (paths.size() == 1) return open_with_names(Document::read(paths[0]), paths[0]).report();
  std::vector<NamedDocument> results;
  results.reserve(paths.size());
  for (const std::string& path : paths) results.push_back({path, Document::read(path)});
  return overlay(results);
}

}  // namespace

Command plot_command(CommandLine options) {
  struct Given {
    std::vector<std::string> results;
    Output output;
  };
  const auto given = std::make_shared<Given>();
  options.texts("RESULT", given->results,
                "A file saved with --json, or - for standard input; several are overlaid");
  options.required("RESULT");
  options.texts("-o,--plot FILE", given->output.pictures,
                ".svg, .png, .pdf, .html, .csv or .gp; without it, the report is printed");
  given->output.declare_look(options);

  return [given](const Job& job) {
    if (!job.is_first()) return Status::fine;
    const Output& output = given->output;
    output.check(given->results);
    const Report report = report_of_files(given->results);
    if (output.pictures.empty()) print_report(report);
    for (const std::string& picture : output.pictures) write_picture(report, picture, output.look);
    return Status::fine;
  };
}

}  // namespace redscope
