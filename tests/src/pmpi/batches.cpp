// `batches CALLS HOW` makes that many scalar sums. The first rank prints each result.
//   plain  on MPI_COMM_WORLD
//   apart  the odd ranks make them in another function
//   freed  on new communicators in turn, which the odd ranks free late and in reverse
//   mixed  with other reductions between them, some of those on half of the ranks

#include <mpi.h>

#include <cstdio>
#include <string>
#include <vector>

namespace {

int rank = 0;

/// test_batches.py has the same formula.
double operand_of(int call) {
  return static_cast<double>(
             (7919L * (rank + 1) * (rank + 1) + 104729L * call) * (call + 3) % 1000003 - 500000) /
         977;
}

[[gnu::noinline]] double sum_here(double operand, MPI_Comm comm) {
  MPI_Allreduce(MPI_IN_PLACE, &operand, 1, MPI_DOUBLE, MPI_SUM, comm);
  return operand;
}

[[gnu::noinline]] double sum_there(double operand, MPI_Comm comm) {
  double sum = 0;
  MPI_Allreduce(&operand, &sum, 1, MPI_DOUBLE, MPI_SUM, comm);
  return sum;
}

void other_reductions(int call, MPI_Comm half) {
  int ranks = 0;
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  const std::vector<float> operands(2 * static_cast<std::size_t>(ranks),
                                    static_cast<float>(operand_of(call)));
  std::vector<float> results(operands.size());
  const float* const in = operands.data();
  float* const out = results.data();
  int count = 0;
  MPI_Reduce(in, out, 1 + call % 2, MPI_FLOAT, MPI_SUM, call % ranks, MPI_COMM_WORLD);
  MPI_Exscan(in, out, 1, MPI_FLOAT, MPI_SUM, MPI_COMM_WORLD);
  MPI_Reduce_scatter_block(in, out, 2, MPI_FLOAT, MPI_SUM, MPI_COMM_WORLD);
  MPI_Allreduce(in, out, 1, MPI_FLOAT, MPI_MAX, half);
  MPI_Scan(&call, &count, 1, MPI_INT, MPI_SUM, half);
}

}  // namespace

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  const std::string how = argv[2];
  MPI_Comm half = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, rank % 2, 0, &half);
  std::vector<MPI_Comm> comms{MPI_COMM_WORLD};
  for (int call = 0; call < std::stoi(argv[1]); ++call) {
    if (how == "freed" && call % 29 == 28) {
      if (rank % 2 == 0 && comms.size() > 1) MPI_Comm_free(&comms.back());
      MPI_Comm_dup(MPI_COMM_WORLD, &comms.emplace_back());
    }
    const auto sum_up = how == "apart" && rank % 2 == 1 ? sum_there : sum_here;
    const double sum = sum_up(operand_of(call), comms.back());
    if (rank == 0) std::printf("%a\n", sum);
    if (how == "mixed") other_reductions(call, half);
  }
  for (; rank % 2 == 1 && comms.size() > 2; comms.pop_back()) MPI_Comm_free(&comms.back());
  MPI_Finalize();
}
