#pragma once

#include <deque>
#include <future>
#include <memory>
#include <optional>
#include <set>
#include <thread>

#include "analysis/observation/run_parts.hpp"
#include "src/pmpi/host/session.hpp"
#include "src/pmpi/saving/log_file.hpp"
#include "support/stopwatch.hpp"

namespace redscope::pmpi {

/// Saves a rank's part of the run as it goes, with no signal handler and no message. Each rank logs
/// the worst that it finds. Rank 0 and the ranks that trace calls also log those, and have a thread
/// that saves a summary. If saving fails, they say so and the program goes on.
class ProgressSaver {
 public:
  static void start(Session& session);

  /// Null unless the result goes to a file.
  static ProgressSaver* current() { return instance_; }

  // The session must be locked for these five. What is noted is saved by `write_notes`.
  void note_site(Site& site) {
    if (!site.is_logged) note_changed_site(site);
  }
  void note_call(Site& site, std::uint64_t number_at_site, std::uint64_t number,
                 const TracedCall& call);
  void write_notes();

  /// For one communicator's pending calls. Null if there are too many, or saving has failed.
  std::unique_ptr<LogFile> lend_pending_file();
  void take_back(std::unique_ptr<LogFile> file);

  void fail(const std::exception& error);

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
  void note_changed_site(Site& site);
  void make_folder();
  [[nodiscard]] bool is_stopped_within(double seconds) const;

  static inline ProgressSaver* instance_ = nullptr;

  Session& session_;
  const RunParts parts_;
  const Stopwatch since_start_;
  std::promise<void> stop_;
  const std::future<void> stopped_ = stop_.get_future();
  std::atomic<bool> has_failed_ = false;

  // The session's mutex guards these.
  bool has_files_ = false;
  std::atomic<bool> has_started_ = false;
  bool is_stopping_ = false;
  std::thread thread_;
  std::optional<LogFile> log_;
  std::string entries_;
  std::set<std::tuple<SiteId, bool, bool, bool>>
      logged_sites_;  ///< with whether each had calls, and its two kinds of defect
  std::size_t bytes_of_sites_ = 0;
  std::size_t pending_files_ = 0;
  std::deque<std::unique_ptr<LogFile>> returned_files_;
};

}  // namespace redscope::pmpi
