#include "src/launch/planned_runs.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "support/user_error.hpp"
#include "support/whole_file.hpp"

namespace redscope {
namespace {

namespace fs = std::filesystem;

fs::path plan_of(const fs::path& folder) { return folder.string() + ".json"; }

bool are_alike(const RunRequest& a, const RunRequest& b) {
  return a.setting == b.setting && description_of(*a.how) == description_of(*b.how);
}

}  // namespace

void map_value(Mapping& json, PlannedRun& planned) {
  map_header(json, planned);
  json("setting", planned.setting);
  json("variables", planned.variables);
}

PlannedRun PlannedRun::read(const fs::path& folder) {
  if (!fs::exists(plan_of(folder)) || !read_kept_command(folder.parent_path()).is_planned)
    throw UserError(fmt::format("{} is no run that explain --plan asked for", folder.string()));
  return Document::read(plan_of(folder)).as<PlannedRun>();
}

RunRequest PlannedRun::request_for(const fs::path& folder) const {
  InterposerSettings how = InterposerSettings::from(variables);
  for (std::string* const shared : {&how.record_arrivals, &how.replay_arrivals}) {
    if (!shared->empty()) *shared = fs::absolute(folder).parent_path() / *shared;
  }
  return {.how = how, .setting = setting, .folder = fs::absolute(folder)};
}

PlannedRuns::Need& PlannedRuns::need_of(const RunRequest& request) {
  const auto known = std::ranges::find_if(
      needs_, [&](const Need& need) { return are_alike(need.request, request); });
  return known != needs_.end() ? *known : needs_.emplace_back(Need{request});
}

void PlannedRuns::run(std::span<const RunRequest> requests, const Take& take) {
  for (const RunRequest& request : requests) ++need_of(request).asked;
  try {
    KeptRuns::run(requests, take);
  } catch (const MissingRun&) {
    has_missed_ = true;
    throw;
  }
}

void PlannedRuns::foresee(const RunRequest& request) { ++need_of(request).foreseen; }

std::vector<std::pair<fs::path, std::size_t>> PlannedRuns::plan() const {
  if (!has_missed_) return {};
  std::vector<RunRequest> known;
  const auto folder_of = [&](std::size_t index) {
    return folder_ / kept_run_folder(folder_, index + 1).filename();
  };
  for (fs::path folder; fs::exists(plan_of(folder = folder_of(known.size())));)
    known.push_back(PlannedRun::read(folder).request_for(folder));
  for (const Need& need : needs_) {
    const auto is_it = [&](const RunRequest& other) { return are_alike(need.request, other); };
    for (auto count = static_cast<std::size_t>(std::ranges::count_if(known, is_it));
         count < std::max(need.asked, need.foreseen); ++count) {
      PlannedRun planned;
      planned.setting = need.request.setting;
      planned.variables = need.request.how->variables();
      write_whole_file(plan_of(folder_of(known.size())), Document::of(planned).text());
      known.push_back(need.request);
    }
  }
  std::vector<std::pair<fs::path, std::size_t>> open;
  for (std::size_t index = 0; index < known.size(); ++index) {
    if (!is_finished_run(folder_of(index)))
      open.emplace_back(folder_of(index), known[index].setting);
  }
  return open;
}

}  // namespace redscope
