#pragma once

#include <fmt/core.h>

#include "src/pmpi/loaded_modules.hpp"
#include "src/pmpi/session.hpp"

// Open MPI's Fortran bindings bypass the C names, so they are defined here too. MPICH's
// reach the C names, except for mpi_f08's Init, Abort and Finalize.
//
// Every argument is an address. A handle of mpi_f08 holds just the integer of mpif.h, and its
// optional `ierror` may be null, so one function serves all three bindings.

namespace redscope::pmpi {

using Fint = MPI_Fint*;

/// The library's own routine of that name.
class FortranRoutine {
 public:
  explicit FortranRoutine(const char* symbol) {
    const std::vector<void*> found = other_definitions(symbol);
    if (found.empty()) abort_job(fmt::format("the MPI library has no {}", symbol));
    address_ = found.front();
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
