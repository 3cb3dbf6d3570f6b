#pragma once

#include <set>

#include "src/launch/folders/snapshot.hpp"
#include "src/launch/guard/protocol.hpp"

namespace redscope {

/// What the guard saw a run do, as the paths for each kind of note.
using GuardNotes = std::map<guard::Note, std::set<std::string>>;

/// A file that a run wrote: its path as the user knows it, and where the run's version lies.
struct Write {
  std::string name;
  std::string place;
  bool is_renamed = false;  ///< it was there at the start, under another name
  bool is_backup = false;   ///< and the run made another in its stead
};

/// The folder that a run works in. Making it takes a step for each of the user's files, so the next
/// run gets the same one, once all that this run changed is as it was.
class RunFolder {
 public:
  RunFolder(const Snapshot& snapshot, const std::filesystem::path& folder);

  /// Makes it as the user's was. `settings` are for the guard, beside those that are known here.
  void prepare(std::vector<std::pair<guard::Setting, std::string>> settings);

  /// The copy of the user's folder.
  [[nodiscard]] std::string home() const { return mirror_ + snapshot_.home; }

  [[nodiscard]] std::int64_t start_time() const { return start_time_; }
  [[nodiscard]] bool has_stand_ins() const { return has_stand_ins_; }

  [[nodiscard]] GuardNotes notes() const;

  /// Once the run has ended. The caller may move those files away.
  std::vector<Write> writes(const GuardNotes& notes);

  /// Those of the snapshot's surroundings that a program without the guard may have gone into.
  [[nodiscard]] std::vector<std::string> surroundings_reached() const;

  const std::string path;

 private:
  /// Of the files that are no longer where they were placed, by inode and time.
  using FormerPlaces = std::map<std::pair<std::uint64_t, std::int64_t>, std::string>;

  [[nodiscard]] bool is_untouched(const std::string& place, const std::string& name,
                                  const FileStatus& status) const;
  void clear_changes();
  void place_missing();
  [[nodiscard]] std::string name_at(const std::string& place) const;
  [[nodiscard]] bool is_made_anew(const std::string& name) const;
  [[nodiscard]] std::optional<Write> write_at(const std::string& place, const FileStatus& status,
                                              const FormerPlaces& former) const;

  const Snapshot& snapshot_;
  const std::string mirror_ = path + guard::kMirror;
  const std::string outside_ = path + guard::kOutside;
  Listing placed_;                  // what stays from run to run, by its place
  std::vector<std::string> stale_;  // the places of all else that the last run left
  bool has_stand_ins_ = snapshot_.has_stand_ins();
  std::int64_t start_time_ = 0;
};

}  // namespace redscope
