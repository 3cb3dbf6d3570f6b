#include "src/pmpi/memory/held_handles.hpp"

#include <map>
#include <mutex>

#include "src/pmpi/host/other_tools.hpp"

namespace redscope::pmpi {
namespace {

/// The library is never called under the lock, since freeing runs the program's callbacks.
template <class Handle>
class HandleUses {
 public:
  HandleUses(int (*free_handle)(Handle*), Handle null) : free_(free_handle), null_(null) {}

  void hold(Handle handle) {
    const std::lock_guard lock(mutex_);
    ++uses_[handle].holders;
  }

  void release(Handle handle) {
    std::unique_lock lock(mutex_);
    if (--uses_[handle].holders > 0) return;
    const int frees = uses_.extract(handle).mapped().frees;
    lock.unlock();
    for (int i = 0; i < frees; ++i) {
      Handle copy = handle;
      free_(&copy);
    }
  }

  int free_when_unused(Handle* handle) {
    std::unique_lock lock(mutex_);
    const auto use = handle == nullptr ? uses_.end() : uses_.find(*handle);
    if (use == uses_.end()) {
      lock.unlock();
      return free_(handle);
    }
    ++use->second.frees;
    *handle = null_;
    return MPI_SUCCESS;
  }

 private:
  struct Use {
    int holders = 0;
    int frees = 0;  // MPICH hands out one datatype handle many times
  };

  int (*free_)(Handle*);
  Handle null_;
  std::mutex mutex_;
  std::map<Handle, Use> uses_;
};

// They outlive exit handlers.
auto& op_uses =
    *new HandleUses<MPI_Op>([](MPI_Op* op) { return NEXT(MPI_Op_free)(op); }, MPI_OP_NULL);
auto& type_uses = *new HandleUses<MPI_Datatype>(
    [](MPI_Datatype* type) { return NEXT(MPI_Type_free)(type); }, MPI_DATATYPE_NULL);

}  // namespace

HeldHandles::HeldHandles(MPI_Op used_op, MPI_Datatype used_type) : op(used_op), type(used_type) {
  op_uses.hold(op);
  type_uses.hold(type);
}

HeldHandles::~HeldHandles() {
  op_uses.release(op);
  type_uses.release(type);
}

int handle_op_free(MPI_Op* op) { return op_uses.free_when_unused(op); }
int handle_type_free(MPI_Datatype* type) { return type_uses.free_when_unused(type); }

}  // namespace redscope::pmpi
