// The collective calls that only move data, under their C names. They matter only to a rebuilt job.

#include "src/pmpi/host/other_tools.hpp"
#include "src/pmpi/messages/movement.hpp"

using namespace redscope::pmpi;

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name,bugprone-macro-parentheses)

// Each side of a call has one of these forms: as parameters, as arguments, and as Blocks.
#define EVEN_PARAMETERS(side) side, int side##_count, MPI_Datatype side##_type
#define EVEN_ARGUMENTS(side) side, side##_count, side##_type
#define EVEN_BLOCKS(side) side, side##_type, side##_count
#define VARIED_PARAMETERS(side) \
  side, const int side##_counts[], const int side##_starts[], MPI_Datatype side##_type
#define VARIED_ARGUMENTS(side) side, side##_counts, side##_starts, side##_type
#define VARIED_BLOCKS(side) side, side##_type, 0, side##_counts, side##_starts
#define TYPED_PARAMETERS(side) \
  side, const int side##_counts[], const int side##_starts[], const MPI_Datatype side##_types[]
#define TYPED_ARGUMENTS(side) side, side##_counts, side##_starts, side##_types
#define TYPED_BLOCKS(side) side, MPI_DATATYPE_NULL, 0, side##_counts, side##_starts, side##_types

#define LIST(...) __VA_ARGS__

// The blocking and the non-blocking form. The last arguments make the Movement.
#define BOTH_FORMS(Name, Iname, parameters, arguments, ...)                            \
  int Name parameters {                                                                \
    return carry_movement(#Name, {__VA_ARGS__}, [&] { return NEXT(Name) arguments; }); \
  }                                                                                    \
  int Iname(LIST parameters, MPI_Request* request) {                                   \
    note_movement(#Iname, {__VA_ARGS__});                                              \
    return NEXT(Iname)(LIST arguments, request);                                       \
  }

#define WITH_ROOT(Name, Iname, pattern, OUT, IN)                                               \
  BOTH_FORMS(                                                                                  \
      Name, Iname,                                                                             \
      (const void* OUT##_PARAMETERS(out), void* IN##_PARAMETERS(in), int root, MPI_Comm comm), \
      (OUT##_ARGUMENTS(out), IN##_ARGUMENTS(in), root, comm), Movement::pattern,               \
      {OUT##_BLOCKS(out)}, {IN##_BLOCKS(in)}, comm, root)

#define AMONG_ALL(Name, Iname, pattern, OUT, IN)                                            \
  BOTH_FORMS(Name, Iname,                                                                   \
             (const void* OUT##_PARAMETERS(out), void* IN##_PARAMETERS(in), MPI_Comm comm), \
             (OUT##_ARGUMENTS(out), IN##_ARGUMENTS(in), comm), Movement::pattern,           \
             {OUT##_BLOCKS(out)}, {IN##_BLOCKS(in)}, comm)

BOTH_FORMS(MPI_Bcast, MPI_Ibcast,
           (void* both, int count, MPI_Datatype type, int root, MPI_Comm comm),
           (both, count, type, root, comm), Movement::broadcast, {both, type, count},
           {both, type, count}, comm, root)
WITH_ROOT(MPI_Gather, MPI_Igather, gather, EVEN, EVEN)
WITH_ROOT(MPI_Gatherv, MPI_Igatherv, gather, EVEN, VARIED)
WITH_ROOT(MPI_Scatter, MPI_Iscatter, scatter, EVEN, EVEN)
WITH_ROOT(MPI_Scatterv, MPI_Iscatterv, scatter, VARIED, EVEN)
AMONG_ALL(MPI_Allgather, MPI_Iallgather, allgather, EVEN, EVEN)
AMONG_ALL(MPI_Allgatherv, MPI_Iallgatherv, allgather, EVEN, VARIED)
AMONG_ALL(MPI_Alltoall, MPI_Ialltoall, alltoall, EVEN, EVEN)
AMONG_ALL(MPI_Alltoallv, MPI_Ialltoallv, alltoall, VARIED, VARIED)
AMONG_ALL(MPI_Alltoallw, MPI_Ialltoallw, alltoall, TYPED, TYPED)
AMONG_ALL(MPI_Neighbor_allgather, MPI_Ineighbor_allgather, neighbor_allgather, EVEN, EVEN)
AMONG_ALL(MPI_Neighbor_allgatherv, MPI_Ineighbor_allgatherv, neighbor_allgather, EVEN, VARIED)
AMONG_ALL(MPI_Neighbor_alltoall, MPI_Ineighbor_alltoall, neighbor_alltoall, EVEN, EVEN)
AMONG_ALL(MPI_Neighbor_alltoallv, MPI_Ineighbor_alltoallv, neighbor_alltoall, VARIED, VARIED)

#undef LIST

// NOLINTEND(readability-inconsistent-declaration-parameter-name,bugprone-macro-parentheses)
