#pragma once

#include <mpi.h>

#include <utility>

#include "src/pmpi/host/reentry_guard.hpp"

// Other users of MPI's profiling interface, such as Darshan or Score-P. The dynamic linker gives a
// call only to the first module that defines its name, so each must be made to pass it on.

namespace redscope::pmpi {

/// A function that no tool defines. Some define PMPI_Init, to see the calls from Fortran.
inline constexpr const char* kNameOnlyLibrariesHave = "PMPI_Get_version";

/// While one lives, this thread's call to start MPI is on its way down to the library. It may come
/// by again, from a Fortran binding or a tool, and is then only passed on.
class StartingMpi {
 public:
  StartingMpi() : was_active_(std::exchange(is_active_, true)) {}
  ~StartingMpi() { is_active_ = was_active_; }
  StartingMpi(const StartingMpi&) = delete;
  StartingMpi& operator=(const StartingMpi&) = delete;

  static bool is_active() { return is_active_; }

 private:
  [[gnu::tls_model("initial-exec")]] static inline thread_local bool is_active_ = false;
  bool was_active_;
};

/// Whether REDSCOPE_MODE is `off`. It can be asked before MPI has started.
bool is_switched_off();

/// What the dynamic linker would have found without the interposer. It must exist.
void* next_definition(const char* symbol);

/// The wrapper of a tool that was loaded after the interposer, or null.
void* later_wrapper(const char* symbol);

/// Has the tools that were loaded before the interposer call it in place of the library, and hides
/// its own calls from all tools. Ends the process, with a message, if a tool may keep calls from
/// it.
void join_other_tools();

}  // namespace redscope::pmpi

// NOLINTBEGIN(bugprone-macro-parentheses)

/// Where the program's call goes from here: to a later tool, or else to the library.
#define NEXT(Name)                                                      \
  [] {                                                                  \
    static void* const tool = redscope::pmpi::later_wrapper(#Name);     \
    return tool == nullptr || redscope::pmpi::ReentryGuard::is_active() \
               ? &P##Name                                               \
               : reinterpret_cast<decltype(&P##Name)>(tool);            \
  }()

/// For the functions that start MPI, whose PMPI names the interposer defines too.
#define NEXT_DEFINITION(Name) \
  reinterpret_cast<decltype(&Name)>(redscope::pmpi::next_definition(#Name))

// NOLINTEND(bugprone-macro-parentheses)
