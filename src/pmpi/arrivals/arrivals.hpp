#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <map>
#include <thread>

#include "src/pmpi/arrivals/arrival_log.hpp"
#include "src/pmpi/host/session.hpp"

namespace redscope::pmpi {

/// The order in which one rank's messages arrive: noted by site, and recorded or replayed.
/// Like the Session, it is never destroyed.
class Arrivals {
 public:
  /// A call whose choice is not known yet.
  struct Ticket {
    Site* site;
    std::uint64_t number_at_site;
    std::size_t place;  ///< in the log
  };

  /// Does nothing unless the session observes, records or replays.
  static void start(const Session& session);

  /// Null if arrivals are not followed, and whenever Session::current() is.
  static Arrivals* current() {
    Arrivals* const arrivals = instance_.load(std::memory_order_acquire);
    return arrivals != nullptr && Session::current() != nullptr ? arrivals : nullptr;
  }

  /// Adds this rank's sites to `seen`, and saves its record.
  static void finish(Observations& seen);

  /// Whether the run to replay had wildcard MPI_Irecv calls, and no window that would rule out
  /// MPI_THREAD_MULTIPLE. It may be called before MPI_Init.
  static bool needs_second_thread();

  static void note_window() { has_window_ = true; }

  /// Whether this thread has made a poll that chooses, in a run that records or replays.
  static bool has_thread_polled() { return has_thread_polled_; }
  void note_choosing_poll() { has_thread_polled_ = is_replaying_ || !record_path_.empty(); }

  /// How long the run to replay took, if it had wildcard MPI_Irecv calls.
  [[nodiscard]] std::optional<std::chrono::milliseconds> recorded_length() const {
    return recorded_length_;
  }

  [[nodiscard]] bool is_replaying() const { return is_replaying_; }

  /// Lets the program take its messages as they come from now on, and marks the replay as broken.
  void give_up();

  /// What the recorded run chose here. Empty unless the replay's next arrival is such a call.
  std::optional<std::vector<int>> expected(std::string_view call);

  /// Whether a poll must find nothing, since the recorded run's did.
  bool must_miss();

  void note_miss();
  void note(const char* call, std::span<const int> choices) { close(open(call), choices); }
  void note_plain_poll(const char* call);
  Ticket open(const char* call);
  void close(const Ticket& ticket, std::span<const int> choices);

 private:
  explicit Arrivals(const Session& session);

  /// Adds a call to the record, or holds it against the replay. Returns its place in the log.
  std::size_t take_place(const char* call);
  void save_record() const;

  static inline std::atomic<Arrivals*> instance_ = nullptr;
  static inline std::atomic<bool> has_window_ = false;
  [[gnu::tls_model("initial-exec")]] static inline thread_local bool has_thread_polled_ = false;

  const std::uint64_t rank_;
  const std::size_t ranks_;
  const std::size_t depth_;
  const std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::optional<std::chrono::milliseconds> recorded_length_;
  std::string record_path_;  ///< empty unless it is recording
  std::atomic<bool> is_replaying_ = false;
  std::atomic<bool> was_broken_ = false;
  std::atomic<std::uint64_t> misses_ = 0;

  /// Guards the members below. Recursive, since a signal handler may call MPI_Abort.
  std::recursive_mutex mutex_;
  Ledger ledger_;
  SiteTable sites_{ledger_.sites, depth_};
  std::map<const Site*, std::uint64_t> digests_;
  std::vector<Arrival> log_;
  std::size_t next_place_ = 0;
  std::thread::id first_thread_;
};

/// Bounds a replay's wait for the recorded arrival. Time counts only while the program could go on
/// without it, so a slow sender breaks no replay.
class ReplayTimeout {
 public:
  static constexpr std::chrono::milliseconds kCheckInterval{100};

  /// Calls `has_other` at most once in kCheckInterval.
  bool has_expired(const std::function<bool()>& has_other);

 private:
  /// Three seconds. A chosen limit: longer than a busy machine usually holds a rank up.
  static constexpr int kMostChecks = 30;

  std::chrono::steady_clock::time_point last_check_ = std::chrono::steady_clock::now();
  int checks_ = 0;
};

bool has_message(int source, int tag, MPI_Comm comm);

/// Whether a message on `comm` can come from that rank.
bool is_source(int rank, MPI_Comm comm);

}  // namespace redscope::pmpi
