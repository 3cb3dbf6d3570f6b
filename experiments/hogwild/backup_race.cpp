#include "experiments/hogwild/backup_race.hpp"

#include <algorithm>
#include <cmath>

namespace redscope::learning {
namespace {

constexpr int kFinishedTag = 100;  // an empty message; any tag that nothing else uses

}  // namespace

void BackupRace::receive_notice() {
  check_mpi(MPI_Recv(nullptr, 0, MPI_BYTE, MPI_ANY_SOURCE, kFinishedTag, group_.communicator(),
                     MPI_STATUS_IGNORE));
  ++notices_;
}

bool BackupRace::is_lost() {
  int has_come = 0;
  check_mpi(MPI_Iprobe(MPI_ANY_SOURCE, kFinishedTag, group_.communicator(), &has_come,
                       MPI_STATUS_IGNORE));
  if (has_come != 0) receive_notice();
  return notices_ >= winners_;
}

bool BackupRace::settle(bool has_finished) {
  std::vector<MPI_Request> sent;
  for (std::size_t rank = 0; has_finished && rank < group_.size(); ++rank) {
    if (rank == group_.rank()) continue;
    check_mpi(MPI_Isend(nullptr, 0, MPI_BYTE, static_cast<int>(rank), kFinishedTag,
                        group_.communicator(), &sent.emplace_back()));
  }
  std::vector<double> times(group_.size());
  const double mine = has_finished ? MPI_Wtime() - start_ : HUGE_VAL;
  group_.allgather(reinterpret_cast<const std::byte*>(&mine),
                   reinterpret_cast<std::byte*>(times.data()), sizeof mine);

  // The next step's notices come only after its allreduce, so these are all this step's.
  const auto finishers = static_cast<std::size_t>(
      std::ranges::count_if(times, [](double time) { return std::isfinite(time); }));
  while (notices_ + (has_finished ? 1 : 0) < finishers) receive_notice();
  check_mpi(MPI_Waitall(static_cast<int>(sent.size()), sent.data(), MPI_STATUSES_IGNORE));

  std::size_t ahead = 0;
  for (std::size_t rank = 0; rank < times.size(); ++rank) {
    ahead += std::pair(times[rank], rank) < std::pair(mine, group_.rank()) ? 1U : 0U;
  }
  return ahead < winners_;
}

}  // namespace redscope::learning
