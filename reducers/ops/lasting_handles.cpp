#include "reducers/ops/lasting_handles.hpp"

#include <memory>

namespace redscope {
namespace {

/// MPI_Finalize begins by deleting the attributes of MPI_COMM_SELF, while all of MPI still works.
template <class Handle>
Handle free_at_finalize(Handle handle, int (*free_handle)(Handle*)) {
  int is_started = 0;
  int is_ended = 0;
  MPI_Initialized(&is_started);
  MPI_Finalized(&is_ended);
  if (is_started == 0 || is_ended != 0) return handle;  // MPI 4's sessions have no MPI_COMM_SELF
  struct Kept {
    Handle handle;
    int (*free_handle)(Handle*);
  };
  const auto on_delete = [](MPI_Comm, int, void* attribute, void*) {
    const std::unique_ptr<Kept> kept(static_cast<Kept*>(attribute));
    return kept->free_handle(&kept->handle);
  };
  int key = MPI_KEYVAL_INVALID;
  MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, on_delete, &key, nullptr);
  MPI_Comm_set_attr(MPI_COMM_SELF, key, new Kept{handle, free_handle});
  MPI_Comm_free_keyval(&key);  // it lives on for as long as the attribute does
  return handle;
}

}  // namespace

MPI_Op lasting_op(MPI_User_function* function, bool commutes) {
  MPI_Op op = MPI_OP_NULL;
  MPI_Op_create(function, commutes ? 1 : 0, &op);
  return free_at_finalize(op, MPI_Op_free);
}

MPI_Datatype lasting_array_type(int count, MPI_Datatype element) {
  MPI_Datatype type = MPI_DATATYPE_NULL;
  MPI_Type_contiguous(count, element, &type);
  MPI_Type_commit(&type);
  return free_at_finalize(type, MPI_Type_free);
}

}  // namespace redscope
