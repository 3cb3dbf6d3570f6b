#include "src/pmpi/reductions/recorded_call.hpp"

#include <algorithm>
#include <optional>

#include "src/pmpi/memory/datatype_fields.hpp"
#include "src/pmpi/memory/device_memory.hpp"

namespace redscope::pmpi {
namespace {

/// The floats or doubles of one element. Of a value and its index, only the value counts.
std::optional<compiled::Reduced> reals_in(MPI_Datatype type) {
  const std::vector<Field> fields = fields_of(type);
  if (fields.empty() || (fields[0].scalar != Scalar::f32 && fields[0].scalar != Scalar::f64))
    return std::nullopt;
  const std::size_t bytes = scalar_bytes(fields[0].scalar);
  MPI_Count unused = 0;
  MPI_Count extent = 0;
  PMPI_Type_get_extent_x(type, &unused, &extent);
  if (fields.size() == 2 && !is_derived(type))
    return compiled::Reduced{nullptr, 1, bytes, static_cast<std::size_t>(extent)};
  MPI_Count size = 0;
  MPI_Count first_byte = 0;
  MPI_Count span = 0;
  PMPI_Type_size_x(type, &size);
  PMPI_Type_get_true_extent_x(type, &first_byte, &span);
  const auto is_alike = [&](const Field& field) { return field.scalar == fields[0].scalar; };
  if (size != extent || size != span || first_byte != 0 || !std::ranges::all_of(fields, is_alike))
    return std::nullopt;
  return compiled::Reduced{nullptr, static_cast<std::size_t>(size) / bytes, bytes, bytes};
}

/// In elements of the call's datatype.
struct RankPart {
  MPI_Count operands;
  MPI_Count results;
  MPI_Count first_result = 0;
};

RankPart part_of_rank(const Arguments& given) {
  RankPart part{given.count, given.count};
  int rank = 0;
  int ranks = 0;
  int is_inter = 0;
  PMPI_Comm_rank(given.comm, &rank);
  PMPI_Comm_size(given.comm, &ranks);
  PMPI_Comm_test_inter(given.comm, &is_inter);
  if (given.collective == Collective::reduce) {
    if (given.root != (is_inter != 0 ? MPI_ROOT : rank)) part.results = 0;
    if (given.root == MPI_ROOT || given.root == MPI_PROC_NULL) part.operands = 0;
  } else if (given.collective == Collective::exscan && rank == 0) {
    part.results = 0;
  } else if (given.collective == Collective::reduce_scatter) {
    part = {0, given.share(static_cast<std::size_t>(rank))};
    for (int i = 0; i < ranks; ++i) {
      if (i == rank) part.first_result = part.operands;
      part.operands += given.share(static_cast<std::size_t>(i));
    }
  }
  return part;
}

}  // namespace

void RecordedCall::describe(const Session& session, const Arguments& given) {
  if (given.comm == MPI_COMM_NULL || given.type == MPI_DATATYPE_NULL) return;
  const std::optional<compiled::Reduced> element = reals_in(given.type);
  if (!element) return;
  const RankPart part = part_of_rank(given);
  if (part.operands < 0 || part.results < 0 || part.operands + part.results == 0) return;
  const auto reals = [&](const void* first, MPI_Count count, MPI_Count before) {
    return compiled::Reduced{first, static_cast<std::size_t>(count) * element->count,
                             element->bytes, element->stride,
                             static_cast<std::size_t>(before) * element->count};
  };
  const auto is_on_host = [&](const compiled::Reduced& buffer) {
    return buffer.count == 0 || (buffer.first != nullptr && buffer.first != MPI_IN_PLACE &&
                                 !Device::holding(buffer.first) &&
                                 (!session.has_other_gpus || is_readable(buffer.first)));
  };
  operands_ = reals(given.operands(), part.operands, 0);
  results_ = reals(given.out, part.results, part.first_result);
  is_sum_ = given.op == MPI_SUM;
  if (is_on_host(operands_) && is_on_host(results_)) tracing_ = session.tracing;
}

void RecordedCall::forget_results() const {
  if (tracing_ != nullptr && results_.count > 0)
    tracing_->operands.forget(results_.first, results_.count * results_.stride);
}

}  // namespace redscope::pmpi
