#include "reducers/mpi/fixed_collective.hpp"

#include <bit>

#include "reducers/exact/as_doubles.hpp"
#include "reducers/ops/lasting_handles.hpp"

namespace redscope {
namespace {

void add_fixed_sums(void* in, void* in_out, int* count, MPI_Datatype*) {
  for (int i = 0; i < *count; ++i)
    static_cast<FixedSum*>(in_out)[i] += static_cast<const FixedSum*>(in)[i];
}

std::pair<MPI_Datatype, MPI_Op> fixed_sum_handles() {
  static const std::pair made(lasting_array_type(sizeof(FixedSum) / 8, MPI_UINT64_T),
                              lasting_op(add_fixed_sums, true));
  return made;
}

template <class Float>
using BitsOf = std::conditional_t<sizeof(Float) == 8, std::uint64_t, std::uint32_t>;

}  // namespace

FixedCollective::FixedCollective(const Group& group, const Call& call)
    : group_(group), call_(call) {
  const std::size_t parts = is_complex(call.join->floats->type) ? 2 : 1;
  const ReceivedPart received(call, group.rank(), group.size());
  first_part_ = received.first * parts;
  operands_.resize(call.count * parts);
  results_.resize(received.count * parts);
  for (const int share : call.shares) shares_.push_back(share * static_cast<int>(parts));
  if (is_double(call.join->floats->type)) {
    read_operands<double>();
  } else {
    read_operands<float>();
  }
}

template <class Float>
void FixedCollective::read_operands() {
  for (std::size_t part = 0; part < operands_.size(); ++part) {
    const auto operand = load_scalar<Float>(call_.input + part * sizeof(Float));
    if (!operands_[part].assign(operand, group_.size()))
      outliers_.push_back({part, std::bit_cast<BitsOf<Float>>(operand)});
  }
}

int FixedCollective::start(MPI_Request* request) {
  // The first rank of an exscan gets no results, but the library may use its buffer.
  if (call_.collective == Collective::exscan) results_.reserve(operands_.size());
  results_.reserve(1);
  const auto [type, add] = fixed_sum_handles();
  const void* const in = operands_.data();
  void* const out = results_.data();
  const auto count = static_cast<int>(operands_.size());
  const MPI_Comm comm = group_.communicator();
  switch (call_.collective) {
    case Collective::allreduce: break;
    case Collective::reduce:
      return MPI_Ireduce(in, out, count, type, add, call_.root, comm, request);
    case Collective::reduce_scatter:
      return MPI_Ireduce_scatter(in, out, shares_.data(), type, add, comm, request);
    case Collective::scan: return MPI_Iscan(in, out, count, type, add, comm, request);
    case Collective::exscan: return MPI_Iexscan(in, out, count, type, add, comm, request);
  }
  return MPI_Iallreduce(in, out, count, type, add, comm, request);
}

void FixedCollective::add_outliers(std::span<const Outlier> outliers) {
  for (const auto& [part, bits] : outliers) {
    if (part - first_part_ >= results_.size()) continue;
    const double term = is_double(call_.join->floats->type)
                            ? std::bit_cast<double>(bits)
                            : as_double(std::bit_cast<float>(static_cast<std::uint32_t>(bits)));
    outlier_sums_.add(part - first_part_, term);
  }
}

template <class Float>
void FixedCollective::write_results() {
  for (std::size_t part = 0; part < results_.size(); ++part) {
    Float result = 0;
    results_[part].round_to(result);
    store_scalar(call_.output + part * sizeof result, result);
  }
  outlier_sums_.for_each([&](std::size_t part, ExactSum& sum) {
    results_[part].add_to(sum);
    if constexpr (sizeof(Float) == sizeof(double)) {
      store_scalar(call_.output + part * sizeof(Float), sum.rounded());
    } else {
      store_scalar(call_.output + part * sizeof(Float), sum.rounded_float());
    }
  });
}

void FixedCollective::deliver() {
  if (is_double(call_.join->floats->type)) {
    write_results<double>();
  } else {
    write_results<float>();
  }
}

void prepare_fixed_collectives() { fixed_sum_handles(); }

}  // namespace redscope
