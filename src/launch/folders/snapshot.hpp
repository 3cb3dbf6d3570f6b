#pragma once

#include <filesystem>
#include <vector>

#include "src/launch/folders/listing.hpp"
#include "support/files.hpp"

namespace redscope {

/// The user's folder as it was at the start, from which each run's is made. The newest files, which
/// are the likeliest to be written, are saved. The others get stand-ins (guard/protocol.hpp).
class Snapshot {
 public:
  /// The saved bytes go into the file `archive`. `direct` are paths that are only linked to.
  Snapshot(std::string folder, const std::filesystem::path& archive,
           std::vector<std::string> direct);

  /// The user's folder, the folders above it and what is in all those, by absolute path.
  [[nodiscard]] const Listing& entries() const { return entries_; }

  /// Makes an entry below `mirror`, which stands for "/". Throws a UserError if it cannot.
  void place(const std::string& name, const std::string& mirror) const;

  [[nodiscard]] bool has_stand_ins() const { return has_stand_ins_; }

  /// From now on `place` makes copies instead.
  void give_up_stand_ins() { has_stand_ins_ = false; }

  /// Whether runs get this file from the user's folder itself, so that it must not change.
  [[nodiscard]] bool is_read_in_place(const std::string& name) const;

  /// The size that a file had at the start, if `path` starts with those bytes and has more. Else 0.
  [[nodiscard]] std::uint64_t size_before_growing(const std::string& name,
                                                  const std::string& path) const;

  /// The files in the user's folder that are no longer as they were, or are new.
  [[nodiscard]] std::vector<std::string> changed_files() const;

  /// The links that lead out of the user's folder, and where to.
  [[nodiscard]] const std::map<std::string, std::string>& links_out() const { return links_out_; }

  /// What lies beside the user's folder, and beside those above it. A run has links to these.
  [[nodiscard]] const std::vector<std::string>& surroundings() const { return surroundings_; }

  const std::string home;

 private:
  [[nodiscard]] bool is_direct(const std::string& name) const;
  [[nodiscard]] Listing list_home() const;
  void list_surroundings();
  void read_links();
  void save_newest();
  void find_hard_links();
  [[nodiscard]] bool place_hard_link(const std::string& name, const std::string& mirror) const;
  void place_file(const std::string& name, const FileStatus& status, const std::string& path) const;

  std::filesystem::path archive_path_;
  Descriptor archive_;
  std::vector<std::string> direct_;
  Listing entries_;
  std::map<std::string, std::string> link_texts_;  // of the links to be made
  std::map<std::string, std::string> links_out_;
  std::map<std::string, std::uint64_t> offsets_;          // of the saved files, in the archive
  std::multimap<std::uint64_t, std::string> hard_links_;  // names, by inode
  std::vector<std::string> surroundings_;
  bool has_stand_ins_ = false;
};

}  // namespace redscope
