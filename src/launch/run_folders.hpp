#pragma once

#include <deque>

#include "src/launch/watched_files.hpp"
#include "support/files.hpp"

namespace redscope {

/// Keeps the watched files as an ordinary run leaves them, whatever other runs do to them, and
/// makes the folders in which runs can go on side by side.
class RunFolders {
 public:
  explicit RunFolders(const Selection& selection) : selection_(selection) {}

  /// A hidden folder for what we keep. Ranks on other nodes can reach it if they can the user's.
  [[nodiscard]] const std::filesystem::path& store() const { return store_.path; }

  /// Notes how an ordinary run left the files.
  void note_ordinary_state() { ordinary_ = WatchedFiles(selection_, home).states(); }

  /// Whether a file that was in this state, and has grown, was appended to.
  [[nodiscard]] bool is_ordinary(const std::string& name, const FileState& state) const;

  /// Copies the reference run's files into the store, and returns the copies.
  std::vector<WrittenFile> keep(const std::vector<WrittenFile>& files);

  /// Takes a later run's lines off each log, and moves away files that no ordinary run writes.
  void tidy_after(const std::vector<WrittenFile>& files, const std::filesystem::path& folder);

  /// Puts the reference run's files back.
  void restore() const;

  /// A copy of the user's folder. It lies beside it, so that paths such as ../app still hold.
  const std::filesystem::path& copy(std::size_t job);

  const std::filesystem::path home = std::filesystem::current_path();
  std::vector<std::string> logs;        ///< the files that runs were seen to append to
  std::filesystem::path strays_folder;  ///< where files were moved to, if any were

 private:
  const Selection& selection_;
  ScratchFolder store_{home, std::filesystem::temp_directory_path()};
  std::map<std::string, FileState> ordinary_;
  std::vector<WrittenFile> kept_;
  std::deque<ScratchFolder> copies_;
};

}  // namespace redscope
