// Times intercepted calls beside the library's own. Run it under redscope observe, perturb or fix,
// with `calls` or `requests` as its argument. The other parts only make calls, for Open MPI to
// count.

#include <fmt/core.h>

#include <array>
#include <map>
#include <string_view>

#include "experiments/benchmarks/rank_timing.hpp"
#include "reducers/mpi/group.hpp"

namespace redscope {
namespace {

constexpr int kDefaultWindow = 20'000;  // observe's --trace-calls
constexpr std::size_t kTurns = 21;

/// All counts together make fewer calls than the window holds.
void time_calls(const Group& group, std::string_view when) {
  for (const auto& [count, calls] : {std::pair(1, 800), {1 << 10, 100}, {1 << 20, 1}}) {
    const std::vector<double> input = operands_of(group.rank(), count);
    std::vector<double> output(input.size());
    std::vector<std::function<void()>> contenders;
    for (const auto allreduce : {PMPI_Allreduce, MPI_Allreduce}) {
      contenders.emplace_back([&, allreduce, length = count] {
        allreduce(input.data(), output.data(), length, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
      });
    }
    const std::vector<double> times = time_in_turns(contenders, calls, kTurns);
    if (group.rank() != 0) continue;
    fmt::print("{} call {}, count {:>7}: native {:8.2f} us; intercepted {:.2f}x ({:+.2f} us)\n",
               when, kDefaultWindow, count, 1e6 * times[0], times[1] / times[0],
               1e6 * (times[1] - times[0]));
  }
}

void time_within_and_after_window(const Group& group) {
  time_calls(group, "before");
  double zero = 0;
  for (int call = 0; call < kDefaultWindow; ++call)
    MPI_Allreduce(MPI_IN_PLACE, &zero, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  time_calls(group, " after");
}

/// Each contender makes the same number of calls, and waits for them in batches.
void time_requests(const Group& group, bool waits_for_each) {
  constexpr std::array kOutstanding{500, 5000};
  constexpr int kCalls = kOutstanding.back();
  const std::vector<double> input = operands_of(group.rank(), kCalls);
  std::vector<double> output(input.size());
  std::vector<std::function<void()>> contenders;
  for (const bool is_native : {true, false}) {
    for (const int outstanding : kOutstanding) {
      contenders.emplace_back([&, is_native, outstanding] {
        const auto start = is_native ? PMPI_Iallreduce : MPI_Iallreduce;
        const auto wait = is_native ? PMPI_Wait : MPI_Wait;
        const auto wait_for_all = is_native ? PMPI_Waitall : MPI_Waitall;
        std::vector<MPI_Request> requests(static_cast<std::size_t>(outstanding));
        for (std::size_t call = 0; call < input.size();) {
          for (MPI_Request& request : requests) {
            start(&input[call], &output[call], 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD, &request);
            ++call;
          }
          for (std::size_t i = 0; waits_for_each && i < requests.size(); ++i)
            wait(&requests[i], MPI_STATUS_IGNORE);
          wait_for_all(outstanding, requests.data(), MPI_STATUSES_IGNORE);
        }
      });
    }
  }
  const std::vector<double> times = time_in_turns(contenders, 1, 11);
  if (group.rank() != 0) return;
  fmt::print(
      "{}, a call with {} outstanding against {}: native {:.1f}x (from {:.1f} us); "
      "intercepted {:.1f}x (from {:.1f} us)\n",
      waits_for_each ? "Wait" : "Waitall", kOutstanding[1], kOutstanding[0], times[1] / times[0],
      1e6 * times[0] / kCalls, times[3] / times[2], 1e6 * times[2] / kCalls);
}

void sum_scalars(const Group& group) {
  const double input = operands_of(group.rank(), 1).front();
  double sum = 0;
  for (int call = 0; call < kDefaultWindow; ++call)
    MPI_Allreduce(&input, &sum, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
}

void sum_without_blocking(const Group& group) {
  constexpr int kCount = 100'000;
  const std::vector<double> input = operands_of(group.rank(), kCount);
  std::vector<double> sums(kCount);
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Iallreduce(input.data(), sums.data(), kCount, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}

void time_both_waits(const Group& group) {
  for (const bool waits_for_each : {false, true}) time_requests(group, waits_for_each);
}

}  // namespace
}  // namespace redscope

int main(int argc, char** argv) {
  using namespace redscope;
  const std::map<std::string_view, void (*)(const Group&)> parts{
      {"calls", time_within_and_after_window},
      {"requests", time_both_waits},
      {"scalars", sum_scalars},
      {"iallreduce", sum_without_blocking}};
  const auto part = parts.find(argc == 2 ? argv[1] : "");
  if (part == parts.end()) {
    fmt::print(stderr, "usage: redscope-bench-interposer calls|requests|scalars|iallreduce\n");
    return 2;
  }
  MPI_Init(&argc, &argv);
  part->second(Group(MPI_COMM_WORLD));
  MPI_Finalize();
}
