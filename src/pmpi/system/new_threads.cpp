// A new thread takes over the conditions of the one that starts it.

#include <pthread.h>

#include <cerrno>
#include <new>

#include "src/pmpi/clock/controlled_clock.hpp"
#include "src/pmpi/process/conditions.hpp"
#include "src/pmpi/process/threads.hpp"
#include "src/pmpi/system/wrapping.hpp"

namespace redscope::pmpi {
namespace {

using ThreadBody = void* (*)(void*);

struct ThreadStart {
  ThreadBody body;
  void* argument;
  ThreadClock clock;
  bool has_one_thread;
};

/// It ends in a jump, and so adds no frame to the stacks of the thread's sites.
void* start_thread_as_told(void* state) {
  const ThreadStart start = *static_cast<ThreadStart*>(state);
  delete static_cast<ThreadStart*>(state);
  thread_clock() = {start.clock.elapsed, start.clock.cpu_time};
  if (start.has_one_thread) keep_one_thread();
  return start.body(start.argument);
}

}  // namespace

WRAPPED(int, pthread_create,
        (pthread_t * thread, const pthread_attr_t* attributes, ThreadBody body, void* argument)) {
  const auto create = next_pthread_create.get();
  const ProcessSettings& settings = process_settings();
  const bool has_conditions = settings.rounding != RoundingMode::nearest ||
                              settings.has_one_thread || settings.clock_tick != 0;
  if (!has_conditions) return create(thread, attributes, body, argument);
  const bool is_programs = caller_at(CALLER) != Caller::system;
  if (is_programs) impose_first_conditions();  // OpenBLAS starts its threads as it is loaded
  auto* const start = new (std::nothrow)
      ThreadStart{body, argument, thread_clock(), is_programs && settings.has_one_thread};
  if (start == nullptr) return EAGAIN;
  const int code = create(thread, attributes, start_thread_as_told, start);
  if (code != 0) delete start;
  return code;
}

}  // namespace redscope::pmpi
