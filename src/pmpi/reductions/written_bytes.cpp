#include "src/pmpi/reductions/written_bytes.hpp"

#include "src/pmpi/memory/datatype_layout.hpp"

namespace redscope::pmpi {
namespace {

MPI_Count written_elements(const Arguments& given) {
  if (given.collective != Collective::reduce && given.collective != Collective::reduce_scatter)
    return given.count;
  int rank = 0;
  PMPI_Comm_rank(given.comm, &rank);
  if (given.collective == Collective::reduce) {
    int is_inter = 0;
    PMPI_Comm_test_inter(given.comm, &is_inter);
    return given.root == (is_inter != 0 ? MPI_ROOT : rank) ? given.count : 0;
  }
  if (given.in != MPI_IN_PLACE) return given.share(static_cast<std::size_t>(rank));
  int ranks = 0;
  PMPI_Comm_size(given.comm, &ranks);
  MPI_Count count = 0;
  for (std::size_t i = 0; i < static_cast<std::size_t>(ranks); ++i) count += given.share(i);
  return count;
}

}  // namespace

std::span<const std::byte> written_bytes(const Arguments& given) {
  if (given.comm == MPI_COMM_NULL || given.type == MPI_DATATYPE_NULL || given.out == nullptr)
    return {};
  const MPI_Count count = written_elements(given);
  if (count <= 0) return {};
  const auto [start, bytes] =
      DatatypeLayout(given.type).byte_range(static_cast<std::size_t>(count));
  return {displaced(static_cast<const std::byte*>(given.out), start), bytes};
}

}  // namespace redscope::pmpi
