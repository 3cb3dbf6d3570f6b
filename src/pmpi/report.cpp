#include "src/pmpi/report.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>
#include <utility>

#include "reducers/exact/default_float_environment.hpp"
#include "src/pmpi/loaded_modules.hpp"
#include "support/child_process.hpp"
#include "support/whole_file.hpp"

namespace redscope::pmpi {
namespace {

namespace fs = std::filesystem;

struct Reporter {
  ChildProcess process;
  std::string path;
  bool is_kept;
};

Reporter* reporter =
    nullptr;  // no smart pointer, whose destructor would run before our exit handler

/// Up a binomial tree, so that no rank holds more than two ledgers.
void merge_on_first(Json& ledger, const Group& world) {
  MPI_Comm own =
      MPI_COMM_NULL;  // a split, unlike a duplicate, runs none of the program's callbacks
  PMPI_Comm_split(MPI_COMM_WORLD, 0, 0, &own);
  for (std::size_t gap = 1; gap < world.size() && world.rank() % gap == 0; gap *= 2) {
    const auto partner = static_cast<int>(world.rank() ^ gap);
    if ((world.rank() & gap) != 0) {
      const std::vector<std::uint8_t> bytes = Json::to_cbor(ledger);
      PMPI_Send(bytes.data(), static_cast<int>(bytes.size()), MPI_BYTE, partner, 0, own);
    } else if (world.rank() + gap < world.size()) {
      MPI_Status status;
      int size = 0;
      PMPI_Probe(partner, 0, own, &status);
      PMPI_Get_count(&status, MPI_BYTE, &size);
      std::vector<std::uint8_t> bytes(static_cast<std::size_t>(size));
      PMPI_Recv(bytes.data(), size, MPI_BYTE, partner, 0, own, MPI_STATUS_IGNORE);
      merge_ledger_json(ledger, Json::from_cbor(bytes));
    }
  }
  PMPI_Comm_free(&own);
}

/// Those of the redscope command that would repeat the run.
std::vector<std::string> arguments_of(const InterposerSettings& settings) {
  std::vector<std::string> words = settings.options();
  words.emplace_back("--");
  std::ifstream command_line("/proc/self/cmdline");
  for (std::string word; std::getline(command_line, word, '\0');) words.push_back(word);
  return words;
}

Json document_of(const Session& session, Json ledger) {
  const InterposerSettings& settings = session.settings;
  Json document =
      new_document(name(settings.mode), {arguments_of(settings), settings.seed,
                                         static_cast<int>(session.world.size()), mpi_library()});
  finish_ledger_json(ledger);
  if (!session.is_observing()) {
    document["reducer"] = settings.chosen_reducer();
    document["elsewhere"] = settings.elsewhere;
    document["chosen_sites"] = settings.sites;
    document["fixed_sites"] = settings.fixed_sites;
    ledger.erase("traces");
  }
  for (const auto& item : ledger.items()) document[item.key()] = std::move(item.value());
  return document;
}

/// Reading debug information and drawing are left to another process, to keep this library light.
void deliver(const Json& document, const InterposerSettings& settings) {
  const bool is_kept = !settings.json.empty() && settings.json != "-";
  if (settings.is_quiet && !is_kept) return;
  std::string path = settings.json;
  if (!is_kept) {
    path = fs::temp_directory_path() / "redscope-XXXXXX";
    close(mkstemp(path.data()));
  }
  write_whole_file(path, document_text(document));
  if (settings.is_quiet) return;

  const fs::path beside = fs::path(own_path()).parent_path() / "../bin/redscope";
  std::vector<std::string> command{fs::exists(beside) ? beside.string() : "redscope", "report",
                                   path};
  if (!settings.json.empty()) command.insert(command.end(), {"--json", settings.json});
  for (const std::string& picture : settings.pictures)
    command.insert(command.end(), {"--plot", picture});
  const int output = settings.json == "-" ? STDOUT_FILENO : STDERR_FILENO;
  try {
    reporter = new Reporter{
        {command, {{{"LD_PRELOAD", ""}}, {STDIN_FILENO, output, STDERR_FILENO}}}, path, is_kept};
  } catch (const std::exception& error) {
    say(fmt::format("{}. The result is saved; see it with: redscope report {}", error.what(),
                    path));
  }
  // A text report is done by the time MPI_Finalize is. Drawing takes so long that a launcher might
  // kill it, once another rank has left with an error.
  if (!settings.pictures.empty()) await_report();
}

[[gnu::noinline]] void report(Session& session, bool is_whole) {
  const std::lock_guard lock(session.mutex);
  Json ledger = ledger_json(session.ledger, static_cast<int>(session.world.rank()));
  if (is_whole) merge_on_first(ledger, session.world);
  const bool has_flip = !session.settings.flip.empty();
  SoftError::Strike strike = session.soft_error.strike();
  if (is_whole && has_flip)
    session.world.broadcast(strike, static_cast<int>(session.soft_error.rank()));
  if (is_whole && session.world.rank() != 0) return;
  try {
    Json document = document_of(session, std::move(ledger));
    if (!is_whole) document["only_rank"] = session.world.rank();
    if (has_flip && (is_whole || strike.has_struck)) {
      document["flip"] = {{"target", session.settings.flip},
                          {"call", json_count(session.settings.flip_call)},
                          {"rank", session.soft_error.rank()},
                          {"struck", strike.has_struck}};
      if (strike.has_struck)
        document["flip"].update({{"element", strike.element}, {"bit", strike.bit}});
    }
    deliver(document, session.settings);
  } catch (const std::exception& error) {
    say(error.what());
  }
}

}  // namespace

void await_report() {
  const std::unique_ptr<Reporter> running(std::exchange(reporter, nullptr));
  if (!running) return;
  running->process.wait();
  running->is_kept ? say("saved " + running->path) : void(unlink(running->path.c_str()));
}

void report_all_ranks(Session& session) {
  const DefaultFloatEnvironment environment;
  report(session, true);
}

void report_this_rank(Session& session) {
  const DefaultFloatEnvironment environment;
  report(session, false);
}

}  // namespace redscope::pmpi
