#pragma once

namespace redscope::pmpi {

/// Who reads a clock, or waits.
enum class Caller {
  system,  ///< the MPI library and the like, which keep the real clock
  program,
  fortran_runtime,  ///< on the program's behalf
};

/// By the module that holds the code. It allocates nothing.
Caller caller_at(const void* return_address);

}  // namespace redscope::pmpi
