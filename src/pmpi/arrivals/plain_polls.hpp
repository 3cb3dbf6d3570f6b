#pragma once

#include "src/pmpi/arrivals/arrivals.hpp"

// MPI_Test, MPI_Testall and the like, and a probe of a named source. They choose nothing, but they
// decide when a loop of wildcard polls ends. So once a thread has made such a poll, its plain ones
// are recorded and replayed too. They have no sites.

namespace redscope::pmpi {

/// While one lives, this thread's plain polls are part of a call that is dealt with already.
class InnerCall {
 public:
  InnerCall() : was_active_(std::exchange(is_active_, true)) {}
  ~InnerCall() { is_active_ = was_active_; }
  InnerCall(const InnerCall&) = delete;
  InnerCall& operator=(const InnerCall&) = delete;

  static bool is_active() { return is_active_; }

 private:
  [[gnu::tls_model("initial-exec")]] static inline thread_local bool is_active_ = false;
  bool was_active_;
};

/// Null unless this thread's plain polls are followed.
inline Arrivals* arrivals_of_plain_polls() {
  return Arrivals::has_thread_polled() && !InnerCall::is_active() ? Arrivals::current() : nullptr;
}

/// `library` makes the call, which sets `flag` unless it finds nothing.
int run_plain_poll(Arrivals& arrivals, const char* name, int& flag,
                   const std::function<int()>& library);

template <class Library>
int handle_plain_poll(const char* name, int* flag, Library library) {
  Arrivals* const arrivals = arrivals_of_plain_polls();
  return arrivals == nullptr || flag == nullptr
             ? library()
             : run_plain_poll(*arrivals, name, *flag, std::ref(library));
}

}  // namespace redscope::pmpi
