#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "analysis/compare/selection.hpp"

namespace redscope {

struct FileState {
  std::uint64_t size = 0;
  std::int64_t changed =
      0;             ///< in nanoseconds; unlike the time of modification, no program sets it
  std::string tail;  ///< its last bytes, by which an append is told from a rewrite

  [[nodiscard]] bool has_contents_of(const FileState& other) const {
    return size == other.size && tail == other.tail;
  }
};

struct WrittenFile {
  std::string name;  ///< as the user's pattern spells it
  std::filesystem::path path;
  bool is_new = false;
  std::uint64_t offset = 0;  ///< where the run's own part starts, if it appended
};

/// The files that --file names in a folder, as they are at one moment.
class WatchedFiles {
 public:
  WatchedFiles(const Selection& selection, std::filesystem::path folder);

  [[nodiscard]] const std::map<std::string, FileState>& states() const { return states_; }

  /// Those that were written since that moment. A file that has only grown counts as appended to if
  /// `may_be_log` says so of its earlier state: it may also have been cut short, and written anew.
  [[nodiscard]] std::vector<WrittenFile> written(
      const std::function<bool(const std::string&, const FileState&)>& may_be_log) const;

  /// The first pattern that names none of these files; empty if each names one.
  [[nodiscard]] std::string pattern_without(const std::vector<WrittenFile>& files) const;

 private:
  [[nodiscard]] std::vector<std::string> names_by(const std::string& pattern) const;

  const Selection& selection_;
  std::filesystem::path folder_;
  std::map<std::string, FileState> states_;
};

/// The files below a folder that changed after `marker` did, as far as a quick look finds them.
std::vector<std::string> files_changed_after(const std::filesystem::path& marker,
                                             const std::filesystem::path& folder);

}  // namespace redscope
