#pragma once

#include "reducers/numbers/join.hpp"

namespace redscope {

enum class PredefinedOp { sum, prod, min, max, land, lor, lxor, band, bor, bxor, minloc, maxloc };

/// One of MPI's ops, on packed elements of any alignment. A number is one field, a complex number
/// one field of two, and a value with its index two fields. They must outlive the join. Empty if
/// the op is not defined for them.
std::optional<Join> predefined_join(PredefinedOp op, std::span<const Field> fields);

inline constexpr std::uint32_t kUsersJoin = 0;

/// Names any join but a user's to another process. Files hold such codes, so the order of
/// PredefinedOp and of Scalar never changes.
std::uint32_t code_of(const Join& join);

/// It lasts as long as the process. Null if no join has that code.
const Join* join_with_code(std::uint32_t code);

}  // namespace redscope
