// `long_requests COUNT KIND...` makes each kind of sum twice, non-blocking and then blocking, and
// prints in how many results of all ranks the two differ. A kind is a call, and perhaps `-float` or
// `-complex`. With WILD, some operands are huge, tiny, infinite or -0.

#include <mpi.h>

#include <array>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <random>
#include <span>
#include <string>
#include <vector>

namespace {

int rank = 0;
int ranks = 0;

template <class Float>
std::vector<Float> operands_of(std::size_t parts) {
  std::mt19937_64 random(static_cast<std::uint64_t>(rank));
  std::vector<Float> operands(parts);
  const bool is_wild = std::getenv("WILD") != nullptr;
  const double huge = sizeof(Float) == 8 ? 1e300 : 1e37;
  for (std::size_t i = 0; i < parts; ++i) {
    const double usual = std::ldexp(static_cast<double>(random() >> 11) - 0x1p52, -50 - rank);
    const std::array wild{rank < 2 ? huge * (1 - 2 * rank) : usual, usual / huge, -0.0,
                          rank == 3 ? HUGE_VAL : usual};
    operands[i] = static_cast<Float>(is_wild && i % 97 < wild.size() ? wild[i % 97] : usual);
  }
  return operands;
}

/// The first rank is the only one in a Wait until its call is complete.
void wait_in_turn(MPI_Request& request) {
  if (rank > 0) MPI_Recv(nullptr, 0, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  for (int other = 1; rank == 0 && other < ranks; ++other)
    MPI_Send(nullptr, 0, MPI_INT, other, 0, MPI_COMM_WORLD);
}

template <class Float>
long differences(const std::string& call, int count, MPI_Datatype type, std::size_t parts) {
  const std::vector<Float> operands = operands_of<Float>(static_cast<std::size_t>(count) * parts);
  std::vector<Float> early(operands.size());
  std::vector<Float> late(operands.size());
  const Float* const in = operands.data();
  std::vector<int> shares(static_cast<std::size_t>(ranks), count / 2 / ranks);
  shares[0] = 0;
  shares[1] = count - (ranks - 2) * shares[1];
  MPI_Request request = MPI_REQUEST_NULL;
  const auto twice = [&](auto start, auto reduce, auto... arguments) {
    start(in, early.data(), arguments..., MPI_COMM_WORLD, &request);
    wait_in_turn(request);
    reduce(in, late.data(), arguments..., MPI_COMM_WORLD);
  };
  if (call == "allreduce") twice(MPI_Iallreduce, MPI_Allreduce, count, type, MPI_SUM);
  if (call == "max") twice(MPI_Iallreduce, MPI_Allreduce, count, type, MPI_MAX);
  if (call == "reduce") twice(MPI_Ireduce, MPI_Reduce, count, type, MPI_SUM, 1);
  if (call == "scatter")
    twice(MPI_Ireduce_scatter, MPI_Reduce_scatter, shares.data(), type, MPI_SUM);
  if (call == "scan") twice(MPI_Iscan, MPI_Scan, count, type, MPI_SUM);
  if (call == "exscan") twice(MPI_Iexscan, MPI_Exscan, count, type, MPI_SUM);
  long different = 0;
  for (std::size_t i = 0; i < early.size(); ++i)
    different += early[i] != late[i] || std::signbit(early[i]) != std::signbit(late[i]) ? 1 : 0;
  PMPI_Allreduce(MPI_IN_PLACE, &different, 1, MPI_LONG, MPI_SUM, MPI_COMM_WORLD);
  return different;
}

}  // namespace

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  const int count = std::stoi(argv[1]);
  for (const std::string kind : std::span(argv + 2, argv + argc)) {
    const std::string call = kind.substr(0, kind.find('-'));
    const long different = kind.ends_with("-float") ? differences<float>(call, count, MPI_FLOAT, 1)
                           : kind.ends_with("-complex")
                               ? differences<double>(call, count, MPI_C_DOUBLE_COMPLEX, 2)
                               : differences<double>(call, count, MPI_DOUBLE, 1);
    if (rank == 0) std::printf("%ld\n", different);
  }
  MPI_Finalize();
}
