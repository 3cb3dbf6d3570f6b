// The traffic of the interposer's exchanges on one of SimGrid's clusters, which cannot preload it.
// docs/performance.md has the command.

#include <fmt/core.h>

#include "experiments/benchmarks/simulated_cost.hpp"
#include "reducers/mpi/fixed_collective.hpp"
#include "src/pmpi/reductions/call_batch.hpp"
#include "support/counts.hpp"

namespace redscope {
namespace {

using pmpi::CallBatch;

/// Computation is not simulated, so it only gives a finding of the right size.
class IdleHandler : public CallBatch::Handler {
 public:
  void begin() override {}
  void end() override {}
  TracedCall check(const Rows&) override {
    return {.fingerprint = {}, .values = std::vector<TracedValue>(1)};
  }
  void trace(const ShortCall&, TracedCall&&) override {}
  CallBatch::Notice notice() override { return {}; }
};

Call sum_of(const std::vector<double>& input, std::vector<double>& output) {
  return Call::of_floats(Collective::allreduce, input, output);
}

/// A full batch, as in a long run. Its cost is shared by its calls.
void observe_scalars(const Group& group, const CostMeter& meter) {
  const std::vector<double> input = operands_of(group, 1);
  std::vector<double> output(1);
  const Cost native = meter.of([&] {
    MPI_Allreduce(input.data(), output.data(), 1, MPI_DOUBLE, MPI_SUM, group.communicator());
  });

  const std::size_t bytes = ShortCall::Layout(sum_of(input, output), false).end;
  CallBatch batch(group.size());
  batch.start_at(1'000'000);
  double calls = 0;
  for (bool is_full = false; !is_full; ++calls) {
    is_full = batch.is_full_with(bytes);
    new (batch.room_for(bytes))
        ShortCall{.bytes = static_cast<std::uint32_t>(bytes), .count = 1, .kept_values = 1};
    batch.add(bytes);
  }
  IdleHandler handler;
  const Cost checks = meter.of([&] { batch.check(group, handler); });
  if (group.rank() != 0) return;
  const auto ranks = static_cast<double>(group.size());
  fmt::print(
      "{} ranks, a scalar: native {:.1f} us and {:.0f} bytes a rank; observe {:.3f}x and {:.0f} "
      "bytes, in batches of {}\n",
      ranks, 1e6 * native.seconds, native.bytes / ranks,
      1 + checks.seconds / calls / native.seconds, (native.bytes + checks.bytes / calls) / ranks,
      calls);
}

void fix_non_blocking(const Group& group, const CostMeter& meter, std::size_t count) {
  const std::vector<double> input = operands_of(group, count);
  std::vector<double> output(count);
  MPI_Request request = MPI_REQUEST_NULL;
  const Cost native = meter.of([&] {
    MPI_Iallreduce(input.data(), output.data(), static_cast<int>(count), MPI_DOUBLE, MPI_SUM,
                   group.communicator(), &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
  });
  const Call call = sum_of(input, output);
  FixedCollective sum(group, call);
  const Cost exact = meter.of([&] {
    sum.start(&request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
  });
  if (group.rank() != 0) return;
  fmt::print("{} ranks, an Iallreduce of {}: native {:.3g} bytes a rank; fix {:.2f}x\n",
             group.size(), count, native.bytes / static_cast<double>(group.size()),
             exact.bytes / native.bytes);
}

}  // namespace
}  // namespace redscope

[[gnu::visibility("default")]] int main(int argc, char** argv) {
  using namespace redscope;
  MPI_Init(&argc, &argv);
  const Group group(MPI_COMM_WORLD);
  const CostMeter meter(group);
  observe_scalars(group, meter);
  for (const char* text : std::span(argv + 1, argv + argc))
    fix_non_blocking(group, meter, parse_count(text, {1, 1 << 20}, "each argument"));
  MPI_Finalize();
}
