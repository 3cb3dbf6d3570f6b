#pragma once

#include <dlfcn.h>
#include <fmt/core.h>

#include <vector>

#include "src/pmpi/host/loaded_modules.hpp"
#include "src/pmpi/host/session.hpp"

// Open MPI's Fortran bindings bypass the C names, so they are defined here too. MPICH's
// reach the C names, except for those routines of mpi_f08 that take no buffer.
//
// Every argument is an address. A handle of mpi_f08 holds just the integer of mpif.h, and its
// optional `ierror` may be null, so one function serves all three bindings.

namespace redscope::pmpi {

using Fint = MPI_Fint*;

/// The library's own routine of that name, or that of a tool between it and the interposer.
class FortranRoutine {
 public:
  explicit FortranRoutine(const char* symbol) : address_(dlsym(RTLD_NEXT, symbol)) {
    if (address_ != nullptr) return;
    const std::vector<void*> found = other_definitions(symbol);  // it was loaded privately
    if (found.empty()) abort_job(fmt::format("the MPI library has no {}", symbol));
    address_ = found.back();
  }

  template <class... Addresses>
  void operator()(Addresses*... addresses) const {
    reinterpret_cast<void (*)(Addresses * ...)>(address_)(addresses...);
  }

 private:
  void* address_;
};

/// Translates Open MPI's Fortran MPI_IN_PLACE and MPI_BOTTOM, and returns any other address as it
/// is.
void* c_buffer(void* address);

inline std::vector<MPI_Request> c_requests(int count, const MPI_Fint* requests) {
  std::vector<MPI_Request> own(static_cast<std::size_t>(count));
  for (std::size_t i = 0; i < own.size(); ++i) own[i] = PMPI_Request_f2c(requests[i]);
  return own;
}

/// `call` is given the requests as C has them.
template <class Call>
int with_c_requests(int count, Fint requests, Call call) {
  std::vector<MPI_Request> own = c_requests(count, requests);
  const int code = call(own.data());
  for (std::size_t i = 0; i < own.size(); ++i) requests[i] = PMPI_Request_c2f(own[i]);
  return code;
}

inline void set_error(Fint ierror, int code) {
  if (ierror != nullptr) *ierror = code;
}

}  // namespace redscope::pmpi

// NOLINTBEGIN(bugprone-macro-parentheses)

/// Defines a routine under every compiler's spelling. Its body may use `library(symbol)`, which
/// gives the library's routine in the same binding.
#define FORTRAN_ROUTINE(name, NAME, parameters, ...)             \
  FORTRAN_BINDING(name##_, "_", parameters, __VA_ARGS__)         \
  FORTRAN_BINDING(name##_f08_, "_f08_", parameters, __VA_ARGS__) \
  extern "C" [[gnu::alias(#name "_")]] void name parameters;     \
  extern "C" [[gnu::alias(#name "_")]] void name##__ parameters; \
  extern "C" [[gnu::alias(#name "_")]] void NAME parameters;

#define FORTRAN_BINDING(symbol, suffix, parameters, ...)                   \
  extern "C" void symbol parameters {                                      \
    [[maybe_unused]] const auto library = [](const std::string& routine) { \
      return redscope::pmpi::FortranRoutine((routine + suffix).c_str());   \
    };                                                                     \
    __VA_ARGS__                                                            \
  }

// NOLINTEND(bugprone-macro-parentheses)
