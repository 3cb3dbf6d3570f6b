#pragma once

#include <optional>

#include "src/pmpi/clock/controlled_clock.hpp"

// Waits under the controlled clock. They take the real time that was asked for. One that lasts to
// its end moves the thread's clock there, so that the program sees why it ended.
namespace redscope::pmpi {

/// The time at which a wait is to end.
class Deadline {
 public:
  /// `given` may be null. Without a `clock`, its size says whether it is a date.
  Deadline(const timespec* given, std::optional<clockid_t> clock);
  Deadline(const Deadline&) = delete;
  Deadline& operator=(const Deadline&) = delete;

  [[nodiscard]] const timespec* on_real_clock() const { return end_ ? &real_ : given_; }

  void note_reached() const;

 private:
  const timespec* given_;
  timespec real_{};
  std::optional<Microseconds> end_;  ///< as an elapsed time; empty if `given_` needs no change
};

/// The time that a wait is to last.
class Timeout {
 public:
  /// A wait that has no limit has none of these, or a negative one.
  explicit Timeout(std::optional<timespec> length);

  /// `is_over` if it has lasted so long. Otherwise the time counts only if a signal ended it.
  void note_end(bool is_over, bool was_interrupted) const;

 private:
  Microseconds length_{};
  std::chrono::nanoseconds real_start_;
};

}  // namespace redscope::pmpi
