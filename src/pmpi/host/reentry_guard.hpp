#pragma once

#include <utility>

namespace redscope::pmpi {

/// While one lives, this thread's MPI calls go straight to the library.
class ReentryGuard {
 public:
  ReentryGuard() : was_active_(std::exchange(is_active_, true)) {}
  ~ReentryGuard() { is_active_ = was_active_; }
  ReentryGuard(const ReentryGuard&) = delete;
  ReentryGuard& operator=(const ReentryGuard&) = delete;

  static bool is_active() { return is_active_; }

 private:
  [[gnu::tls_model("initial-exec")]] static inline thread_local bool is_active_ = false;
  bool was_active_;
};

}  // namespace redscope::pmpi
