#pragma once

#include <chrono>
#include <ctime>

#include "src/pmpi/process/next_function.hpp"

namespace redscope::pmpi {

inline constinit NextFunction<int(clockid_t, timespec*)> real_clock_gettime{"clock_gettime"};

inline std::chrono::nanoseconds to_duration(const timespec& time) {
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

inline std::chrono::nanoseconds real_time(clockid_t clock) {
  timespec now{};
  real_clock_gettime.get()(clock, &now);
  return to_duration(now);
}

}  // namespace redscope::pmpi
