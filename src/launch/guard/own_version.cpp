#include "src/launch/guard/own_version.hpp"

#include <dirent.h>

#include "src/launch/guard/kernel.hpp"
#include "src/launch/guard/view.hpp"
#include "support/digest.hpp"

namespace redscope::guard {
namespace {

/// Makes at `place` what stands for the real entry `name`, if there is one.
bool make_twin(const char* name, const char* place) {
  struct stat status {};
  if (!kernel::lstat(name, status)) return true;
  if (S_ISDIR(status.st_mode)) return kernel::mkdir(place, status.st_mode | S_IRWXU);
  Path target(kStandIn);
  target.append(name);
  if (S_ISLNK(status.st_mode)) kernel::readlink(name, target);
  return kernel::symlink(target.c_str(), place);
}

/// With the original's time, by which redscope later sees whether the run wrote to it.
bool write_copy(const Path& stand_in, const struct stat& status, int draft, bool needs_bytes) {
  if (kernel::call(SYS_fchmod, draft, status.st_mode & 0777) != 0) return false;
  if (!needs_bytes) return true;
  const int original = kernel::open(stand_in.c_str(), O_RDONLY);
  if (original < 0) return false;
  const std::array times{status.st_atim, status.st_mtim};
  const bool is_copied = copy_bytes(original, draft) &&
                         kernel::call(SYS_utimensat, draft, nullptr, times.data(), 0) == 0;
  close(original);
  return is_copied;
}

/// Makes `path` that of each entry of its folder in turn, for as long as `visit` returns true.
/// Returns whether all were visited.
bool for_each_entry(Path& path, auto visit) {
  const int folder = kernel::open(path.c_str(), O_RDONLY | O_DIRECTORY);
  if (folder < 0) return false;
  const std::size_t length = path.size();
  alignas(dirent64) std::array<char, 1024> entries{};
  long size = 0;
  bool goes_on = true;
  while (goes_on &&
         (size = kernel::call(SYS_getdents64, folder, entries.data(), entries.size())) > 0) {
    for (const char* at = entries.data(); goes_on && at < entries.data() + size;) {
      const auto* const found = reinterpret_cast<const dirent64*>(at);
      at += found->d_reclen;
      const std::string_view name = found->d_name;
      if (name == "." || name == "..") continue;
      goes_on = !path.append("/").append(name).is_too_long() && visit();
      path.cut(length);
    }
  }
  close(folder);
  return goes_on && size == 0;
}

}  // namespace

bool adopt(const Run& run, std::string_view name, Path& place) {
  Path real;
  for (std::size_t end = 0; end < name.size();) {
    end = first(name, name.find('/', end + 1)).size();
    real.assign(first(name, end));
    if (find_place(run, real.view(), place)) continue;
    place_outside(run, real.view(), place);
    if (!make_twin(real.c_str(), place.c_str())) return false;
  }
  return true;
}

void adopt_entries(const Run& run, std::string_view name) {
  Path entry(name);
  Path place;
  for_each_entry(entry, [&] {
    place_of_mark(run, kRemoved, entry.view(), place);
    if (kernel::exists(place.c_str())) return true;
    place_outside(run, entry.view(), place);
    make_twin(entry.c_str(), place.c_str());
    return true;
  });
}

bool set_mark(const Run& run, const char* kind, std::string_view name) {
  Path mark;
  place_of_mark(run, kind, name, mark);
  const int file = kernel::open(mark.c_str(), O_WRONLY | O_CREAT);
  return file >= 0 && close(file) == 0;
}

[[gnu::noinline]] bool replace_stand_in(const Run& run, const Path& place, bool needs_bytes) {
  struct stat status {};
  if (!is_stand_in(place.c_str()) || !kernel::stat(place.c_str(), status) ||
      !S_ISREG(status.st_mode)) {
    return true;
  }
  // The rank that creates the draft makes the copy, and the others wait for it.
  Path draft(run.folder);
  draft.append(kDrafts).append("/").append(Digest().add_text(place.view()).value());
  int file = -1;
  while ((file = kernel::open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL)) < 0 && errno == EEXIST)
    usleep(1000);
  const bool is_needed = is_stand_in(place.c_str());
  const bool is_written = file >= 0 && is_needed && write_copy(place, status, file, needs_bytes);
  if (file >= 0 && close(file) == 0 && is_written && kernel::rename(draft.c_str(), place.c_str()))
    return true;
  const int error = errno;
  if (file >= 0) kernel::unlink(draft.c_str());
  if (!is_needed) return true;
  run.note(Note::not_copied, place.view());
  errno = error;
  return false;
}

bool replace_all_stand_ins(const Run& run, Path& place) {
  struct stat status {};
  if (!kernel::lstat(place.c_str(), status)) return true;
  if (!S_ISDIR(status.st_mode)) return replace_stand_in(run, place, true);
  return for_each_entry(place, [&] { return replace_all_stand_ins(run, place); });
}

}  // namespace redscope::guard
