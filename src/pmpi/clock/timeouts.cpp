#include "src/pmpi/clock/timeouts.hpp"

#include <algorithm>

#include "src/pmpi/clock/real_clock.hpp"

namespace redscope::pmpi {
namespace {

/// A wait that is woken early often starts again, and must not get its whole time anew.
struct LastDeadline {
  Microseconds end{-1};
  clockid_t clock = CLOCK_REALTIME;
  timespec real{};
};

[[gnu::tls_model("initial-exec")]] constinit thread_local LastDeadline last_deadline;

/// Any other time is an error, which the C library reports, or stands for "never".
bool is_ordinary(const timespec& time) {
  return time.tv_sec >= 0 && time.tv_sec < INT32_MAX && time.tv_nsec >= 0 &&
         time.tv_nsec < 1'000'000'000;
}

}  // namespace

Deadline::Deadline(const timespec* given, std::optional<clockid_t> clock) : given_(given) {
  if (given == nullptr || !is_ordinary(*given)) return;
  const auto time = std::chrono::ceil<Microseconds>(to_duration(*given));
  const bool is_date = time >= kEarliestDate;
  const clockid_t real_clock = clock.value_or(is_date ? CLOCK_REALTIME : CLOCK_MONOTONIC);
  const std::chrono::nanoseconds real_now = real_time(real_clock);
  // The controlled dates are years ago, so this one has come from elsewhere, such as a file's.
  if (is_date && time > real_now - std::chrono::days(1)) return;
  const Microseconds left = time - peek_clock(is_date ? ClockKind::calendar : ClockKind::monotonic);
  end_ = thread_clock().elapsed + left;
  if (last_deadline.end != *end_ || last_deadline.clock != real_clock)
    last_deadline = {*end_, real_clock, to_timespec(real_now + std::max(left, Microseconds(0)))};
  real_ = last_deadline.real;
}

void Deadline::note_reached() const {
  if (end_) thread_clock().elapsed = std::max(thread_clock().elapsed, *end_);
}

Timeout::Timeout(std::optional<timespec> length) : real_start_(real_time(CLOCK_MONOTONIC)) {
  if (length && is_ordinary(*length))
    length_ = std::chrono::ceil<Microseconds>(to_duration(*length));
}

void Timeout::note_end(bool is_over, bool was_interrupted) const {
  if (is_over) {
    thread_clock().elapsed += length_;
  } else if (was_interrupted) {
    const auto lasted = std::chrono::ceil<Microseconds>(real_time(CLOCK_MONOTONIC) - real_start_);
    thread_clock().elapsed += std::min(lasted, length_);
  }
}

}  // namespace redscope::pmpi
