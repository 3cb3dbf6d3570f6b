#include "src/pmpi/saving/report_process.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <filesystem>
#include <memory>
#include <utility>

#include "src/pmpi/host/loaded_modules.hpp"
#include "src/pmpi/host/messages.hpp"
#include "support/child_process.hpp"
#include "support/whole_file.hpp"

namespace redscope::pmpi {
namespace {

namespace fs = std::filesystem;

struct ReportProcess {
  ChildProcess process;
  std::string path;  ///< of the document
  bool is_kept;      ///< false for a temporary file
  bool is_quiet;
};

/// No smart pointer, whose destructor would run before our exit handler.
ReportProcess* report_process = nullptr;

std::vector<std::string> report_command(const std::string& path, const InterposerSettings& settings,
                                        Printed printed) {
  const fs::path beside = fs::path(own_path()).parent_path() / "../bin/redscope";
  std::vector<std::string> command{fs::exists(beside) ? beside.string() : "redscope", "report",
                                   path};
  if (printed != Printed::report) command.emplace_back("--quiet");
  if (printed == Printed::inexact_calls) command.emplace_back("--inexact");
  if (!settings.json.empty()) command.insert(command.end(), {"--json", settings.json});
  for (const std::string& picture : settings.pictures)
    command.insert(command.end(), {"--plot", picture});
  if (!settings.title.empty()) command.insert(command.end(), {"--title", settings.title});
  if (!settings.size.empty()) command.insert(command.end(), {"--size", settings.size});
  return command;
}

}  // namespace

void deliver(const Document& document, const InterposerSettings& settings, Printed printed) {
  const bool is_kept = !settings.json.empty() && settings.json != "-";
  const bool needs_process =
      printed != Printed::nothing || settings.json == "-" || !settings.pictures.empty();
  if (!is_kept && !needs_process) return;
  std::string path = settings.json;
  if (!is_kept) {
    path = fs::temp_directory_path() / "redscope-XXXXXX";
    close(mkstemp(path.data()));
  }
  write_whole_file(path, document.text());
  if (!needs_process) return;

  const std::vector<std::string> command = report_command(path, settings, printed);
  const int output = settings.json == "-" ? STDOUT_FILENO : STDERR_FILENO;
  try {
    report_process = new ReportProcess{
        .process = {command, {{{"LD_PRELOAD", ""}}, {STDIN_FILENO, output, STDERR_FILENO}}},
        .path = path,
        .is_kept = is_kept,
        .is_quiet = printed != Printed::report};
  } catch (const std::exception& error) {
    say(fmt::format("{}. The result is saved; see it with: redscope report {}", error.what(),
                    path));
  }
  // A text report is done by the time MPI_Finalize is. Drawing takes so long that a launcher might
  // kill it, once another rank has left with an error.
  if (!settings.pictures.empty()) await_report();
}

void await_report() {
  const std::unique_ptr<ReportProcess> running(std::exchange(report_process, nullptr));
  if (!running) return;
  running->process.wait();
  if (!running->is_kept) unlink(running->path.c_str());
  if (running->is_kept && !running->is_quiet) say("saved " + running->path);
}

}  // namespace redscope::pmpi
