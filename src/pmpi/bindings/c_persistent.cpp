// MPI 4's persistent reductions, which Open MPI 4 has as an extension.

#include "src/pmpi/handlers.hpp"

#if defined(REDSCOPE_HAS_PERSISTENT) || defined(REDSCOPE_HAS_PERSISTENT_EXTENSION)

#ifdef REDSCOPE_HAS_PERSISTENT
#define ALLGATHER_INIT PMPI_Allgather_init
#else
#include <mpi-ext.h>
#define ALLGATHER_INIT PMPIX_Allgather_init
#endif

namespace {

using namespace redscope::pmpi;
using enum redscope::Collective;

int make_gather(std::byte* records, int bytes, MPI_Comm comm, MPI_Request* gather) {
  return ALLGATHER_INIT(MPI_IN_PLACE, 0, MPI_BYTE, records, bytes, MPI_BYTE, comm, MPI_INFO_NULL,
                        gather);
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name,bugprone-macro-parentheses)

#define PERSISTENT(Name, collective, Count)                                                     \
  int Name(const void* in, void* out, Count count, MPI_Datatype type, MPI_Op op, MPI_Comm comm, \
           MPI_Info info, MPI_Request* request) {                                               \
    return adopt_persistent(NEXT(Name)(in, out, count, type, op, comm, info, request),          \
                            {#Name, collective, in, out, count, type, op, comm}, request,       \
                            make_gather);                                                       \
  }

#define ROOTED(Name, Count)                                                                  \
  int Name(const void* in, void* out, Count count, MPI_Datatype type, MPI_Op op, int root,   \
           MPI_Comm comm, MPI_Info info, MPI_Request* request) {                             \
    return adopt_persistent(NEXT(Name)(in, out, count, type, op, root, comm, info, request), \
                            {#Name, reduce, in, out, count, type, op, comm, root}, request,  \
                            make_gather);                                                    \
  }

#define SCATTERED(Name, Count)                                                                  \
  int Name(const void* in, void* out, const Count shares[], MPI_Datatype type, MPI_Op op,       \
           MPI_Comm comm, MPI_Info info, MPI_Request* request) {                                \
    return adopt_persistent(NEXT(Name)(in, out, shares, type, op, comm, info, request),         \
                            scatter_arguments(#Name, in, out, shares, type, op, comm), request, \
                            make_gather);                                                       \
  }

#define ALL_PERSISTENT(Prefix, suffix, Count)                               \
  PERSISTENT(Prefix##_Allreduce_##suffix, allreduce, Count)                 \
  PERSISTENT(Prefix##_Reduce_scatter_block_##suffix, reduce_scatter, Count) \
  PERSISTENT(Prefix##_Scan_##suffix, scan, Count)                           \
  PERSISTENT(Prefix##_Exscan_##suffix, exscan, Count)                       \
  ROOTED(Prefix##_Reduce_##suffix, Count)                                   \
  SCATTERED(Prefix##_Reduce_scatter_##suffix, Count)

#ifdef REDSCOPE_HAS_PERSISTENT
ALL_PERSISTENT(MPI, init, int)
#else
ALL_PERSISTENT(MPIX, init, int)
#endif

#ifdef REDSCOPE_HAS_LARGE_COUNTS
ALL_PERSISTENT(MPI, init_c, MPI_Count)
#endif

// NOLINTEND(readability-inconsistent-declaration-parameter-name,bugprone-macro-parentheses)

#endif
