#include "src/launch/folders/run_folder.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <sstream>

#include "support/whole_file.hpp"

namespace redscope {

namespace fs = std::filesystem;

RunFolder::RunFolder(const Snapshot& snapshot, const fs::path& folder)
    : path(folder), snapshot_(snapshot) {
  fs::create_directories(mirror_);
  fs::create_directories(outside_);
}

void RunFolder::clear_changes() {
  for (const std::string& place : std::exchange(stale_, {})) {
    std::error_code ignored;  // it is gone if the folder above it was stale too
    fs::remove_all(place, ignored);
  }
  if (std::exchange(has_stand_ins_, snapshot_.has_stand_ins()) != snapshot_.has_stand_ins()) {
    std::erase_if(placed_, [&](const auto& entry) {
      const bool is_stand_in = entry.second.is_link() && entry.first.starts_with(mirror_) &&
                               fs::read_symlink(entry.first).native().starts_with(guard::kStandIn);
      return is_stand_in && fs::remove(entry.first);
    });
  }
  for (const char* part : {guard::kRemoved, guard::kDrafts, guard::kNotes}) {
    fs::remove_all(path + part);
    fs::create_directory(path + part);
  }
}

void RunFolder::prepare(std::vector<std::pair<guard::Setting, std::string>> settings) {
  clear_changes();
  for (const auto& [name, status] : snapshot_.entries()) {
    const auto [entry, is_missing] = placed_.try_emplace(mirror_ + name);
    if (!is_missing) continue;
    snapshot_.place(name, mirror_);
    entry->second = status_of(entry->first).value_or(FileStatus());
  }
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
      for (const std::string& tree : {mirror_, outside_})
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
        if (status.is_file()) written[place] = status;
      }
      return true;
    });
  }
  // The folders above a copy that is kept stay too.
  std::erase_if(stale_, [&](const std::string& place) {
    const auto below = kept.lower_bound(place + "/");
    return below != kept.end() && below->first.starts_with(place + "/");
  });

  // A file of the user's that was only renamed, as for a backup, is no output.
  std::set<std::pair<std::uint64_t, std::int64_t>> moved;
  for (const auto& [place, status] : placed_) {
    if (!kept.contains(place)) moved.emplace(status.inode, status.modified);
  }
  std::vector<Write> found;
  for (const auto& [place, status] : written) {
    const auto placed = placed_.find(place);
    const bool is_in_its_place = placed != placed_.end() && placed->second.inode == status.inode;
    if (is_in_its_place || !moved.contains({status.inode, status.modified}))
      found.push_back(
          {place.substr((place.starts_with(mirror_) ? mirror_ : outside_).size()), place});
  }
  placed_ = std::move(kept);
  return found;
}

}  // namespace redscope
