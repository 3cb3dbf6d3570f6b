#pragma once

#include <mpi.h>

#include <cstddef>
#include <type_traits>

#include "reducers/mpi/call.hpp"

namespace redscope::pmpi {

/// A reduction as the program called it.
struct Arguments {
  const char* name;
  Collective collective;
  const void* in;
  void* out;
  MPI_Count count;  ///< for a reduce-scatter, each rank's share, unless there are `shares`
  MPI_Datatype type;
  MPI_Op op;
  MPI_Comm comm;
  int root = 0;
  const int* shares = nullptr;
  bool is_blocking = true;
  bool is_persistent = false;
  const MPI_Count* large_shares = nullptr;  ///< in place of `shares`

  [[nodiscard]] const std::byte* operands() const {
    return static_cast<const std::byte*>(in == MPI_IN_PLACE ? out : in);
  }

  /// How many results of a reduce-scatter a rank gets.
  [[nodiscard]] MPI_Count share(std::size_t rank) const {
    if (shares != nullptr) return shares[rank];
    if (large_shares != nullptr) return large_shares[rank];
    return count;
  }
};

/// The arguments of a reduce-scatter with a share for each rank.
template <class Count>
Arguments scatter_arguments(const char* name, const void* in, void* out, const Count* shares,
                            MPI_Datatype type, MPI_Op op, MPI_Comm comm) {
  Arguments arguments{name, Collective::reduce_scatter, in, out, 0, type, op, comm};
  if constexpr (std::is_same_v<Count, int>) {
    arguments.shares = shares;
  } else {
    arguments.large_shares = shares;
  }
  return arguments;
}

}  // namespace redscope::pmpi
