#include "src/launch/guard/target.hpp"

#include <atomic>
#include "src/launch/guard/kernel.hpp"
#include "src/launch/guard/own_version.hpp"
#include "src/launch/guard/temporary.hpp"
#include "src/launch/guard/view.hpp"

namespace redscope::guard {
namespace {

using Kind = Use::Kind;

bool is_harmless(Use use) { return use.kind <= Kind::enter; }

/// Whether the run made this folder in its own tree. A real one of that name, which another job may
/// make or remove at any time, is not the same folder.
bool is_made_by_run(const Run& run, std::string_view folder) {
  Path place;
  if (!find_place(run, folder, place)) return false;
  const std::int64_t born = kernel::time_of_birth(place.c_str());
  place_of_mark(run, kRemoved, folder, place);
  if (kernel::exists(place.c_str()) || !kernel::is_folder(place.assign(folder).c_str()))
    return true;
  return born != 0 && born < kernel::time_of_birth(place.c_str());
}

/// Whether a file that the run has no version of is written in its real place.
bool stays_real(const Run& run, std::string_view name, bool exists, Use use) {
  return (is_temporary(run, name) || (!exists && would_be_temporary(run, name, use.mode))) &&
         !is_made_by_run(run, parent_of(name));
}

/// The run may do to its own version only what the user may do to the real file.
bool is_permitted(const Run& run, std::string_view name, bool exists, Use use) {
  if (exists && use.kind == Kind::change) return true;
  Path place;
  if (exists && use.kind == Kind::write) return kernel::access(place.assign(name).c_str(), W_OK);
  const bool is_own_folder = find_place(run, parent_of(name), place);
  return kernel::access(place.assign(parent_of(name)).c_str(), W_OK) ||
         (is_own_folder && errno == ENOENT);
}

/// What redscope needs to tell a log that grew from a file that was written anew.
Note note_for(Use use) {
  if (use.kind != Kind::write || (use.flags & O_TRUNC) != 0) return Note::cut;
  return (use.flags & O_APPEND) != 0 ? Note::appended : Note::opened;
}

}  // namespace

Use Use::of_open(int flags, mode_t mode) {
  const bool follows = (flags & O_NOFOLLOW) == 0;
  if ((flags & O_TMPFILE) == O_TMPFILE) return {Kind::enter};  // the file gets no name
  if ((flags & O_CREAT) != 0 && (flags & O_EXCL) != 0) return {Kind::create, false, flags, mode};
  const bool writes = (flags & O_ACCMODE) != O_RDONLY || (flags & (O_CREAT | O_TRUNC)) != 0;
  return {writes ? Kind::write : Kind::read, follows, flags, mode};
}

Target::Target(int folder, const char* path, Use use) : given_(path) {
  const Run* const run = Run::current();
  if (run == nullptr) return;
  const int error_before = errno;
  if (path != nullptr && *path != '\0') {
    is_usable_ = find(*run, folder, path, use);
  } else if (use.kind == Kind::change || (use.kind == Kind::write && path == nullptr)) {
    is_usable_ = find_behind(*run, folder, use);
  }
  if (is_usable_) errno = error_before;
}

/// A descriptor that was opened for reading may be of the user's own file.
bool Target::find_behind(const Run& run, int descriptor, Use use) {
  const long flags = kernel::call(SYS_fcntl, descriptor, F_GETFL);
  if (flags < 0 || (flags & O_ACCMODE) != O_RDONLY) return true;
  Path link("/proc/self/fd/");
  link.append(static_cast<std::uint64_t>(descriptor));
  use.follows_link = true;
  const bool is_found = find(run, AT_FDCWD, link.view(), use);
  is_moved_ = is_own_ && !kernel::is_same_file(link.c_str(), place_.c_str());
  return is_found;
}

bool Target::prepare_move_to(const Target& other) {
  // Outside the run's trees, a stand-in would be a plain link to the user's file.
  return !is_own_ || other.is_own_ || replace_all_stand_ins(*Run::current(), place_);
}

bool Target::is_stand_in() const { return is_moved_ && guard::is_stand_in(place_.c_str()); }

bool Target::find(const Run& run, int folder, std::string_view given, Use use) {
  // The kernel refuses to create or remove ".", and must see it to do so.
  const std::string_view last = after(given, given.rfind('/') + 1);
  if (use.kind >= Kind::create && (last == "." || last == "..")) return true;

  if (use.kind == Kind::write && last.empty()) use.kind = Kind::look;  // no file ends in a slash

  Path name;
  const LastLink last_link = !use.follows_link  ? LastLink::kept
                             : is_harmless(use) ? LastLink::followed
                                                : LastLink::followed_to_open_file;
  if (const int error = resolve(run, folder, given, last_link, name, is_moved_)) {
    errno = error;
    return false;
  }
  const Zone zone = zone_of(run, name.view());
  const bool is_own = is_moved_ && find_place(run, name.view(), place_);
  if (!is_own) place_.assign(name.view());
  if (use.kind == Kind::read || (use.kind == Kind::write && (use.flags & O_TRUNC) == 0)) {
    if (run.has(Setting::watched, [&](std::string_view path) { return path == name.view(); }))
      run.note(Note::read, name.view());
    // Enough to find a checkpoint among them, and too few to slow a program down.
    constexpr std::uint64_t kMostInputs = 1000;
    static constinit std::atomic<std::uint64_t> inputs = 0;
    if (zone == Zone::home && (use.flags & O_ACCMODE) != O_WRONLY && inputs++ < kMostInputs)
      run.note(Note::input, name.view());
  }
  if (zone == Zone::outside && use.kind == Kind::enter) {
    // Programs without the guard, and the loader, find the user's files from these places.
    if (is_within(run.home, name.view())) {
      place_.assign(run.folder).append(kMirror).append(name.view());
      is_moved_ = true;
    } else if (kernel::is_folder(place_.c_str()) && kernel::is_folder(name.c_str())) {
      place_.assign(name.view());
    }
  } else if (zone == Zone::outside && is_own && use.kind == Kind::read) {
    adopt_entries(run, name.view());
  } else if (zone == Zone::outside && !is_harmless(use)) {
    if (!prepare_outside(run, name.view(), use)) return false;
  }

  is_own_ = place_.view() != name.view();
  if (!is_harmless(use) && is_own_) {
    const bool is_write = use.kind == Kind::write;
    if (is_write && is_stand_in() && !kernel::access(place_.c_str(), W_OK)) return false;
    const bool needs_bytes = !is_write || (use.flags & O_TRUNC) == 0;
    if (use.kind <= Kind::change && !replace_stand_in(run, place_, needs_bytes)) return false;
    const bool is_noted = use.kind != Kind::change && use.kind != Kind::create;
    if (is_noted && !run.note(note_for(use), name.view())) return false;
  }
  if (given.ends_with('/') || last == ".") place_.append("/");
  errno = ENAMETOOLONG;
  return !place_.is_too_long();
}

bool Target::prepare_outside(const Run& run, std::string_view name, Use use) {
  struct stat seen {};
  const bool exists = kernel::lstat(place_.c_str(), seen);
  const bool is_real = place_.view() == name;
  const bool creates = use.kind == Kind::create || use.kind == Kind::replace ||
                       (use.kind == Kind::write && (use.flags & O_CREAT) != 0);
  // These calls fail, or go to a pipe or a device.
  if (exists ? use.kind == Kind::create : !creates) return true;
  if (exists && is_real && use.kind == Kind::write && !S_ISREG(seen.st_mode)) return true;

  if (is_real && stays_real(run, name, exists, use)) {
    if (use.kind == Kind::change) return set_mark(run, kOncePrivate, name);
    const bool is_noted = creates || use.kind == Kind::write;
    return !is_noted || run.note(exists ? Note::changed : Note::created, name);
  }
  const bool is_adopted = exists && !is_real && !is_stand_in() && !S_ISDIR(seen.st_mode);
  if (!is_adopted && !is_permitted(run, name, exists, use)) return false;
  is_moved_ = true;
  if (!adopt(run, name, place_)) return false;
  if (use.kind < Kind::remove || !kernel::exists(Path(name).c_str())) return true;
  is_shared_folder_ = exists && S_ISDIR(seen.st_mode);
  if (is_shared_folder_) adopt_entries(run, name);  // only an empty one can go
  return set_mark(run, kRemoved, name);
}

}  // namespace redscope::guard
