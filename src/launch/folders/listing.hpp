#pragma once

#include <sys/stat.h>

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>

namespace redscope {

/// What lstat says of a file, a link or a folder. Times are in nanoseconds.
struct FileStatus {
  mode_t mode = 0;
  std::uint64_t inode = 0;
  std::uint64_t size = 0;
  std::int64_t modified = 0;
  std::int64_t changed = 0;  ///< unlike `modified`, no program can set it
  bool has_other_names = false;

  [[nodiscard]] bool is_file() const { return S_ISREG(mode); }
  [[nodiscard]] bool is_folder() const { return S_ISDIR(mode); }
  [[nodiscard]] bool is_link() const { return S_ISLNK(mode); }
  bool operator==(const FileStatus&) const = default;
};

std::optional<FileStatus> status_of(const std::string& path);

/// By path, so a folder comes before what is in it.
using Listing = std::map<std::string, FileStatus>;

/// Visits what is in a folder, but not redscope's own hidden files. It goes into each folder for
/// which `visit` returns true, and follows no link.
void walk(const std::string& folder,
          const std::function<bool(const std::string& path, const FileStatus&)>& visit);

/// Returns the file system's time, once that is later than every change made so far. Some count in
/// whole seconds. `marker` is a file of ours on it.
std::int64_t next_tick(const std::string& marker);

}  // namespace redscope
