// The reductions that the interposer covers, under their C names.

#include "src/pmpi/handlers.hpp"

using namespace redscope::pmpi;
using enum redscope::Collective;

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name,bugprone-macro-parentheses)

// A blocking call and its non-blocking twin. `Count` is int, or MPI_Count for MPI 4's _c forms.
#define REDUCTION(Name, Iname, collective, Count)                                                 \
  int Name(const void* in, void* out, Count count, MPI_Datatype type, MPI_Op op, MPI_Comm comm) { \
    return handle_blocking({#Name, collective, in, out, count, type, op, comm}, NEXT(Name), in,   \
                           out, count, type, op, comm);                                           \
  }                                                                                               \
  int Iname(const void* in, void* out, Count count, MPI_Datatype type, MPI_Op op, MPI_Comm comm,  \
            MPI_Request* request) {                                                               \
    return handle_non_blocking({#Iname, collective, in, out, count, type, op, comm}, request,     \
                               NEXT(Iname), in, out, count, type, op, comm);                      \
  }

#define ROOTED_REDUCTION(Name, Iname, Count)                                                      \
  int Name(const void* in, void* out, Count count, MPI_Datatype type, MPI_Op op, int root,        \
           MPI_Comm comm) {                                                                       \
    return handle_blocking({#Name, reduce, in, out, count, type, op, comm, root}, NEXT(Name), in, \
                           out, count, type, op, root, comm);                                     \
  }                                                                                               \
  int Iname(const void* in, void* out, Count count, MPI_Datatype type, MPI_Op op, int root,       \
            MPI_Comm comm, MPI_Request* request) {                                                \
    return handle_non_blocking({#Iname, reduce, in, out, count, type, op, comm, root}, request,   \
                               NEXT(Iname), in, out, count, type, op, root, comm);                \
  }

#define SCATTERED_REDUCTION(Name, Iname, Count)                                                   \
  int Name(const void* in, void* out, const Count shares[], MPI_Datatype type, MPI_Op op,         \
           MPI_Comm comm) {                                                                       \
    return handle_blocking(scatter_arguments(#Name, in, out, shares, type, op, comm), NEXT(Name), \
                           in, out, shares, type, op, comm);                                      \
  }                                                                                               \
  int Iname(const void* in, void* out, const Count shares[], MPI_Datatype type, MPI_Op op,        \
            MPI_Comm comm, MPI_Request* request) {                                                \
    return handle_non_blocking(scatter_arguments(#Iname, in, out, shares, type, op, comm),        \
                               request, NEXT(Iname), in, out, shares, type, op, comm);            \
  }

REDUCTION(MPI_Allreduce, MPI_Iallreduce, allreduce, int)
REDUCTION(MPI_Reduce_scatter_block, MPI_Ireduce_scatter_block, reduce_scatter, int)
REDUCTION(MPI_Scan, MPI_Iscan, scan, int)
REDUCTION(MPI_Exscan, MPI_Iexscan, exscan, int)
ROOTED_REDUCTION(MPI_Reduce, MPI_Ireduce, int)
SCATTERED_REDUCTION(MPI_Reduce_scatter, MPI_Ireduce_scatter, int)

#ifdef REDSCOPE_HAS_LARGE_COUNTS
REDUCTION(MPI_Allreduce_c, MPI_Iallreduce_c, allreduce, MPI_Count)
REDUCTION(MPI_Reduce_scatter_block_c, MPI_Ireduce_scatter_block_c, reduce_scatter, MPI_Count)
REDUCTION(MPI_Scan_c, MPI_Iscan_c, scan, MPI_Count)
REDUCTION(MPI_Exscan_c, MPI_Iexscan_c, exscan, MPI_Count)
ROOTED_REDUCTION(MPI_Reduce_c, MPI_Ireduce_c, MPI_Count)
SCATTERED_REDUCTION(MPI_Reduce_scatter_c, MPI_Ireduce_scatter_c, MPI_Count)
#endif

// NOLINTEND(readability-inconsistent-declaration-parameter-name,bugprone-macro-parentheses)
