// Sets `exact` beside the library's own allreduce on one of SimGrid's clusters, in simulated time
// and in the bytes of all messages. docs/performance.md has the command.

#include <fmt/core.h>

#include "experiments/benchmarks/simulated_cost.hpp"
#include "reducers/mpi/collectives.hpp"
#include "reducers/mpi/term_forecast.hpp"
#include "support/counts.hpp"

namespace redscope {
namespace {

/// Of a call that follows a scalar sum and then so many calls like itself.
Cost cost_of(const Group& group, const CostMeter& meter, const char* reducer, std::size_t count,
             int earlier_calls) {
  const std::vector<double> input = operands_of(group, count);
  std::vector<double> output(count);
  TermForecast::of(group.communicator()) = {};  // a new communicator is very slow to simulate
  Collectives layer(group.communicator(), Reducer::named(reducer));
  layer.sum(0.0);  // some algorithms set themselves up at their first call
  for (int call = 0; call < earlier_calls; ++call) layer.allreduce(input, output);
  return meter.of([&] { layer.allreduce(input, output); });
}

}  // namespace
}  // namespace redscope

[[gnu::visibility("default")]] int main(int argc, char** argv) {
  using namespace redscope;
  MPI_Init(&argc, &argv);
  const Group group(MPI_COMM_WORLD);
  const CostMeter meter(group);
  for (const char* text : std::span(argv + 1, argv + argc)) {
    const std::size_t count = parse_count(text, {1, 1 << 20}, "each argument");
    const Cost native = cost_of(group, meter, "native", count, 0);
    const Cost first = cost_of(group, meter, "exact", count, 0);
    const Cost repeated = cost_of(group, meter, "exact", count, 4);
    if (group.rank() != 0) continue;
    fmt::print(
        "{} ranks, count {}: native {:.1f} us and {:.3g} bytes; exact {:.2f}x and {:.2f}x at "
        "first, {:.2f}x and {:.2f}x when repeated\n",
        group.size(), count, 1e6 * native.seconds, native.bytes, first.seconds / native.seconds,
        first.bytes / native.bytes, repeated.seconds / native.seconds,
        repeated.bytes / native.bytes);
  }
  MPI_Finalize();
}
