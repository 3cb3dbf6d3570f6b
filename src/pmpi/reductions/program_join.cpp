#include "src/pmpi/reductions/program_join.hpp"

#include <algorithm>
#include <climits>
#include <map>
#include <mutex>

#include "reducers/joins/predefined_join.hpp"
#include "reducers/mpi/group.hpp"
#include "reducers/ops/datatypes.hpp"
#include "src/pmpi/memory/datatype_fields.hpp"
#include "src/pmpi/memory/datatype_layout.hpp"
#include "src/pmpi/memory/held_handles.hpp"

namespace redscope::pmpi {
namespace {

/// Ranks exchange a block of elements each in one call, which counts bytes in an int.
constexpr std::size_t kMostElementBytes = std::size_t{1} << 28;

/// MPI may give an op any part of a call, but libraries seldom split a short one, and some ops
/// count on that, as those that merge two lists do. This is a chosen limit on each rank's operand.
constexpr std::size_t kMostBytesWhole = std::size_t{1} << 13;

std::optional<PredefinedOp> predefined_op(MPI_Op op) {
  const std::array in_order{MPI_SUM,  MPI_PROD, MPI_MIN, MPI_MAX,  MPI_LAND,   MPI_LOR,
                            MPI_LXOR, MPI_BAND, MPI_BOR, MPI_BXOR, MPI_MINLOC, MPI_MAXLOC};
  const auto found = std::ranges::find(in_order, op);
  if (found == in_order.end()) return std::nullopt;
  return static_cast<PredefinedOp>(found - in_order.begin());
}

/// The program's own op. Its datatype says nothing about what it does: some programs send
/// double-doubles as complex numbers.
class UserOp {
 public:
  UserOp(MPI_Op op, MPI_Datatype type)
      : handles_(op, type), layout_(type), fields_(fields_of(type)) {
    int commutes = 0;
    check_mpi(PMPI_Op_commutative(op, &commutes));
    join = {.element_bytes = layout_.packed_bytes(),
            .apply = apply,
            .context = this,
            .keeps_rank_order = commutes == 0,
            .fields = fields_,
            .most_bytes_whole = kMostBytesWhole};
  }

  Join join{};

 private:
  /// The library calls the op, since it knows the op's language. The op gets the program's handle.
  static void apply(const void* context, const std::byte* left, const std::byte* right,
                    std::byte* joined, std::size_t count) {
    const auto& self = *static_cast<const UserOp*>(context);
    const std::size_t size = self.layout_.packed_bytes();
    for (std::size_t done = 0; done < count; done += INT_MAX) {
      const std::size_t length = std::min<std::size_t>(count - done, INT_MAX);
      const DatatypeLayout::Scratch in = self.layout_.scratch(length);
      const DatatypeLayout::Scratch in_out = self.layout_.scratch(length);
      self.layout_.unpack(left + done * size, length, in.buffer);
      self.layout_.unpack(right + done * size, length, in_out.buffer);
      check_mpi(PMPI_Reduce_local(in.buffer, in_out.buffer, static_cast<int>(length),
                                  self.handles_.type, self.handles_.op));
      self.layout_.pack(in_out.buffer, length, joined + done * size);
    }
  }

  HeldHandles handles_;
  DatatypeLayout layout_;
  std::vector<Field> fields_;
};

/// Null if MPI does not define the op for the type, which must be a predefined one.
const Join* join_on_named_type(PredefinedOp op, MPI_Datatype type) {
  static std::mutex mutex;
  static auto& known = *new std::map<std::pair<PredefinedOp, MPI_Datatype>, const Join*>;
  const std::lock_guard lock(mutex);
  const auto [entry, is_new] = known.try_emplace({op, type});
  if (!is_new) return entry->second;
  const std::vector<Field> fields = fields_of(type);
  const std::optional<Join> join = predefined_join(op, fields);
  // A type that we do not know passes for a byte, though it may be longer.
  if (join && join->element_bytes == DatatypeLayout(type).packed_bytes())
    entry->second = join_with_code(code_of(*join));
  return entry->second;
}

SharedJoin lasting(const Join& join) { return {SharedJoin(), &join}; }

[[gnu::noinline]] std::variant<SharedJoin, Reason> other_join_for(MPI_Op op, MPI_Datatype type) {
  if (type == MPI_DATATYPE_NULL || op == MPI_OP_NULL || op == MPI_REPLACE || op == MPI_NO_OP)
    return Reason{"a bad argument"};
  const std::optional<PredefinedOp> predefined = predefined_op(op);
  if (!predefined) {
    const auto own = std::make_shared<const UserOp>(op, type);
    if (own->join.element_bytes > kMostElementBytes) return Reason{"an element of over 256 MB"};
    return SharedJoin(own, &own->join);
  }
  if (is_derived(type)) return Reason{"a predefined op on a derived type"};
  if (const Join* const join = join_on_named_type(*predefined, type)) return lasting(*join);
  if (type == MPI_CHAR || type == MPI_BYTE) return Reason{"arithmetic on bytes", false};
  return Reason{"an op that MPI does not define for the type, or a rare type"};
}

}  // namespace

std::variant<SharedJoin, Reason> join_for(MPI_Op op, MPI_Datatype type) {
  if (op != MPI_SUM && op != MPI_PROD) return other_join_for(op, type);
  const std::optional<ElementType> floats = element_type_of(type);
  if (!floats) return other_join_for(op, type);
  return lasting(float_join(*floats, op == MPI_SUM ? Operation::sum : Operation::product));
}

}  // namespace redscope::pmpi
