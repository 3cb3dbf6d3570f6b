#include "src/launch/harm_check.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "plots/wording.hpp"
#include "src/launch/guard/path.hpp"
#include "src/launch/named_files.hpp"
#include "src/launch/outputs/file_names.hpp"
#include "support/user_error.hpp"

namespace redscope {
namespace {

[[noreturn]] void stop_runs(const std::string& file, const std::string& cause) {
  throw UserError(fmt::format(
      "{0} changed during a run, so no more were made. {1} If it is meant to change, give "
      "--write-through {0}",
      file, cause));
}

std::string blame_on(const std::string& program) {
  return fmt::format(
      "{} is linked statically, so its writes outside the run's folder cannot be "
      "redirected; link it dynamically, or have it write only within the current folder.",
      program);
}

bool is_the_kernels(const std::string& path) {
  return guard::is_within(path, "/proc") || guard::is_within(path, "/sys") || path == "/dev";
}

/// Such as /tmp, in which files come and go all the time.
bool is_temporary_folder(const FileStatus& status) { return (status.mode & S_ISVTX) != 0; }

}  // namespace

std::string HarmCheck::shown(const std::string& name) const {
  return name_of_file(name, snapshot_.home, snapshot_.links_out());
}

/// Our own streams may go to a file in the user's folder, as a batch job's do.
bool HarmCheck::is_exempt(const std::string& name) const {
  std::error_code ignored;
  return std::filesystem::equivalent(name, "/proc/self/fd/1", ignored) ||
         std::filesystem::equivalent(name, "/proc/self/fd/2", ignored) ||
         std::ranges::any_of(direct_,
                             [&](const std::string& path) { return guard::is_within(name, path); });
}

void HarmCheck::after_run(GuardNotes& notes, const RunFolder& folder) {
  using guard::Note;
  for (const std::string& name : notes[Note::not_copied]) {
    throw UserError(
        fmt::format("a run opened {} for writing, and it could not be copied; give "
                    "--run-in a folder with room for it",
                    std::filesystem::path(name).filename().string()));
  }
  for (const std::string& name : notes[Note::read]) {
    throw UserError(fmt::format(
        "{} is an input of the program, and would be lost; choose another name", shown(name)));
  }
  for (const std::string& name : notes[Note::stale]) {
    throw UserError(
        fmt::format("a run rebuilt or removed {}, but then loaded your old one, since the loader's "
                    "paths cannot "
                    "be redirected; build it before you start redscope",
                    shown(name)));
  }
  for (const std::string& name : notes[Note::changed]) {
    if (!notes[Note::created].contains(name) && status_of(name).value_or(FileStatus()).is_file())
      stop_runs(name, "The program writes it, and files in that place are not redirected.");
  }
  const std::set<std::string>& unguarded = notes[Note::unguarded];
  check_own_folder(unguarded);
  if (!unguarded.empty()) check_linked_files(*unguarded.begin(), folder);
  unguarded_.insert(unguarded.begin(), unguarded.end());
}

void HarmCheck::check_own_folder(const std::set<std::string>& unguarded) {
  for (const std::string& name : snapshot_.changed_files()) {
    if (is_exempt(name)) continue;
    if (!unguarded.empty()) stop_runs(shown(name), blame_on(*unguarded.begin()));
    if (snapshot_.is_read_in_place(name))
      stop_runs(shown(name),
                "It was too large to copy, so later runs would not start as the first did.");
    changed_.insert(shown(name));
  }
}

/// A file at or below `path` that has changed, or else a folder that has lost one, or else "".
std::string HarmCheck::changed_below(const std::string& path, std::int64_t start_time) const {
  std::string file;
  std::string folder;
  const auto visit = [&](const std::string& name, const FileStatus& status) {
    const bool is_changed = status.changed >= start_time;
    if (is_changed && is_exempt(name)) return false;
    if (is_changed && status.is_file() && file.empty()) file = name;
    const auto is_in_it = [&](const std::string& direct) {
      return guard::parent_of(direct) == name;
    };
    if (is_changed && status.is_folder() && std::ranges::none_of(direct_, is_in_it) &&
        !is_temporary_folder(status))
      folder = name;
    return file.empty();
  };
  if (visit(path, status_of(path).value_or(FileStatus()))) walk(path, visit);
  return file.empty() ? folder : file;
}

/// What a program without the guard reaches by a relative path, beside the user's folder or behind
/// a link in it, and what the launch line names.
void HarmCheck::check_linked_files(const std::string& program, const RunFolder& folder) const {
  std::vector<std::string> paths = folder.surroundings_reached();
  for (const auto& [link, target] : snapshot_.links_out()) paths.push_back(target);
  std::ranges::copy(options_.named_paths(), std::back_inserter(paths));
  for (const std::string& given : paths) {
    std::error_code error;
    const std::string path = std::filesystem::weakly_canonical(given, error);
    if (error || path == "/" || guard::is_within(snapshot_.home, path) || is_the_kernels(path))
      continue;
    const std::string changed = changed_below(path, folder.start_time());
    if (!changed.empty()) stop_runs(shown(changed), blame_on(program));
  }
}

std::vector<std::string> HarmCheck::remarks() const {
  std::vector<std::string> remarks;
  if (!changed_.empty()) {
    remarks.push_back(fmt::format(
        "{} changed in your folder meanwhile. Each run started with the folder as it was before.",
        some_of({changed_.begin(), changed_.end()})));
  }
  if (!unguarded_.empty()) {
    remarks.push_back(fmt::format(
        "What a statically linked program writes outside this folder is neither redirected nor "
        "compared: {}.",
        some_of({unguarded_.begin(), unguarded_.end()})));
  }
  return remarks;
}

}  // namespace redscope
