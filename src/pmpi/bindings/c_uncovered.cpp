// Reductions that are only counted, so that a report can say that it does not cover them.

#include "src/pmpi/handlers.hpp"

using namespace redscope::pmpi;

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name,bugprone-macro-parentheses)

#define ACCUMULATES(Accumulate, Raccumulate, GetAccumulate, RgetAccumulate, Count)                 \
  int Accumulate(const void* in, Count count, MPI_Datatype type, int rank, MPI_Aint at,            \
                 Count its_count, MPI_Datatype its_type, MPI_Op op, MPI_Win window) {              \
    count_one_sided(#Accumulate, op);                                                              \
    return NEXT(Accumulate)(in, count, type, rank, at, its_count, its_type, op, window);           \
  }                                                                                                \
  int Raccumulate(const void* in, Count count, MPI_Datatype type, int rank, MPI_Aint at,           \
                  Count its_count, MPI_Datatype its_type, MPI_Op op, MPI_Win window,               \
                  MPI_Request* request) {                                                          \
    count_one_sided(#Raccumulate, op);                                                             \
    return NEXT(Raccumulate)(in, count, type, rank, at, its_count, its_type, op, window, request); \
  }                                                                                                \
  int GetAccumulate(const void* in, Count count, MPI_Datatype type, void* out, Count out_count,    \
                    MPI_Datatype out_type, int rank, MPI_Aint at, Count its_count,                 \
                    MPI_Datatype its_type, MPI_Op op, MPI_Win window) {                            \
    count_one_sided(#GetAccumulate, op);                                                           \
    return NEXT(GetAccumulate)(in, count, type, out, out_count, out_type, rank, at, its_count,     \
                               its_type, op, window);                                              \
  }                                                                                                \
  int RgetAccumulate(const void* in, Count count, MPI_Datatype type, void* out, Count out_count,   \
                     MPI_Datatype out_type, int rank, MPI_Aint at, Count its_count,                \
                     MPI_Datatype its_type, MPI_Op op, MPI_Win window, MPI_Request* request) {     \
    count_one_sided(#RgetAccumulate, op);                                                          \
    return NEXT(RgetAccumulate)(in, count, type, out, out_count, out_type, rank, at, its_count,    \
                                its_type, op, window, request);                                    \
  }

ACCUMULATES(MPI_Accumulate, MPI_Raccumulate, MPI_Get_accumulate, MPI_Rget_accumulate, int)

int MPI_Fetch_and_op(const void* in, void* out, MPI_Datatype type, int rank, MPI_Aint at, MPI_Op op,
                     MPI_Win window) {
  count_one_sided("MPI_Fetch_and_op", op);
  return NEXT(MPI_Fetch_and_op)(in, out, type, rank, at, op, window);
}

#ifdef REDSCOPE_HAS_LARGE_COUNTS
ACCUMULATES(MPI_Accumulate_c, MPI_Raccumulate_c, MPI_Get_accumulate_c, MPI_Rget_accumulate_c,
            MPI_Count)
#endif

// NOLINTEND(readability-inconsistent-declaration-parameter-name,bugprone-macro-parentheses)
