#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "analysis/compare/parting.hpp"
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
  Json document = new_document("diff", job.record(0));
  std::vector<Json> runs;
  try {
    for (const std::string& file : given.files) {
      const Json& run = runs.emplace_back(read_document(file));
      if (run["kind"] != "observe")
        throw UserError(fmt::format("{} is not a result of redscope observe", file));
      document["runs"].push_back({{"file", file},
                                  {"ranks", run.at("run").at("ranks")},
                                  {"mpi_library", run.at("run").at("mpi_library")},
                                  {"ended_early", run.contains("only_rank")},
                                  {"uncovered", run.at("uncovered")}});
    }
    add_parting(document, runs[0], runs[1]);
  } catch (const Json::exception& error) {
    throw UserError(
        fmt::format("{} or {} is damaged: {}", given.files[0], given.files[1], error.what()));
  }
  given.output.deliver(document);
  if (document["cause"] != "none" && document["cause"] != "no_calls") return Status::finding;
  const bool is_whole = document["cause"] == "none" && document.value("uncompared_calls", 0) == 0 &&
                        !runs[0].contains("only_rank") && !runs[1].contains("only_rank");
  return is_whole ? Status::fine : Status::inconclusive;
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
