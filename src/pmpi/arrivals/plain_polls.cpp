#include "src/pmpi/arrivals/plain_polls.hpp"

namespace redscope::pmpi {

int run_plain_poll(Arrivals& arrivals, const char* name, int& flag,
                   const std::function<int()>& library) {
  if (arrivals.must_miss()) {
    flag = 0;
    arrivals.note_miss();
    return MPI_SUCCESS;
  }
  int code = library();
  if (arrivals.expected(name)) {
    for (ReplayTimeout timeout; code == MPI_SUCCESS && flag == 0 && arrivals.is_replaying();) {
      if (timeout.has_expired([] { return true; })) arrivals.give_up();
      code = library();
    }
  }
  if (code == MPI_SUCCESS && flag == 0) {
    arrivals.note_miss();
  } else {
    arrivals.note_plain_poll(name);
  }
  return code;
}

}  // namespace redscope::pmpi
