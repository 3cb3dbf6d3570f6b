#include "src/launch/folders/run_folder.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <sstream>
#include <utility>

#include "src/launch/guard/path.hpp"
#include "support/whole_file.hpp"

namespace redscope {
namespace {

namespace fs = std::filesystem;

constexpr const char* kProbe = "/probe";

/// Linux gives a new link a later time of access when a path leads through it, unless the file
/// system is mounted to keep no such times.
bool was_followed(const std::string& link) {
  struct stat status {};
  return lstat(link.c_str(), &status) != 0 ||
         std::pair(status.st_atim.tv_sec, status.st_atim.tv_nsec) >
             std::pair(status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
}

/// The user's file that a link stands in for, or else "".
std::string original_of(const std::string& link) {
  const std::string text = fs::read_symlink(link);
  return text.starts_with(guard::kStandIn) ? text.substr(guard::kStandIn.size()) : "";
}

}  // namespace

RunFolder::RunFolder(const Snapshot& snapshot, const fs::path& folder)
    : path(folder), snapshot_(snapshot) {
  fs::create_directories(mirror_);
  fs::create_directories(outside_);
  fs::create_symlink(".", path + kProbe);
}

void RunFolder::clear_changes() {
  for (const std::string& place : std::exchange(stale_, {})) {
    std::error_code ignored;  // it is gone if the folder above it was stale too
    fs::remove_all(place, ignored);
  }
  if (std::exchange(has_stand_ins_, snapshot_.has_stand_ins()) != snapshot_.has_stand_ins()) {
    std::erase_if(placed_, [&](const auto& entry) {
      const bool is_stand_in = entry.second.is_link() && guard::is_within(entry.first, home()) &&
                               !original_of(entry.first).empty();
      return is_stand_in && fs::remove(entry.first);
    });
  }
  for (const char* part : {guard::kRemoved, guard::kOncePrivate, guard::kDrafts, guard::kNotes}) {
    fs::remove_all(path + part);
    fs::create_directory(path + part);
  }
}

void RunFolder::place_missing() {
  for (const auto& [name, status] : snapshot_.entries()) {
    const auto [entry, is_missing] = placed_.try_emplace(mirror_ + name);
    if (!is_missing) continue;
    snapshot_.place(name, mirror_);
    entry->second = status_of(entry->first).value_or(FileStatus());
  }
  // Each new name of a file changes its status under the others.
  for (const auto& [name, status] : snapshot_.entries()) {
    if (status.is_file() && status.has_other_names)
      placed_[mirror_ + name] = status_of(mirror_ + name).value_or(FileStatus());
  }
}

void RunFolder::prepare(std::vector<std::pair<guard::Setting, std::string>> settings) {
  clear_changes();
  place_missing();
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  start_time_ = next_tick(path + "/clock");

  using guard::Setting;
  settings.emplace_back(Setting::home, snapshot_.home);
  settings.emplace_back(Setting::start, std::to_string(std::chrono::nanoseconds(now).count()));
  if (has_stand_ins_) settings.emplace_back(Setting::has_links, "1");
  std::string text;
  for (const auto& [kind, value] : settings) text += static_cast<char>(kind) + value + '\0';
  write_whole_file(path + guard::kSettings, text);
}

GuardNotes RunFolder::notes() const {
  GuardNotes notes;
  for (const fs::directory_entry& file : fs::directory_iterator(path + guard::kNotes)) {
    std::istringstream text(contents_of(file));
    for (std::string note; std::getline(text, note, '\0') && !note.empty();)
      notes[static_cast<guard::Note>(note[0])].insert(note.substr(1));
  }
  return notes;
}

/// Whether this is what was placed there, or the guard's copy of a file that was then only read.
/// Fortran opens every file for writing unless it is told not to, so such a copy is kept.
bool RunFolder::is_untouched(const std::string& place, const std::string& name,
                             const FileStatus& status) const {
  const auto placed = placed_.find(place);
  if (placed != placed_.end() && !placed->second.is_link())
    return status.is_folder() ? placed->second.is_folder() : placed->second == status;
  if (placed != placed_.end() && placed->second == status) return true;
  const FileStatus original = status_of(name).value_or(FileStatus());
  return status.is_file() && original.is_file() && original.size == status.size &&
         original.modified == status.modified && (original.mode & 0777) == (status.mode & 0777);
}

std::vector<Write> RunFolder::writes(const GuardNotes& notes) {
  // NFS shows what another node wrote only once the file is opened here.
  for (const auto& [kind, names] : notes) {
    for (const std::string& name : names) {
      const std::string& tree = guard::is_within(name, snapshot_.home) ? mirror_ : outside_;
      close(open((tree + name).c_str(), O_RDONLY | O_NONBLOCK | O_NOFOLLOW));
    }
  }
  Listing kept;
  Listing written;
  for (const std::string& tree : {mirror_, outside_}) {
    walk(tree, [&](const std::string& place, const FileStatus& status) {
      if (status.is_folder() && (status.mode & S_IRWXU) != S_IRWXU) chmod(place.c_str(), 0755);
      if (is_untouched(place, place.substr(tree.size()), status)) {
        kept[place] = status;
      } else {
        stale_.push_back(place);
        if (status.is_file() || status.is_link()) written[place] = status;
      }
      return true;
    });
  }
  // The folders above a copy that is kept stay too.
  std::erase_if(stale_, [&](const std::string& place) {
    const auto below = kept.lower_bound(place + "/");
    return below != kept.end() && below->first.starts_with(place + "/");
  });

  FormerPlaces former;
  for (const auto& [place, status] : placed_) {
    if (!kept.contains(place)) former[{status.inode, status.modified}] = place;
  }
  std::vector<Write> found;
  for (const auto& [place, status] : written) {
    if (std::optional<Write> write = write_at(place, status, former))
      found.push_back(std::move(*write));
  }
  placed_ = std::move(kept);
  return found;
}

std::string RunFolder::name_at(const std::string& place) const {
  return place.substr((place.starts_with(mirror_) ? mirror_ : outside_).size());
}

/// Whether the run, having moved a file away, made another of its name, or another folder above it.
bool RunFolder::is_made_anew(const std::string& name) const {
  if (!guard::is_within(name, snapshot_.home)) return status_of(outside_ + name).has_value();
  for (std::string place = mirror_ + name; place != home(); place = guard::parent_of(place)) {
    const auto placed = placed_.find(place);
    if (const std::optional<FileStatus> now = status_of(place))
      return placed == placed_.end() || placed->second.inode != now->inode;
  }
  return false;
}

/// Empty for a link, unless that is a stand-in which the run renamed.
std::optional<Write> RunFolder::write_at(const std::string& place, const FileStatus& status,
                                         const FormerPlaces& former) const {
  Write write{name_at(place), place};
  std::string old_name;
  if (status.is_link()) {
    old_name = original_of(place);
    if (old_name == write.name || !status_of(old_name).value_or(FileStatus()).is_file())
      return std::nullopt;
  } else if (const auto moved = former.find({status.inode, status.modified});
             moved != former.end()) {
    const auto placed = placed_.find(place);
    if (placed == placed_.end() || placed->second.inode != status.inode)
      old_name = name_at(moved->second);
  }
  write.is_renamed = !old_name.empty();
  // A hard link leaves the file under its old name too.
  const bool is_linked =
      status_of(outside_ + old_name).value_or(FileStatus()).inode == status.inode;
  write.is_backup = write.is_renamed && !is_linked && is_made_anew(old_name);
  if (status.is_link() && !write.is_backup) {
    fs::remove(place);
    fs::copy_file(old_name, place);
  }
  return write;
}

std::vector<std::string> RunFolder::surroundings_reached() const {
  const std::string probe = path + kProbe;
  const bool shows_following = access(probe.c_str(), F_OK) == 0 && was_followed(probe);
  std::vector<std::string> reached;
  for (const std::string& name : snapshot_.surroundings()) {
    // Where that does not show, the folders further up are too large to search, and too busy.
    const bool is_near = guard::parent_of(name) == guard::parent_of(snapshot_.home) ||
                         !snapshot_.entries().at(name).is_folder();
    if (shows_following ? was_followed(mirror_ + name) : is_near) reached.push_back(name);
  }
  return reached;
}

}  // namespace redscope
