#include "reducers/mpi/native.hpp"

#include <climits>

#include "reducers/ops/datatypes.hpp"
#include "support/user_error.hpp"

namespace redscope {
void run_native(const Group& group, const Call& call) {
  if (call.count > INT_MAX) throw UserError("the native call takes at most 2^31 - 1 elements");
  const auto& floats = call.join->floats;
  if (!floats) throw UserError("the native call takes only floating-point sums and products");
  const auto count = static_cast<int>(call.count);
  const bool may_be_in_place =
      call.collective != Collective::reduce || group.rank() == static_cast<std::size_t>(call.root);
  const void* in =
      may_be_in_place && count > 0 && call.input == call.output ? MPI_IN_PLACE : call.input;
  void* const out = call.output;
  const MPI_Datatype type = datatype_of(floats->type);
  const MPI_Op op = floats->operation == Operation::sum ? MPI_SUM : MPI_PROD;
  const MPI_Comm comm = group.communicator();
  switch (call.collective) {
    case Collective::allreduce: return check_mpi(MPI_Allreduce(in, out, count, type, op, comm));
    case Collective::reduce:
      return check_mpi(MPI_Reduce(in, out, count, type, op, call.root, comm));
    case Collective::reduce_scatter:
      return check_mpi(MPI_Reduce_scatter(in, out, call.shares.data(), type, op, comm));
    case Collective::scan: return check_mpi(MPI_Scan(in, out, count, type, op, comm));
    case Collective::exscan: return check_mpi(MPI_Exscan(in, out, count, type, op, comm));
  }
}

}  // namespace redscope
