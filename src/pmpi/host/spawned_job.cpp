#include "src/pmpi/host/spawned_job.hpp"

#include <fmt/core.h>

#include <filesystem>

#include "src/pmpi/host/session.hpp"

namespace redscope::pmpi {

bool is_spawned() {
  MPI_Comm parent = MPI_COMM_NULL;
  PMPI_Comm_get_parent(&parent);
  return parent != MPI_COMM_NULL;
}

void keep_apart_from_parent(InterposerSettings& settings, std::uint64_t job) {
  const auto spawned_name = [&](const std::filesystem::path& path) -> std::string {
    return path.parent_path() /
           fmt::format("{}-spawned-{}{}", path.stem().string(), job, path.extension().string());
  };
  const bool observes =
      settings.mode == Mode::observe && (settings.is_mode_given || find_runtime() == nullptr);
  std::string& json = settings.json;
  const bool is_stream =
      json == "-" || json.starts_with("/dev/std") || std::filesystem::is_other(json);
  if (is_stream || (json.empty() && observes))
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
