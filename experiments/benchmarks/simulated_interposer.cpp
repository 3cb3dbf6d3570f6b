// The traffic of observe's batches on one of SimGrid's clusters, which cannot preload the
// interposer. docs/performance.md has the command.

#include <fmt/core.h>

#include "experiments/benchmarks/simulated_cost.hpp"
#include "src/pmpi/reductions/call_batch.hpp"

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

/// A full batch, as in a long run. Its cost is shared by its calls.
void observe_scalars(const Group& group, const CostMeter& meter) {
  const std::vector<double> input = operands_of(group, 1);
  std::vector<double> output(1);
  const auto allreduce = [&] {
    MPI_Allreduce(input.data(), output.data(), 1, MPI_DOUBLE, MPI_SUM, group.communicator());
  };
  allreduce();  // some algorithms set themselves up at their first call
  const Cost native = meter.of(allreduce);

  const Call call = Call::of_floats(Collective::allreduce, input, output);
  const std::size_t bytes = ShortCall::Layout(call, false).end;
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

}  // namespace
}  // namespace redscope

[[gnu::visibility("default")]] int main(int argc, char** argv) {
  using namespace redscope;
  MPI_Init(&argc, &argv);
  const Group group(MPI_COMM_WORLD);
  observe_scalars(group, CostMeter(group));
  MPI_Finalize();
}
