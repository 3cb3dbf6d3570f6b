// Preloaded, it spoils the library's allreduce of doubles in the way that MPI_FAULT names.
// MPI_FAULT_CALL confines that to one call, counted from 0.

#include <dlfcn.h>
#include <mpi.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <string_view>
#include <vector>

namespace {

bool has_fault(std::string_view name) {
  const char* const fault = std::getenv("MPI_FAULT");
  return fault != nullptr && fault == name;
}

/// Sums left to right, from another rank in each call.
void sum_as_they_arrive(const void* in, double* out, int count, MPI_Comm comm) {
  static std::size_t calls = 0;
  int ranks = 0;
  PMPI_Comm_size(comm, &ranks);
  const auto width = static_cast<std::size_t>(count);
  std::vector<double> all(width * static_cast<std::size_t>(ranks));
  PMPI_Allgather(in == MPI_IN_PLACE ? out : in, count, MPI_DOUBLE, all.data(), count, MPI_DOUBLE,
                 comm);
  const std::size_t start = ++calls * width;
  std::fill_n(out, count, -0.0);
  for (std::size_t i = 0; i < all.size(); ++i) out[i % width] += all[(start + i) % all.size()];
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): mpi.h's names vary
int PMPI_Allreduce(const void* in, void* out, int count, MPI_Datatype type, MPI_Op op,
                   MPI_Comm comm) {
  static const auto library =
      reinterpret_cast<decltype(&PMPI_Allreduce)>(dlsym(RTLD_NEXT, "PMPI_Allreduce"));
  if (type != MPI_DOUBLE || op != MPI_SUM || count == 0)
    return library(in, out, count, type, op, comm);
  auto* const sums = static_cast<double*>(out);
  static int calls = 0;
  const char* const only_call = std::getenv("MPI_FAULT_CALL");
  if (++calls; only_call != nullptr && calls != std::atoi(only_call) + 1)
    return library(in, out, count, type, op, comm);
  if (has_fault("arrival") || (has_fault("unsettled") && calls <= 5)) {
    sum_as_they_arrive(in, sums, count, comm);
    return MPI_SUCCESS;
  }
  const int code = library(in, out, count, type, op, comm);
  int rank = 0;
  PMPI_Comm_rank(comm, &rank);
  const bool is_rounded = sums[0] != std::floor(sums[0]);
  if (has_fault("disagree") && rank == 1 && is_rounded) sums[0] = std::nextafter(sums[0], 0);
  if (has_fault("single") && is_rounded) sums[0] = static_cast<float>(sums[0]);
  if (has_fault("wrong")) sums[count - 1] += 1;
  return code;
}

/// It blocks, which the tests' programs can bear.
int PMPI_Iallreduce(const void* in, void* out, int count, MPI_Datatype type, MPI_Op op,
                    MPI_Comm comm, MPI_Request* request) {
  const int code = PMPI_Allreduce(in, out, count, type, op, comm);
  return code | PMPI_Ibarrier(MPI_COMM_SELF, request);
}

int MPI_Allreduce(const void* in, void* out, int count, MPI_Datatype type, MPI_Op op,
                  MPI_Comm comm) {
  return PMPI_Allreduce(in, out, count, type, op, comm);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
