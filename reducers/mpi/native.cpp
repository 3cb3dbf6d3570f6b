#include "reducers/mpi/native.hpp"

#include <climits>

#include "reducers/ops/datatypes.hpp"
#include "support/user_error.hpp"

namespace redscope {
void run_native(const Group& group, const Call& call) {
  if (call.input.count > INT_MAX)
    throw UserError("the native call takes at most 2^31 - 1 elements");
  const auto count = static_cast<int>(call.input.count);
  const bool may_be_in_place =
      call.collective != Collective::reduce || group.rank() == static_cast<std::size_t>(call.root);
  const void* in = may_be_in_place && count > 0 && call.input.data == call.output.data
                       ? MPI_IN_PLACE
                       : call.input.data;
  void* const out = call.output.data;
  const MPI_Datatype type = datatype_of(call.input.type);
  const MPI_Op op = call.operation == Operation::sum ? MPI_SUM : MPI_PROD;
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
