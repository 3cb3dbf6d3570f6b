// MPI_Wtime, under its C and Fortran names.

#include "src/pmpi/clock/controlled_clock.hpp"
#include "src/pmpi/host/other_tools.hpp"

using namespace redscope::pmpi;

[[gnu::noinline]] double MPI_Wtime() {
  return is_clock_controlled_for(__builtin_return_address(0)) ? read_timer() : NEXT(MPI_Wtime)();
}

extern "C" {
[[gnu::alias("MPI_Wtime")]] double mpi_wtime();
[[gnu::alias("MPI_Wtime")]] double mpi_wtime_();
[[gnu::alias("MPI_Wtime")]] double mpi_wtime__();
[[gnu::alias("MPI_Wtime")]] double mpi_wtime_f08_();
[[gnu::alias("MPI_Wtime")]] double MPI_WTIME();
}
