#pragma once

#include <sched.h>
#include <unistd.h>

namespace redscope {

/// How many cores the calling thread may run on; 0 if that is not known.
inline unsigned bound_cores() {
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof cores, &cores) != 0) return 0;
  return static_cast<unsigned>(CPU_COUNT(&cores));
}

/// Undoes a launcher's binding: the calling thread, and those that it starts, may run wherever the
/// parent process may. So the user's own `taskset` or control group around the launcher holds.
inline void take_cores_of_launcher() {
  cpu_set_t cores;
  if (sched_getaffinity(getppid(), sizeof cores, &cores) == 0 &&
      static_cast<unsigned>(CPU_COUNT(&cores)) > bound_cores())
    sched_setaffinity(0, sizeof cores, &cores);
}

}  // namespace redscope
