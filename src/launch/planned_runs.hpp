#pragma once

#include "src/launch/kept_runs.hpp"

// The runs of `explain --plan`, which the user's batch queue makes.
namespace redscope {

/// A run that is still to be made. Its document stands beside the folder that it will have.
struct PlannedRun : Result {
  PlannedRun() : Result{"planned-run"} {}

  std::uint64_t setting = 0;
  Variables variables;  ///< the interposer's

  /// Throws a UserError if no run is planned for that folder.
  static PlannedRun read(const std::filesystem::path& folder);

  [[nodiscard]] RunRequest request_for(const std::filesystem::path& folder) const;
};

/// Gives the runs that have been made, and notes the others.
class PlannedRuns : public KeptRuns {
 public:
  explicit PlannedRuns(const std::string& folder) : KeptRuns(folder), folder_(folder) {}

  void run(std::span<const RunRequest> requests, const Take& take) override;
  void foresee(const RunRequest& request) override;

  /// If a run was missed, plans it and those that were foreseen. Gives each one's folder and
  /// setting.
  [[nodiscard]] std::vector<std::pair<std::filesystem::path, std::size_t>> plan() const;

 private:
  struct Need {
    RunRequest request;
    std::size_t asked = 0;
    std::size_t foreseen = 0;
  };

  Need& need_of(const RunRequest& request);

  std::filesystem::path folder_;
  std::vector<Need> needs_;
  bool has_missed_ = false;
};

}  // namespace redscope
