#pragma once

#include <atomic>

namespace redscope::pmpi {

/// The interposer's generalized requests that carry an error, and that the program still holds.
inline std::atomic<int> failed_requests = 0;

/// MPI raises the error of a generalized request on MPI_COMM_WORLD or MPI_COMM_SELF. But the
/// library has raised it already, on the call's own communicator. So while one of these lives and
/// there are such requests, those two only return errors.
class ErrorsRaisedAlready {
 public:
  ErrorsRaisedAlready() : is_needed_(failed_requests.load(std::memory_order_relaxed) > 0) {
    if (is_needed_) set_handlers_aside();
  }
  ~ErrorsRaisedAlready() {
    if (is_needed_) restore_handlers();
  }
  ErrorsRaisedAlready(const ErrorsRaisedAlready&) = delete;
  ErrorsRaisedAlready& operator=(const ErrorsRaisedAlready&) = delete;

 private:
  static void set_handlers_aside();
  static void restore_handlers();

  bool is_needed_;
};

}  // namespace redscope::pmpi
