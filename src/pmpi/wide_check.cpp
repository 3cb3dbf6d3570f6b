#include "src/pmpi/wide_check.hpp"

#include <algorithm>
#include <cfloat>

#include "analysis/observation/wide_sums.hpp"
#include "src/pmpi/conditions.hpp"

namespace redscope::pmpi {
namespace {

// Chosen limits, since the check's quadruple arithmetic runs in software.
constexpr std::size_t kMostWideOperands = 4096;  // over all ranks
constexpr std::size_t kAlwaysCheckedCount = 2;   // on any number of ranks

std::optional<WideType> wide_type_of(MPI_Datatype type) {
  if (type == MPI_DATATYPE_NULL) return std::nullopt;
  if (type == MPI_LONG_DOUBLE) return WideType::long_double;
  int size = 0;
  PMPI_Type_size(type, &size);
  if (size != 16) return std::nullopt;
#ifdef MPI_REAL16  // the type is optional
  if (type == MPI_REAL16) return WideType::quadruple;
#endif
  if (type == MPI_DOUBLE_PRECISION || type == MPI_REAL) return WideType::quadruple;

  int unused = 0;
  int combiner = MPI_COMBINER_NAMED;
  PMPI_Type_get_envelope(type, &unused, &unused, &unused, &combiner);
  if (combiner != MPI_COMBINER_F90_REAL) return std::nullopt;
  std::array<int, 2> digits_and_range{};
  PMPI_Type_get_contents(type, 2, 0, 0, digits_and_range.data(), nullptr, nullptr);
  return digits_and_range[0] > LDBL_DIG ? WideType::quadruple : WideType::long_double;
}

}  // namespace

int observe_uncovered(Session& session, const Arguments& given,
                      const std::function<int()>& native) {
  const bool is_allreduce = given.collective == Collective::allreduce;
  if (given.op != MPI_SUM || (!is_allreduce && given.collective != Collective::reduce) ||
      given.count <= 0 || given.comm == MPI_COMM_NULL || given.operands() == nullptr) {
    return native();
  }
  const std::optional<WideType> type = wide_type_of(given.type);
  if (!type) return native();
  const std::shared_ptr<Communicator> communicator = session.communicators.find(given.comm);
  if (!communicator) return native();
  const Group& group = communicator->group;
  const auto count = static_cast<std::size_t>(given.count);
  if (count > std::max(kAlwaysCheckedCount, kMostWideOperands / group.size())) return native();

  const std::size_t bytes = count * element_bytes(*type);
  std::vector<std::byte> operands(bytes * group.size());
  std::byte* const mine = &operands[bytes * group.rank()];
  std::copy_n(given.operands(), bytes, mine);
  if (const int code = native(); code != MPI_SUCCESS) return code;
  group.allgather(mine, operands.data(), bytes);

  const ReturnAddresses stack(session.stack_depth);
  const std::lock_guard lock(session.mutex);
  Site& site = session.wide_sites.find(given.name, stack.addresses());
  const std::uint64_t number = site.count_call(count, group.size());
  site.has_many_orders |= group.size() > 2;
  const bool has_result = is_allreduce || static_cast<int>(group.rank()) == given.root;
  if (!has_result || session.ledger.wrong_results.contains(site.id)) return MPI_SUCCESS;
  if (auto wrong = first_wrong_sum(*type, operands.data(), group.size(),
                                   static_cast<const std::byte*>(given.out), count,
                                   rounds_to_nearest(session))) {
    wrong->call = number;
    session.ledger.wrong_results.emplace(site.id, std::move(*wrong));
  }
  return MPI_SUCCESS;
}

}  // namespace redscope::pmpi
