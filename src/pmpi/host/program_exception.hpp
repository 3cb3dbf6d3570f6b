#pragma once

#include <mpi.h>

#include <exception>

namespace redscope::pmpi {

/// A C++ program's error handler may throw from within the library. This carries that exception
/// past the interposer's own handling of errors, to which it looks like an error code.
class ProgramException {
 public:
  /// `call` returns an MPI error code.
  template <class Call, class... Given>
  int catch_from(const Call& call, Given... given) {
    try {
      return call(given...);
    } catch (const std::exception&) {  // the interposer catches no other kind
      thrown_ = std::current_exception();
      return MPI_ERR_OTHER;
    }
  }

  /// Throws what was caught, or else returns the code.
  int pass_on(int code) {
    if (thrown_) std::rethrow_exception(thrown_);
    return code;
  }

 private:
  std::exception_ptr thrown_;
};

}  // namespace redscope::pmpi
