#include "src/pmpi/saving/report.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <utility>

#include "analysis/observation/interposed_run.hpp"
#include "reducers/exact/default_float_environment.hpp"
#include "src/pmpi/arrivals/arrivals.hpp"
#include "src/pmpi/host/loaded_modules.hpp"
#include "src/pmpi/saving/progress_saver.hpp"
#include "support/child_process.hpp"
#include "support/whole_file.hpp"

namespace redscope::pmpi {
namespace {

namespace fs = std::filesystem;

struct Reporter {
  ChildProcess process;
  std::string path;
  bool is_kept;
  bool is_quiet;
};

enum class Printed { nothing, inexact_calls, report };

/// No smart pointer, whose destructor would run before our exit handler.
Reporter* reporter = nullptr;

/// Up a binomial tree, so that no rank holds more than two ranks' worth.
void merge_on_first(Observations& seen, const Group& world) {
  // A split, unlike a duplicate, runs none of the program's callbacks.
  MPI_Comm own = MPI_COMM_NULL;
  PMPI_Comm_split(MPI_COMM_WORLD, 0, 0, &own);
  for (std::size_t gap = 1; gap < world.size() && world.rank() % gap == 0; gap *= 2) {
    const auto partner = static_cast<int>(world.rank() ^ gap);
    if ((world.rank() & gap) != 0) {
      const std::vector<std::uint8_t> bytes = Document::of(seen).bytes();
      PMPI_Send(bytes.data(), static_cast<int>(bytes.size()), MPI_BYTE, partner, 0, own);
    } else if (world.rank() + gap < world.size()) {
      MPI_Status status;
      int size = 0;
      PMPI_Probe(partner, 0, own, &status);
      PMPI_Get_count(&status, MPI_BYTE, &size);
      std::vector<std::uint8_t> bytes(static_cast<std::size_t>(size));
      PMPI_Recv(bytes.data(), size, MPI_BYTE, partner, 0, own, MPI_STATUS_IGNORE);
      seen.merge(Document::from_bytes(bytes).as<Observations>());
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

/// `strike` is empty if the rank that was to flip a bit could not be asked.
Document document_of(const Session& session, InterposedRun run,
                     const std::optional<SoftError::Strike>& strike) {
  const InterposerSettings& settings = session.settings;
  run.kind = name(settings.mode);
  run.run = {arguments_of(settings), settings.seed, static_cast<int>(session.world.size()),
             mpi_library()};
  run.seen.finish();
  if (session.is_observing()) return Document::of(ObserveResult{std::move(run)});
  PerturbResult result{std::move(run), settings.chosen_reducer(), settings.elsewhere,
                       settings.sites, settings.fixed_sites};
  if (strike) {
    result.flip = {settings.flip,      settings.flip_call, session.soft_error.rank(),
                   strike->has_struck, strike->element,    strike->bit};
  }
  // A cure that misses its sites must not pass in silence.
  if (settings.is_quiet && settings.mode == Mode::fix && !result.has_ended_early() &&
      !result.unreached_sites().empty())
    say(result.unreached_sites());
  return Document::of(result);
}

/// Reading debug information and drawing are left to another process, to keep this library light.
void deliver(const Document& document, const InterposerSettings& settings, Printed printed) {
  const bool is_kept = !settings.json.empty() && settings.json != "-";
  const bool needs_reporter =
      printed != Printed::nothing || settings.json == "-" || !settings.pictures.empty();
  if (!is_kept && !needs_reporter) return;
  std::string path = settings.json;
  if (!is_kept) {
    path = fs::temp_directory_path() / "redscope-XXXXXX";
    close(mkstemp(path.data()));
  }
  write_whole_file(path, document.text());
  if (!needs_reporter) return;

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
  const int output = settings.json == "-" ? STDOUT_FILENO : STDERR_FILENO;
  try {
    reporter =
        new Reporter{{command, {{{"LD_PRELOAD", ""}}, {STDIN_FILENO, output, STDERR_FILENO}}},
                     path,
                     is_kept,
                     printed != Printed::report};
  } catch (const std::exception& error) {
    say(fmt::format("{}. The result is saved; see it with: redscope report {}", error.what(),
                    path));
  }
  // A text report is done by the time MPI_Finalize is. Drawing takes so long that a launcher might
  // kill it, once another rank has left with an error.
  if (!settings.pictures.empty()) await_report();
}

Printed what_to_print(const Session& session, const Observations& seen) {
  if (session.settings.is_quiet) return Printed::nothing;
  if (!session.prints_only_inexact()) return Printed::report;
  return seen.inexact.empty() || session.world.rank() != 0 ? Printed::nothing
                                                           : Printed::inexact_calls;
}

[[gnu::noinline]] void report(Session& session, bool is_whole) {
  ProgressSaver* const saver = ProgressSaver::current();
  const bool has_parts = saver != nullptr && !is_whole;
  std::unique_lock lock(session.mutex);
  InterposedRun run;
  run.is_unfinished = !is_whole;
  run.seen =
      (has_parts ? observations_so_far : observations_in)(session.ledger, session.world.rank());
  SoftError::Strike strike = session.soft_error.strike();
  lock.unlock();  // the saver goes on while we wait for ranks that may never come
  Arrivals::finish(run.seen);
  is_whole ? merge_on_first(run.seen, session.world) : void(run.only_rank = session.world.rank());
  if (saver != nullptr) saver->stop();
  if (has_parts) saver->save_last(run);
  const bool has_flip = !session.settings.flip.empty();
  if (is_whole && has_flip)
    session.world.broadcast(strike, static_cast<int>(session.soft_error.rank()));
  if (is_whole && session.world.rank() != 0) return;
  try {
    const bool knows_flip = has_flip && (is_whole || strike.has_struck);
    const Printed printed = what_to_print(session, run.seen);
    deliver(document_of(session, std::move(run), knows_flip ? std::optional(strike) : std::nullopt),
            session.settings, printed);
    if (saver != nullptr && is_whole) saver->remove_parts();
  } catch (const std::exception& error) {
    say(error.what());
  }
}

}  // namespace

void await_report() {
  const std::unique_ptr<Reporter> running(std::exchange(reporter, nullptr));
  if (!running) return;
  running->process.wait();
  if (!running->is_kept) unlink(running->path.c_str());
  if (running->is_kept && !running->is_quiet) say("saved " + running->path);
}

void save_unfinished(const InterposerSettings& settings, std::size_t ranks) {
  const std::string& path = settings.json;
  if (!ProgressSaver::can_save_to(path)) return;
  remove_parts_of(path);
  InterposedRun run;
  run.kind = name(settings.mode);
  run.run = {arguments_of(settings), settings.seed, static_cast<int>(ranks), mpi_library()};
  run.is_unfinished = true;
  run.progress = {settings.run_id};
  run.seen.conditions = {.rounding = settings.rounding};
  const Document document =
      settings.mode == Mode::observe
          ? Document::of(ObserveResult{run})
          : Document::of(PerturbResult{run, settings.chosen_reducer(), settings.elsewhere, {}, {}});
  write_whole_file(path, document.text());
}

void save_so_far(const Session& session, InterposedRun run) {
  write_whole_file(session.settings.json,
                   document_of(session, std::move(run), std::nullopt).text());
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
