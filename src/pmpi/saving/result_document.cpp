#include "src/pmpi/saving/result_document.hpp"

#include <filesystem>
#include <fstream>
#include <utility>

#include "analysis/observation/run_parts.hpp"
#include "support/whole_file.hpp"

namespace redscope::pmpi {
namespace {

/// The arguments of the redscope command that would repeat the run.
std::vector<std::string> arguments_of(const InterposerSettings& settings) {
  std::vector<std::string> words = settings.options();
  words.emplace_back("--");
  std::ifstream command_line("/proc/self/cmdline");
  for (std::string word; std::getline(command_line, word, '\0');) words.push_back(word);
  return words;
}

}  // namespace

Document result_document(const Session& session, InterposedRun run,
                         const std::optional<SoftError::Flip>& flip) {
  const InterposerSettings& settings = session.settings;
  run.kind = name(settings.mode);
  run.run = {arguments_of(settings), settings.seed, static_cast<int>(session.world.size()),
             mpi_library()};
  run.seen.finish();
  if (session.is_observing()) return Document::of(ObserveResult{std::move(run)});
  PerturbResult result{std::move(run), settings.chosen_reducer(), settings.elsewhere,
                       settings.sites, settings.fixed_sites};
  if (flip) {
    result.flip = {settings.flip,  settings.flip_call, session.soft_error.rank(),
                   flip->was_made, flip->element,      flip->bit};
  }
  // Even a quiet `fix` warns if the program never came to a site that it was to fix.
  if (settings.is_quiet && settings.mode == Mode::fix && !result.has_ended_early() &&
      !result.unreached_sites().empty())
    say(result.unreached_sites());
  return Document::of(result);
}

bool can_be_rewritten(const std::string& path) {
  const bool is_descriptor =
      path.starts_with("/dev/") && std::filesystem::is_symlink(path);  // as /dev/stdout
  return !path.empty() && path != "-" && !is_descriptor && !std::filesystem::is_other(path);
}

void save_unfinished(const InterposerSettings& settings, std::size_t ranks) {
  const std::string& path = settings.json;
  if (!can_be_rewritten(path)) return;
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
                   result_document(session, std::move(run), std::nullopt).text());
}

}  // namespace redscope::pmpi
