// The covered reductions under their Fortran names, which translate and call the C ones.

#include "src/pmpi/bindings/fortran.hpp"

#ifdef OPEN_MPI

#include <mpi-ext.h>

// Fortran's MPI_IN_PLACE and MPI_BOTTOM are the addresses of these, in one spelling or another.
extern "C" {
[[gnu::weak]] extern char mpi_fortran_in_place, mpi_fortran_in_place_, mpi_fortran_in_place__,
    MPI_FORTRAN_IN_PLACE;
[[gnu::weak]] extern char mpi_fortran_bottom, mpi_fortran_bottom_, mpi_fortran_bottom__,
    MPI_FORTRAN_BOTTOM;
}

void* redscope::pmpi::c_buffer(void* address) {
  const auto is_among = [&](std::initializer_list<void*> sentinels) {
    return address != nullptr && std::ranges::count(sentinels, address) > 0;
  };
  if (is_among({&mpi_fortran_in_place, &mpi_fortran_in_place_, &mpi_fortran_in_place__,
                &MPI_FORTRAN_IN_PLACE})) {
    return MPI_IN_PLACE;
  }
  return is_among({&mpi_fortran_bottom, &mpi_fortran_bottom_, &mpi_fortran_bottom__,
                   &MPI_FORTRAN_BOTTOM})
             ? MPI_BOTTOM
             : address;
}

namespace {

using redscope::pmpi::c_buffer;
using redscope::pmpi::Fint;
using redscope::pmpi::set_error;

/// `rest` is what the C function takes after the op.
template <class Function, class Count, class... Rest>
int call_c(Function function, void* in, void* out, Count count, Fint type, Fint op, Rest... rest) {
  return function(c_buffer(in), c_buffer(out), count, PMPI_Type_f2c(*type), PMPI_Op_f2c(*op),
                  rest...);
}

template <class... Given>
int start_c(Fint request, Given... given) {
  MPI_Request started = MPI_REQUEST_NULL;
  const int code = call_c(given..., &started);
  if (code == MPI_SUCCESS) *request = PMPI_Request_c2f(started);
  return code;
}

}  // namespace

// `c_count` is the count as the C function takes it.
#define FORTRAN_REDUCTION(name, NAME, Name, c_count)                                               \
  FORTRAN_ROUTINE(                                                                                 \
      mpi_##name, MPI_##NAME,                                                                      \
      (void* in, void* out, Fint count, Fint type, Fint op, Fint comm, Fint ierror),               \
      set_error(ierror, call_c(MPI_##Name, in, out, c_count, type, op, PMPI_Comm_f2c(*comm)));)    \
  FORTRAN_ROUTINE(                                                                                 \
      mpi_i##name, MPI_I##NAME,                                                                    \
      (void* in, void* out, Fint count, Fint type, Fint op, Fint comm, Fint request, Fint ierror), \
      set_error(ierror,                                                                            \
                start_c(request, MPI_I##name, in, out, c_count, type, op, PMPI_Comm_f2c(*comm)));)

FORTRAN_REDUCTION(allreduce, ALLREDUCE, Allreduce, *count)
FORTRAN_REDUCTION(reduce_scatter, REDUCE_SCATTER, Reduce_scatter, count)
FORTRAN_REDUCTION(reduce_scatter_block, REDUCE_SCATTER_BLOCK, Reduce_scatter_block, *count)
FORTRAN_REDUCTION(scan, SCAN, Scan, *count)
FORTRAN_REDUCTION(exscan, EXSCAN, Exscan, *count)

FORTRAN_ROUTINE(
    mpi_reduce, MPI_REDUCE,
    (void* in, void* out, Fint count, Fint type, Fint op, Fint root, Fint comm, Fint ierror),
    set_error(ierror, call_c(MPI_Reduce, in, out, *count, type, op, *root, PMPI_Comm_f2c(*comm)));)

FORTRAN_ROUTINE(mpi_ireduce, MPI_IREDUCE,
                (void* in, void* out, Fint count, Fint type, Fint op, Fint root, Fint comm,
                 Fint request, Fint ierror),
                set_error(ierror, start_c(request, MPI_Ireduce, in, out, *count, type, op, *root,
                                          PMPI_Comm_f2c(*comm)));)

#define FORTRAN_PERSISTENT(name, NAME, Name, c_count)                                         \
  FORTRAN_ROUTINE(name, NAME,                                                                 \
                  (void* in, void* out, Fint count, Fint type, Fint op, Fint comm, Fint info, \
                   Fint request, Fint ierror),                                                \
                  set_error(ierror, start_c(request, Name, in, out, c_count, type, op,        \
                                            PMPI_Comm_f2c(*comm), PMPI_Info_f2c(*info)));)

#define ALL_FORTRAN_PERSISTENT(prefix, PREFIX)                                                   \
  FORTRAN_PERSISTENT(prefix##_allreduce_init, PREFIX##_ALLREDUCE_INIT, PREFIX##_Allreduce_init,  \
                     *count)                                                                     \
  FORTRAN_PERSISTENT(prefix##_reduce_scatter_init, PREFIX##_REDUCE_SCATTER_INIT,                 \
                     PREFIX##_Reduce_scatter_init, count)                                        \
  FORTRAN_PERSISTENT(prefix##_reduce_scatter_block_init, PREFIX##_REDUCE_SCATTER_BLOCK_INIT,     \
                     PREFIX##_Reduce_scatter_block_init, *count)                                 \
  FORTRAN_PERSISTENT(prefix##_scan_init, PREFIX##_SCAN_INIT, PREFIX##_Scan_init, *count)         \
  FORTRAN_PERSISTENT(prefix##_exscan_init, PREFIX##_EXSCAN_INIT, PREFIX##_Exscan_init, *count)   \
  FORTRAN_ROUTINE(                                                                               \
      prefix##_reduce_init, PREFIX##_REDUCE_INIT,                                                \
      (void* in, void* out, Fint count, Fint type, Fint op, Fint root, Fint comm, Fint info,     \
       Fint request, Fint ierror),                                                               \
      set_error(ierror, start_c(request, PREFIX##_Reduce_init, in, out, *count, type, op, *root, \
                                PMPI_Comm_f2c(*comm), PMPI_Info_f2c(*info)));)

#ifdef REDSCOPE_HAS_PERSISTENT
ALL_FORTRAN_PERSISTENT(mpi, MPI)
#elif defined(REDSCOPE_HAS_PERSISTENT_EXTENSION)
ALL_FORTRAN_PERSISTENT(mpix, MPIX)
#endif

#endif
