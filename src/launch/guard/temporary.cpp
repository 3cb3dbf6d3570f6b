#include "src/launch/guard/temporary.hpp"

#include "src/launch/guard/kernel.hpp"
#include "src/launch/guard/view.hpp"

namespace redscope::guard {
namespace {

bool is_private(mode_t mode) { return (mode & (S_IRWXG | S_IRWXO)) == 0; }

/// Open MPI 5 makes a private folder, and then opens it to all.
[[gnu::noinline]] bool was_private(const Run& run, const Path& name) {
  Path mark;
  place_of_mark(run, kOncePrivate, name.view(), mark);
  return kernel::exists(mark.c_str());
}

bool is_private_and_new(const Run& run, const Path& name) {
  struct stat status {};
  if (!kernel::lstat(name.c_str(), status)) return false;
  if (!is_private(status.st_mode) && !was_private(run, name)) return false;
  if (const std::int64_t born = kernel::time_of_birth(name.c_str())) return born >= run.start;
  // This file system has no time of birth. That of the last change must do, in a temporary folder.
  const auto holds_it = [&](std::string_view folder) { return is_within(name.view(), folder); };
  return run.has(Setting::temporary, holds_it) &&
         status.st_ctim.tv_sec * 1'000'000'000 + status.st_ctim.tv_nsec >= run.start;
}

}  // namespace

bool is_temporary(const Run& run, std::string_view name) {
  const bool is_system = is_within(name, "/run") && !is_within(name, "/run/media");
  if (is_system || is_within(name, "/dev/shm") || is_within(name, "/var/spool")) return true;
  for (Path path(name); path.size() > 0; path.cut(parent_of(path.view()).size())) {
    if (is_private_and_new(run, path)) return true;
  }
  return false;
}

bool would_be_temporary(const Run& run, std::string_view name, mode_t mode) {
  return is_private(mode) && run.has(Setting::temporary, [&](std::string_view folder) {
    return folder == parent_of(name);
  });
}

}  // namespace redscope::guard
