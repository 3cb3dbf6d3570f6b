#pragma once

#include <vector>

#include "reducers/mpi/group.hpp"

namespace redscope::learning {

/// One step of synchronous SGD with backup workers (Chen et al. 2016): only the first `winners`
/// ranks to finish contribute, and the others may give up as soon as they hear of it.
class BackupRace {
 public:
  BackupRace(const Group& group, std::size_t winners) : group_(group), winners_(winners) {}

  /// Whether enough others have finished.
  bool is_lost();

  /// Collective. Returns whether this rank's work counts.
  bool settle(bool has_finished);

 private:
  void receive_notice();

  Group group_;
  std::size_t winners_;
  std::size_t notices_ = 0;
  double start_ = MPI_Wtime();
};

}  // namespace redscope::learning
