#pragma once

#include <cmath>
#include <simgrid/kernel/resource/Action.hpp>
#include <simgrid/s4u/Link.hpp>
#include <vector>

#include "reducers/mpi/group.hpp"
#include "reducers/random/random_stream.hpp"

namespace redscope {

struct Cost {
  double seconds;
  double bytes;  ///< of all ranks' messages
};

/// Finds what some work costs on one of SimGrid's clusters. Make only one.
class CostMeter {
 public:
  explicit CostMeter(const Group& group) : group_(group) {
    using simgrid::kernel::resource::Action;
    if (group.rank() != 0) return;
    simgrid::s4u::Link::on_communication_state_change_cb([](auto& message, Action::State) {
      // SimGrid installs no header for the message's class, whose only base is Action.
      const auto& action = reinterpret_cast<const Action&>(message);
      if (action.get_state() == Action::State::FINISHED) delivered += action.get_cost();
    });
  }

  /// Only the first rank gets the bytes. Collective.
  template <class Work>
  Cost of(Work work) const {
    wait_for_next_second();
    delivered = 0;
    wait_for_next_second();
    const double start = MPI_Wtime();
    work();
    const double seconds = MPI_Wtime() - start;
    wait_for_next_second();
    const double bytes = delivered;
    wait_for_next_second();
    return {group_.greatest(seconds), bytes};
  }

 private:
  /// All ranks share one simulated clock, so they can meet without a message.
  static void wait_for_next_second() {
    const double now = MPI_Wtime();
    smpi_usleep(static_cast<useconds_t>(1e6 * (std::floor(now + 1.1) - now)));
  }

  static inline double delivered = 0;
  const Group& group_;
};

inline std::vector<double> operands_of(const Group& group, std::size_t count) {
  RandomStream random({group.rank()});
  std::vector<double> input(count);
  for (double& value : input) value = (random.uniform() - 0.5) / (0.01 + random.uniform());
  return input;
}

}  // namespace redscope
