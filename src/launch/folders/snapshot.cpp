#include "src/launch/folders/snapshot.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

#include "src/launch/guard/path.hpp"
#include "src/launch/guard/protocol.hpp"
#include "support/user_error.hpp"

namespace redscope {
namespace {

namespace fs = std::filesystem;
using guard::is_within;

constexpr std::size_t kMostEntries = 500'000;
constexpr std::uint64_t kMostSavedBytes = 64 << 20;  // a tenth of a second to copy
constexpr std::uint64_t kLargestSavedFile = kMostSavedBytes / 4;

[[noreturn]] void cannot_copy(const std::string& name) {
  throw UserError(fmt::format("cannot copy {} for the runs: {}; give --run-in another folder", name,
                              std::strerror(errno)));
}

/// Copies `size` bytes from `offset` on, and returns whether there were so many.
bool copy_part(int from, std::uint64_t offset, std::uint64_t size, int to,
               const std::string& name) {
  auto at = static_cast<off_t>(offset);
  while (size > 0) {
    const ssize_t sent = sendfile(to, from, &at, size);
    if (sent < 0) cannot_copy(name);
    if (sent == 0) return false;
    size -= static_cast<std::uint64_t>(sent);
  }
  return true;
}

}  // namespace

Snapshot::Snapshot(std::string folder, const fs::path& archive, std::vector<std::string> direct)
    : home(std::move(folder)),
      archive_path_(archive),
      archive_(archive, O_RDWR | O_CREAT),
      direct_(std::move(direct)),
      entries_(list_home()) {
  read_links();
  save_newest();
  find_hard_links();
  list_surroundings();
}

bool Snapshot::is_direct(const std::string& name) const {
  return std::ranges::count(direct_, name) > 0;
}

Listing Snapshot::list_home() const {
  Listing listing;
  walk(home, [&](const std::string& name, const FileStatus& status) {
    if (listing.size() == kMostEntries) {
      throw UserError(
          fmt::format("{} holds over 500,000 files, and each run gets a copy of it; start from a "
                      "smaller folder",
                      home));
    }
    listing[name] = status;
    return !is_direct(name);
  });
  return listing;
}

/// Links to what lies beside the user's folder, and beside those above it, make ../mesh hold.
void Snapshot::list_surroundings() {
  for (std::string folder = home; !folder.empty();) {
    entries_[folder] = {.mode = S_IFDIR | 0755};
    folder = guard::parent_of(folder);
    walk(folder, [&](const std::string& name, const FileStatus& status) {
      if (entries_.try_emplace(name, status).second) {
        link_texts_[name] = name;
        surroundings_.push_back(name);
      }
      return false;
    });
  }
}

void Snapshot::read_links() {
  for (const auto& [name, status] : entries_) {
    if (is_direct(name)) {
      link_texts_[name] = name;
    } else if (status.is_link()) {
      std::error_code error;
      const fs::path text = fs::read_symlink(name, error);
      const std::string target = fs::weakly_canonical(fs::path(name).parent_path() / text, error);
      const bool is_inside = is_within(target, home);
      // An absolute link into the user's folder must lead into the copy.
      link_texts_[name] = is_inside && text.is_absolute()
                              ? fs::path(target).lexically_relative(fs::path(name).parent_path())
                              : text;
      if (!is_inside && !error) links_out_[name] = target;
    }
  }
}

void Snapshot::save_newest() {
  std::vector<const Listing::value_type*> files;
  for (const auto& entry : entries_) {
    if (entry.second.is_file() && !is_direct(entry.first)) files.push_back(&entry);
  }
  std::ranges::stable_sort(files, std::greater(),
                           [](const auto* file) { return file->second.modified; });
  std::uint64_t saved = 0;
  for (const auto* file : files) {
    const auto& [name, status] = *file;
    const bool fits = status.size <= std::min(kLargestSavedFile, kMostSavedBytes - saved);
    if (const int from = fits ? open(name.c_str(), O_RDONLY | O_CLOEXEC) : -1; from >= 0) {
      if (copy_part(from, 0, status.size, archive_.number, name)) offsets_[name] = saved;
      saved = static_cast<std::uint64_t>(lseek(archive_.number, 0, SEEK_CUR));
      close(from);
    }
    if (!offsets_.contains(name)) has_stand_ins_ = true;
  }
}

void Snapshot::find_hard_links() {
  for (const auto& [name, status] : entries_) {
    if (status.is_file() && status.has_other_names) hard_links_.emplace(status.inode, name);
  }
}

/// Makes `name` a hard link to the copy of another of its names, if there is one.
bool Snapshot::place_hard_link(const std::string& name, const std::string& mirror) const {
  const FileStatus& status = entries_.at(name);
  const auto [first, last] = hard_links_.equal_range(status.inode);
  return std::any_of(first, last, [&](const auto& other) {
    const std::string copy = mirror + other.second;
    return entries_.at(other.second) == status &&
           status_of(copy).value_or(FileStatus()).is_file() &&
           link(copy.c_str(), (mirror + name).c_str()) == 0;
  });
}

bool Snapshot::is_read_in_place(const std::string& name) const {
  const auto entry = entries_.find(name);
  return entry != entries_.end() && entry->second.is_file() && !offsets_.contains(name);
}

void Snapshot::place(const std::string& name, const std::string& mirror) const {
  const FileStatus& status = entries_.at(name);
  const std::string path = mirror + name;
  const bool is_copied = offsets_.contains(name) ||
                         (status.is_file() && !has_stand_ins_ && access(name.c_str(), R_OK) == 0);
  int result = 0;
  if (const auto link = link_texts_.find(name); link != link_texts_.end()) {
    result = symlink(link->second.c_str(), path.c_str());
  } else if (status.is_folder()) {
    result = mkdir(path.c_str(), status.mode | S_IRWXU);
  } else if (is_copied) {
    if (!place_hard_link(name, mirror)) place_file(name, status, path);
  } else {
    result = symlink((std::string(guard::kStandIn) + name).c_str(), path.c_str());
  }
  if (result != 0) cannot_copy(name);
}

void Snapshot::place_file(const std::string& name, const FileStatus& status,
                          const std::string& path) const {
  const Descriptor copy(path, O_WRONLY | O_CREAT | O_EXCL);
  if (const auto saved = offsets_.find(name); saved != offsets_.end()) {
    copy_part(archive_.number, saved->second, status.size, copy.number, name);
  } else if (!guard::copy_bytes(Descriptor(name, O_RDONLY).number, copy.number)) {
    cannot_copy(name);
  }
  // make and its like go by the time.
  const timespec time{status.modified / 1'000'000'000, status.modified % 1'000'000'000};
  futimens(copy.number, std::array{time, time}.data());
  fchmod(copy.number, status.mode & 0777);
}

std::uint64_t Snapshot::size_before_growing(const std::string& name,
                                            const std::string& path) const {
  const auto saved = offsets_.find(name);
  const bool is_saved = saved != offsets_.end();
  const FileStatus before = is_saved ? entries_.at(name) : status_of(name).value_or(FileStatus());
  if (!before.is_file() || fs::file_size(path) <= before.size) return 0;
  constexpr std::uint64_t kBlockBytes = 1 << 20;
  for (std::uint64_t at = 0; at < before.size; at += kBlockBytes) {
    const std::uint64_t size = std::min(kBlockBytes, before.size - at);
    const std::string original = is_saved ? contents_of(archive_path_, saved->second + at, size)
                                          : contents_of(name, at, size);
    if (original != contents_of(path, at, size)) return 0;
  }
  return before.size;
}

std::vector<std::string> Snapshot::changed_files() const {
  std::vector<std::string> changed;
  const Listing now = list_home();
  for (const auto& [name, status] : now) {
    if (status.is_folder() || is_direct(name)) continue;
    const auto before = entries_.find(name);
    // Not by the time of change, which a backup or a new hard link moves too.
    const bool is_same = before != entries_.end() && before->second.inode == status.inode &&
                         (!status.is_file() || (before->second.size == status.size &&
                                                before->second.modified == status.modified));
    if (!is_same) changed.push_back(name);
  }
  for (const auto& [name, status] : entries_) {
    if (is_within(name, home) && !status.is_folder() && !now.contains(name))
      changed.push_back(name);
  }
  return changed;
}

}  // namespace redscope
