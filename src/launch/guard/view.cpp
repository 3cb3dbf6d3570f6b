#include "src/launch/guard/view.hpp"

#include "src/launch/guard/kernel.hpp"
#include "support/digest.hpp"

namespace redscope::guard {
namespace {

constexpr int kMostLinks = 40;  // as in Linux

/// A path in one of the run's two trees stands for the user's. Returns whether it was one.
bool leave_trees(const Run& run, Path& path) {
  if (!is_within(path.view(), run.folder)) return false;
  const std::string_view rest = after(path.view(), run.folder.size());
  for (const std::string_view tree : {kMirror, kOutside}) {
    if (!is_within(rest, tree)) continue;
    path.assign(after(rest, tree.size()));
    return true;
  }
  return false;
}

/// Takes the first name off a path, with the slashes before it.
std::string_view take_step(std::string_view& path) {
  path = after(path, path.find_first_not_of('/'));
  const std::string_view step = first(path, path.find('/'));
  path = after(path, step.size());
  return step;
}

/// Whether this is a link of /proc, such as self/cwd, to a file or folder that still has its name.
/// One that is open for writing is left out: it is the run's own, or the user handed it over.
bool leads_to_named_file(const Path& link, Path& text) {
  struct stat status {};
  if (!kernel::readlink(link.c_str(), text) || !text.view().starts_with('/') ||
      !kernel::lstat(text.c_str(), status) || !kernel::is_same_file(link.c_str(), text.c_str())) {
    return false;
  }
  if (!S_ISREG(status.st_mode)) return S_ISDIR(status.st_mode);
  const bool is_descriptor = parent_of(link.view()).ends_with("/fd");
  return !is_descriptor || (kernel::lstat(link.c_str(), status) && (status.st_mode & S_IWUSR) == 0);
}

}  // namespace

Zone zone_of(const Run& run, std::string_view name) {
  if (run.has(Setting::direct, [&](std::string_view path) { return is_within(name, path); }))
    return Zone::direct;
  if (is_within(name, run.home)) return Zone::home;
  const bool is_device = is_within(name, "/dev") && !is_within(name, "/dev/shm");
  return is_device || is_within(name, "/proc") || is_within(name, "/sys") ? Zone::direct
                                                                          : Zone::outside;
}

void place_outside(const Run& run, std::string_view name, Path& place) {
  place.assign(run.folder).append(kOutside).append(name);
}

void place_of_mark(const Run& run, const char* kind, std::string_view name, Path& place) {
  place.assign(run.folder).append(kind).append("/").append(Digest().add_text(name).value());
}

bool find_place(const Run& run, std::string_view name, Path& place) {
  const Zone zone = zone_of(run, name);
  if (zone == Zone::home) {
    place.assign(run.folder).append(kMirror).append(name);
    return true;
  }
  if (zone == Zone::outside && !name.empty()) {
    place_of_mark(run, kRemoved, name, place);
    const bool is_removed = kernel::exists(place.c_str());
    place_outside(run, name, place);
    if (is_removed || kernel::exists(place.c_str())) return true;
  }
  place.assign(name);
  return false;
}

bool name_of_descriptor(const Run& run, int descriptor, Path& name) {
  const auto current_folder = [](char* buffer, std::size_t size) {
    return kernel::call(SYS_getcwd, buffer, size) - 1;
  };
  const bool is_found =
      descriptor == AT_FDCWD
          ? name.fill(current_folder)
          : kernel::readlink(
                Path("/proc/self/fd/").append(static_cast<std::uint64_t>(descriptor)).c_str(),
                name);
  if (!is_found || !name.view().starts_with('/')) return false;
  if (name.view() == "/") name.cut(0);
  leave_trees(run, name);
  return true;
}

bool is_stand_in(const char* place) {
  std::array<char, kStandIn.size()> start{};
  kernel::call(SYS_readlinkat, AT_FDCWD, place, start.data(), start.size());
  return std::string_view(start.data(), start.size()) == kStandIn;
}

int resolve(const Run& run, int folder, std::string_view path, LastLink last_link, Path& name,
            bool& is_moved) {
  name.cut(0);
  if (!path.starts_with('/')) {
    if (!name_of_descriptor(run, folder, name)) return ENOENT;
    is_moved = true;  // the kernel may know that folder by another place
  }
  Path followed;  // the rest of the path, once a link has been put into it
  Path place;
  // The run has its own version of each folder above a file that it changed. So below the first
  // folder that it has none of, only the user's own folder can have another place.
  std::size_t unchanged = SIZE_MAX;  // the length of that folder's name
  for (int links = 0; !path.empty();) {
    const std::string_view step = take_step(path);
    if (step.empty() || step == ".") continue;
    if (step == "..") {
      name.cut(parent_of(name.view()).size());
      continue;
    }
    if (name.size() < unchanged) unchanged = SIZE_MAX;
    name.append("/").append(step);
    if (leave_trees(run, name)) {
      is_moved = true;
      unchanged = SIZE_MAX;
    }
    if (is_within(name.view(), "/sys")) {  // whose links stay within it
      name.append(path);
      break;
    }
    if (is_within(name.view(), "/proc")) {
      const bool is_followed = !path.empty() || last_link == LastLink::followed_to_open_file;
      if (!is_followed || !leads_to_named_file(name, place)) continue;
    }
    const Zone zone = zone_of(run, name.view());
    if (zone == Zone::outside && unchanged != SIZE_MAX) {
      place.assign(name.view());
    } else if (find_place(run, name.view(), place)) {
      is_moved = true;
    } else if (zone == Zone::outside && name.size() > 0) {
      unchanged = name.size();
    }
    if (name.is_too_long() || place.is_too_long()) return ENAMETOOLONG;
    if (path.empty() && last_link == LastLink::kept) break;
    if (!kernel::readlink(place.c_str(), place)) {
      const bool is_last = path.find_first_not_of('/') == std::string_view::npos;
      if (errno == EINVAL || is_last) continue;
      return errno;
    }
    if (place.view().starts_with(kStandIn)) continue;
    if (++links > kMostLinks) return ELOOP;
    name.cut(place.view().starts_with('/') ? 0 : parent_of(name.view()).size());
    path = followed.assign(place.append(path).view()).view();
  }
  return 0;
}

}  // namespace redscope::guard
