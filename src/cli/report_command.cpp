#include <nlohmann/json.hpp>

#include "analysis/observation/frame_names.hpp"
#include "src/cli/commands.hpp"
#include "src/program/output.hpp"

namespace redscope {

Command report_command(CommandLine options) {
  struct Settings {
    std::string result;
    Output output;
  };
  const auto given = std::make_shared<Settings>();
  options.text("RESULT", given->result, "A file that the interposer saved; --json may name it too");
  options.required("RESULT");
  given->output.declare(options);

  return [given](const Job&) {
    const Document document = Document::read(given->result);
    if (Json& json = document.legacy_json(); json.contains("sites")) name_frames(json["sites"]);
    given->output.deliver(open_result(document));
    return Status::fine;
  };
}

}  // namespace redscope
