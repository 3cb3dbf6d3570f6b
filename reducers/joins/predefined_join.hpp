#pragma once

#include "reducers/numbers/join.hpp"

namespace redscope {

enum class PredefinedOp { sum, prod, min, max, land, lor, lxor, band, bor, bxor, minloc, maxloc };

/// One of MPI's ops, on packed elements of any alignment. A number is one field, a complex number
/// one field of two, and a value with its index two fields. They must outlive the join. Empty if
/// the op is not defined for them.
std::optional<Join> predefined_join(PredefinedOp op, std::span<const Field> fields);

}  // namespace redscope
