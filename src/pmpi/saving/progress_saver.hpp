#pragma once

#include <future>
#include <optional>
#include <set>
#include <thread>

#include "analysis/observation/run_parts.hpp"
#include "src/pmpi/host/session.hpp"
#include "src/pmpi/saving/log_file.hpp"
#include "support/stopwatch.hpp"

namespace redscope::pmpi {

/// Saves a rank's part of the run as it goes, with no signal handler and no message. Only rank 0
/// and the ranks that trace calls do so. If saving fails, it says so and the program goes on.
class ProgressSaver {
 public:
  static void start(Session& session);

  /// Null unless the result goes to a file.
  static ProgressSaver* current() { return instance_; }

  /// Call it as a traced call finishes. The session must be locked.
  void note_call(const Site& site, std::uint64_t number_at_site, std::uint64_t number,
                 const TracedCall& call);

  /// Stops the saving thread, and waits for it.
  void stop();

  /// For a rank that ends the run early: saves `run` as its part, and adds all other parts to it.
  void save_last(InterposedRun& run);

  /// Once the whole run is saved. A rank without parts does nothing.
  void remove_parts() const;

 private:
  explicit ProgressSaver(Session& session);

  void start_thread();
  void save_until_stopped();
  std::optional<Observations> snapshot();
  void save_part(InterposedRun& run);
  void fail(const std::exception& error);
  [[nodiscard]] bool is_stopped_within(double seconds) const;

  static inline ProgressSaver* instance_ = nullptr;

  Session& session_;
  const RunParts parts_;
  const Stopwatch since_start_;
  std::promise<void> stop_;
  const std::future<void> stopped_ = stop_.get_future();
  std::atomic<bool> has_failed_ = false;

  // The session's mutex guards these.
  bool has_started_ = false;
  bool is_stopping_ = false;
  std::thread thread_;
  std::optional<LogFile> log_;
  std::string entries_;
  std::set<std::tuple<SiteId, bool, bool>> logged_sites_;  ///< with their two kinds of defect
};

}  // namespace redscope::pmpi
