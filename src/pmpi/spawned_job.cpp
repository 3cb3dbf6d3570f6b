#include "src/pmpi/spawned_job.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <filesystem>

#include "src/pmpi/session.hpp"

namespace redscope::pmpi {
namespace {

std::string spawned_name(const std::filesystem::path& path) {
  return path.parent_path() /
         fmt::format("{}-spawned-{}{}", path.stem().string(), getpid(), path.extension().string());
}

}  // namespace

void keep_apart_if_spawned(InterposerSettings& settings) {
  MPI_Comm parent = MPI_COMM_NULL;
  PMPI_Comm_get_parent(&parent);
  if (parent == MPI_COMM_NULL) return;
  std::string& json = settings.json;
  const bool is_stream =
      json == "-" || json.starts_with("/dev/std") || std::filesystem::is_other(json);
  if (is_stream || (json.empty() && settings.is_mode_given && settings.mode == Mode::observe))
    json = fmt::format("redscope-{}.json", name(settings.mode));
  if (!json.empty() && !std::filesystem::is_directory(json)) json = spawned_name(json);
  for (std::string& picture : settings.pictures) picture = spawned_name(picture);
  for (std::string* const folder : {&settings.record_arrivals, &settings.replay_arrivals}) {
    if (!folder->empty()) *folder += "/spawned";
  }
}

void count_spawn(const char* call) {
  if (Session* const session = Session::current())
    session->count_uncovered(call, {"the new job's reductions"});
}

}  // namespace redscope::pmpi
