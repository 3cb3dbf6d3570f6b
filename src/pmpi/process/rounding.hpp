#pragma once

#include <atomic>

#include "analysis/observation/conditions.hpp"

// The rounding mode that the interposer imposes on a process.
namespace redscope::pmpi {

/// `nearest` until a mode is imposed.
inline constinit std::atomic<RoundingMode> imposed_rounding = RoundingMode::nearest;

inline bool is_rounding_imposed() {
  return imposed_rounding.load(std::memory_order_relaxed) != RoundingMode::nearest;
}

/// Whether this thread rounds so.
bool is_in_force(RoundingMode mode);

/// On this thread, and so on those that it starts later.
void impose_rounding(RoundingMode mode);

/// Also on the threads that OpenMP has started already.
void impose_rounding_on_team(RoundingMode mode);

/// While one lives, this thread is rid of the imposed mode. A mode of the program's own stays.
class NearestRounding {
 public:
  NearestRounding();
  ~NearestRounding();
  NearestRounding(const NearestRounding&) = delete;
  NearestRounding& operator=(const NearestRounding&) = delete;

 private:
  RoundingMode lifted_;
};

}  // namespace redscope::pmpi
