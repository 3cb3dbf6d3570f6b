// Its first argument names what it does between MPI_Init and MPI_Finalize.

#include <mpi.h>

#include <cfenv>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

namespace {

int rank = 0;
volatile double tiny = 1e-30;

/// Prints for each of OpenMP's threads where it rounds 1 + tiny and -1 - tiny.
void print_rounding() {
#ifdef _OPENMP
#pragma omp parallel
  { std::printf("%d%d\n", 1 + tiny > 1, -1 - tiny < -1); }
#endif
}

/// Rank 0 prints its threads' rounding before and after each of three reductions over all ranks.
void reduce_in_turn() {
  const auto print = [] {
    if (rank == 0) print_rounding();
  };
  double real = 1;
  int whole = 1;
  MPI_Allreduce(MPI_IN_PLACE, &real, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_SELF);
  MPI_Allreduce(MPI_IN_PLACE, &real, 0, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  print();
  MPI_Allreduce(MPI_IN_PLACE, &whole, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  print();
  MPI_Allreduce(MPI_IN_PLACE, &real, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  print();
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Iallreduce(MPI_IN_PLACE, &real, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  print();
}

/// Element i of the total is (i + 1) / 8, on any number of ranks.
void sum_arrays(int count) {
  int ranks = 0;
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  std::vector<double> mine;
  for (int i = 0; i < count; ++i) mine.push_back(i % ranks == rank ? (i + 1) / 8.0 : 0);
  std::vector<double> total(mine.size());
  MPI_Allreduce(mine.data(), total.data(), count, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  MPI_Reduce(mine.data(), total.data(), count, MPI_DOUBLE, MPI_SUM, ranks - 1, MPI_COMM_WORLD);
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Iallreduce(mine.data(), total.data(), count, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}

/// On three ranks, element 0 rounds. Element 1 cancels, but is exact in the ranks' order.
void sum_movable() {
  double operands[3][2] = {{0.1, 1e16}, {0.2, -1e16}, {0.4, 1}};
  MPI_Allreduce(MPI_IN_PLACE, operands[rank], 2, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
}

void find_greatest(double on_second) {
  struct {
    double value;
    int place;
  } pairs[2] = {{0, rank}, {rank == 1 ? on_second : 0, rank}};
  MPI_Allreduce(MPI_IN_PLACE, pairs, 2, MPI_DOUBLE_INT, MPI_MAXLOC, MPI_COMM_WORLD);
}

template <class Real>
void sum_wide(MPI_Datatype type) {
  Real mine = Real{11} / 10 * (rank + 1);
  Real total = 0;
  MPI_Reduce(&mine, &total, 1, type, MPI_SUM, 1, MPI_COMM_WORLD);
  MPI_Allreduce(MPI_IN_PLACE, &mine, 1, type, MPI_SUM, MPI_COMM_WORLD);
  if (rank == 0) std::printf("%.6f\n", static_cast<double>(mine));
}

}  // namespace

int main(int argc, char** argv) {
  const std::string task = argv[1];
  if (task == "early_threads") print_rounding();
  if (task == "own_before") std::fesetround(FE_UPWARD);
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (task == "threads" || task == "early_threads") print_rounding();
  if (task.starts_with("own_")) std::fesetround(task == "own_during" ? FE_UPWARD : FE_TONEAREST);
  if (task == "own_during") sum_arrays(1), std::fesetround(FE_TONEAREST);
  if (task == "arrays") sum_arrays(std::atoi(argv[2]));
  if (task == "in_turn") reduce_in_turn();
  if (task == "movable") sum_movable();
  if (task == "greatest") find_greatest(std::atof(argv[2]));
  if (task == "long_double") sum_wide<long double>(MPI_LONG_DOUBLE);
#if defined(MPI_REAL16) && defined(__x86_64__)
  if (task == "quadruple") sum_wide<__float128>(MPI_REAL16);
#endif
  if (task == "crash") std::raise(SIGKILL);
  return MPI_Finalize();
}
