#pragma once

#include <mpi.h>

#include <memory>
#include <variant>

#include "analysis/observation/ledger.hpp"
#include "reducers/numbers/join.hpp"

namespace redscope::pmpi {

using SharedJoin = std::shared_ptr<const Join>;

/// The one place that decides which ops and datatypes are covered. The join works on packed
/// elements, and keeps the op and the datatype usable for as long as it lives.
std::variant<SharedJoin, Reason> join_for(MPI_Op op, MPI_Datatype type);

/// Whether it is a sum or a product on a type that `element_type_of` knows.
inline bool is_usual_float_join(const SharedJoin& join) { return join->floats && join->code == 0; }

}  // namespace redscope::pmpi
