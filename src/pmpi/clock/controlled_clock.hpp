#pragma once

#include <sys/resource.h>

#include <ctime>

#include "src/pmpi/clock/callers.hpp"
#include "src/pmpi/clock/origins.hpp"
#include "src/pmpi/process/process_settings.hpp"

// The clock that the program gets if there is a tick. Each thread has its own, which moves when the
// thread reads it or sleeps. All its arithmetic is exact, so the rounding mode has no part in it.
namespace redscope::pmpi {

inline bool is_clock_controlled_for(const void* caller) {
  return process_settings().clock_tick != 0 && caller_at(caller) != Caller::system;
}

struct ThreadClock {
  Microseconds elapsed{};
  Microseconds cpu_time{};
  std::uint64_t readings = 0;
};

ThreadClock& thread_clock();

/// Takes one reading: it advances this thread's clock by an uneven step.
const ThreadClock& step_clock();

// Each of these takes one reading.

/// Since that clock's zero.
Microseconds read_clock(ClockKind kind, const void* caller);

/// In seconds, on a grid so coarse that every difference of two readings is exact.
double read_timer();

/// The times, and the counts of memory and of events, which depend on the tick too.
rusage read_usage();

/// What that clock shows now. It takes no reading.
Microseconds peek_clock(ClockKind kind);

/// From now on the steps are those of this rank, in case the launcher has not named it.
void set_clock_rank(std::uint64_t rank);

/// By the thread that has taken the most.
std::uint64_t most_clock_readings();

inline timespec to_timespec(std::chrono::nanoseconds time) {
  return {time.count() / 1'000'000'000, time.count() % 1'000'000'000};
}

inline timeval to_timeval(Microseconds time) {
  return {time.count() / 1'000'000, time.count() % 1'000'000};
}

}  // namespace redscope::pmpi
