#pragma once

#include <mpi.h>

namespace redscope::pmpi {

/// A program may free an op or a datatype that a pending call still uses. While one of these
/// lives, such a free is put off.
class HeldHandles {
 public:
  HeldHandles(MPI_Op used_op, MPI_Datatype used_type);
  ~HeldHandles();
  HeldHandles(const HeldHandles&) = delete;
  HeldHandles& operator=(const HeldHandles&) = delete;

  const MPI_Op op;
  const MPI_Datatype type;
};

/// These return MPI error codes.
int handle_op_free(MPI_Op* op);
int handle_type_free(MPI_Datatype* type);

}  // namespace redscope::pmpi
