#include "plots/render.hpp"
#include "src/cli/commands.hpp"
#include "src/cli/saved_result.hpp"
#include "src/program/output.hpp"

namespace redscope {

Command plot_command(CommandLine options) {
  struct Settings {
    std::string result;
    Output output;
  };
  const auto given = std::make_shared<Settings>();
  options.text("RESULT", given->result, "A file saved with --json; - is standard input");
  options.required("RESULT");
  options.texts("-o,--output,--plot FILE", given->output.pictures,
                ".svg, .png, .pdf, .html, .csv or .gp; without it, the report is printed");

  return [given](const Job& job) {
    if (!job.is_first()) return Status::fine;
    given->output.check({given->result});
    const Report report = open_with_names(Document::read(given->result), given->result).report();
    if (given->output.pictures.empty()) print_report(report);
    for (const std::string& picture : given->output.pictures) write_picture(report, picture);
    return Status::fine;
  };
}

}  // namespace redscope
