#include "src/pmpi/written_bytes.hpp"

#include <algorithm>
#include <cstdlib>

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
  MPI_Aint start = 0;
  MPI_Aint step = 0;
  MPI_Aint length = 0;
  PMPI_Type_get_extent(given.type, &start, &step);
  PMPI_Type_get_true_extent(given.type, &start, &length);
  const MPI_Count last = (count - 1) * step;  // a type may step backwards
  return {static_cast<const std::byte*>(given.out) + start + std::min<MPI_Count>(last, 0),
          static_cast<std::size_t>(std::abs(last) + length)};
}

}  // namespace redscope::pmpi
