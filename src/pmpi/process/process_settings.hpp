#pragma once

#include <atomic>
#include <cstdint>

#include "analysis/observation/conditions.hpp"

namespace redscope::pmpi {

/// Those of the InterposerSettings that hold in a process from its start, with or without MPI.
/// A launcher has the defaults, and so has any process if the mode is `off`.
struct ProcessSettings {
  RoundingMode rounding = RoundingMode::nearest;
  bool is_rounding_late = false;  ///< it waits for some reductions
  bool has_one_thread = false;
  std::uint64_t clock_tick = 0;
  std::uint64_t clock_date = 0;
  const char* records = nullptr;  ///< the folder
  std::uint64_t rank = 0;         ///< as the launcher gave it
};

/// It allocates nothing, so an allocator may call it, even before the interposer's constructors.
/// A bad value counts as none here; MPI_Init reports it.
const ProcessSettings& read_process_settings();

inline constinit std::atomic<const ProcessSettings*> known_process_settings = nullptr;

inline const ProcessSettings& process_settings() {
  const ProcessSettings* const known = known_process_settings.load(std::memory_order_acquire);
  return known != nullptr ? *known : read_process_settings();
}

}  // namespace redscope::pmpi
