#pragma once

#include "src/launch/folders/run_folder.hpp"
#include "src/launch/rerun_options.hpp"

namespace redscope {

/// Looks after each run for what the guard could not keep from the user's files.
class HarmCheck {
 public:
  HarmCheck(const Snapshot& snapshot, const RerunOptions& options,
            const std::vector<std::string>& direct)
      : snapshot_(snapshot), options_(options), direct_(direct) {}

  /// Throws a UserError that names the file, if no further run may be made or no result be saved.
  void after_run(GuardNotes& notes, const RunFolder& folder);

  [[nodiscard]] std::vector<std::string> remarks() const;

 private:
  void check_own_folder(const std::set<std::string>& unguarded);
  void check_linked_files(const std::string& program, const RunFolder& folder) const;
  [[nodiscard]] std::string changed_below(const std::string& path, std::int64_t start_time) const;
  [[nodiscard]] bool is_exempt(const std::string& name) const;
  [[nodiscard]] std::string shown(const std::string& name) const;

  const Snapshot& snapshot_;
  const RerunOptions& options_;
  const std::vector<std::string>& direct_;
  std::set<std::string> changed_;    // in the user's folder, by something else
  std::set<std::string> unguarded_;  // programs
};

}  // namespace redscope
