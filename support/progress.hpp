#pragma once

#include <chrono>
#include <exception>
#include <string>

namespace redscope {

/// For work that has nothing to keep when it is asked to stop.
struct Interrupted : std::exception {
  [[nodiscard]] const char* what() const noexcept override { return "interrupted"; }
};

/// For long work that can stop early. While it lives, the first Ctrl-C (or SIGTERM, or
/// SIGHUP) asks the work to stop, and a terminal is shown how far it is.
class Progress {
 public:
  Progress(std::string activity, bool is_shown);
  ~Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  void set_activity(std::string activity) { activity_ = std::move(activity); }

  /// False once the work should stop. `share_done` is 0 if it is unknown.
  bool keep_going(double share_done);

 private:
  using Clock = std::chrono::steady_clock;

  std::string activity_;
  bool is_shown_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point last_shown_ = start_;
};

}  // namespace redscope
