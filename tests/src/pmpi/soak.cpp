// soak CALLS exact|rounded: two threads make seeded random reductions on communicators that come
// and go, and check each result against integer arithmetic.

#include <mpi.h>
#include <sys/resource.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <string_view>
#include <thread>
#include <vector>

#include "support/digest.hpp"

namespace {

/// Integers of 53 bits, shifted by up to 3: their sums round in a double, and fit 64 bits.
std::int64_t term(long call, int rank, int element) {
  const std::uint64_t random = redscope::Digest().add(call, rank, element).value();
  return (static_cast<std::int64_t>(random) >> 11) * (1 << random % 4);
}

long peak_kilobytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss;
}

struct Soak {
  MPI_Comm own;
  std::mt19937_64 random;  // the same on every rank
  bool is_exact;
  long mismatches = 0;
  long early_peak = 0;

  int below(int range) { return static_cast<int>(random() % static_cast<unsigned>(range)); }

  void check(double result, long call, int contributors, int element) {
    std::int64_t sum = 0;
    double sizes = 0;
    for (int rank = 0; rank < contributors; ++rank) {
      sum += term(call, rank, element);
      sizes += std::abs(static_cast<double>(term(call, rank, element)));
    }
    const double allowed = is_exact ? 0 : contributors * 0x1p-53 * sizes;
    if (!(std::abs(result - static_cast<double>(sum)) <= allowed)) ++mismatches;
  }

  void reduce_once(long call, MPI_Comm comm) {
    int rank = 0;
    int size = 0;
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &size);
    const int kind = below(5);
    const int count = below(200) == 0 ? below(3000) : below(4);
    const int root = below(1000) % size;
    const bool blocks = below(2) == 0;
    const bool is_in_place = below(2) == 0 && (kind != 1 || rank == root);
    std::vector<double> operands(static_cast<std::size_t>(1 + count * (kind == 4 ? size : 1)));
    for (std::size_t i = 0; i < operands.size(); ++i)
      operands[i] = static_cast<double>(term(call, rank, static_cast<int>(i)));
    std::vector<double> results = operands;
    const void* const in = is_in_place ? MPI_IN_PLACE : operands.data();
    const auto make = [&](auto blocking, auto non_blocking, auto... rest) {
      MPI_Request request = MPI_REQUEST_NULL;
      blocks ? blocking(in, results.data(), count, MPI_DOUBLE, MPI_SUM, rest...)
             : non_blocking(in, results.data(), count, MPI_DOUBLE, MPI_SUM, rest..., &request);
      MPI_Wait(&request, MPI_STATUS_IGNORE);
    };
    if (kind == 0) make(MPI_Allreduce, MPI_Iallreduce, comm);
    if (kind == 1) make(MPI_Reduce, MPI_Ireduce, root, comm);
    if (kind == 2) make(MPI_Scan, MPI_Iscan, comm);
    if (kind == 3) make(MPI_Exscan, MPI_Iexscan, comm);
    if (kind == 4) make(MPI_Reduce_scatter_block, MPI_Ireduce_scatter_block, comm);
    const int contributors = kind == 2                   ? rank + 1
                             : kind == 3                 ? rank
                             : kind == 1 && rank != root ? 0
                                                         : size;
    for (int i = 0; i < count && contributors > 0; ++i) {
      check(results[static_cast<std::size_t>(i)], call, contributors,
            kind == 4 ? rank * count + i : i);
    }
  }

  void run(long calls) {
    int rank = 0;
    MPI_Comm_rank(own, &rank);
    MPI_Comm part = MPI_COMM_NULL;
    for (long call = 0; call < calls; ++call) {
      if (call % 100 == 0) {
        if (part != MPI_COMM_NULL) MPI_Comm_free(&part);
        const int colour = (below(256) >> rank % 8) & 1;
        MPI_Comm_split(own, colour, below(2) == 0 ? rank : -rank, &part);
      }
      reduce_once(call, below(2) == 0 ? own : part);
      if (call == calls / 4) early_peak = peak_kilobytes();
    }
    MPI_Comm_free(&part);
  }
};

}  // namespace

int main(int argc, char** argv) {
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
  if (argc != 3 || provided != MPI_THREAD_MULTIPLE) MPI_Abort(MPI_COMM_WORLD, 2);
  std::vector<Soak> soaks;
  for (const unsigned seed : {1U, 2U}) {
    soaks.push_back({MPI_COMM_NULL, std::mt19937_64(seed), std::string_view(argv[2]) == "exact"});
    MPI_Comm_dup(MPI_COMM_WORLD, &soaks.back().own);
  }
  std::thread other([&] { soaks[1].run(std::atol(argv[1]) / 2); });
  soaks[0].run(std::atol(argv[1]) / 2);
  other.join();
  std::printf("%ld mismatches, %ld kB of growth\n", soaks[0].mismatches + soaks[1].mismatches,
              peak_kilobytes() - soaks[0].early_peak);
  MPI_Finalize();
}
