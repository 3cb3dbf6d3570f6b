// The functions that read a clock. Those of Fortran and Python end in these.

#include <sys/time.h>
#include <sys/times.h>
#include <unistd.h>

#include <optional>

#include "src/pmpi/clock/controlled_clock.hpp"
#include "src/pmpi/clock/real_clock.hpp"
#include "src/pmpi/system/wrapping.hpp"

namespace redscope::pmpi {
namespace {

Microseconds read_clock_by_id(clockid_t clock, const void* caller) {
  switch (clock) {
    case CLOCK_REALTIME:
    case CLOCK_REALTIME_COARSE:
    case CLOCK_REALTIME_ALARM:
    case CLOCK_TAI: return read_clock(ClockKind::calendar, caller);
    case CLOCK_MONOTONIC:
    case CLOCK_MONOTONIC_COARSE:
    case CLOCK_MONOTONIC_RAW:
    case CLOCK_BOOTTIME:
    case CLOCK_BOOTTIME_ALARM: return read_clock(ClockKind::monotonic, caller);
    default: return step_clock().cpu_time;
  }
}

/// For a clock with coarse units. The origin's fraction would move its steps from date to date.
Microseconds without_fraction(ClockKind kind) {
  return whole_origin(kind, process_settings().clock_date) + thread_clock().elapsed;
}

std::int64_t chrono_now(clockid_t clock, const void* caller) {
  return (is_clock_controlled_for(caller) ? read_clock_by_id(clock, caller) : real_time(clock))
      .count();
}

double open_mp_time(const void* caller) {
  if (is_clock_controlled_for(caller)) return read_timer();
  static constinit NextFunction<double()> next{"omp_get_wtime", nullptr};
  static const auto runtime = next.get();
  if (runtime != nullptr) return runtime();
  return std::chrono::duration<double>(real_time(CLOCK_MONOTONIC)).count();
}

[[gnu::constructor]] void find_real_clock() { real_clock_gettime.get(); }

}  // namespace

// Where a call can fail, the real one comes first and checks the arguments.

REPLACED(int, clock_gettime, (clockid_t clock, timespec* now)) {
  const auto real = real_clock_gettime.get();
  if (!is_clock_controlled_for(CALLER)) return real(clock, now);
  if (real(clock, now) != 0) return -1;
  *now = to_timespec(read_clock_by_id(clock, CALLER));
  return 0;
}

WRAPPED(int, gettimeofday, (timeval * now, void* zone)) {
  const int code = next_gettimeofday.get()(now, zone);
  if (code == 0 && now != nullptr && is_clock_controlled_for(CALLER))
    *now = to_timeval(read_clock(ClockKind::calendar, CALLER));
  return code;
}

WRAPPED(int, timespec_get, (timespec * now, int base)) {
  const int code = next_timespec_get.get()(now, base);
  if (code == TIME_UTC && is_clock_controlled_for(CALLER))
    *now = to_timespec(read_clock(ClockKind::calendar, CALLER));
  return code;
}

WRAPPED(time_t, time, (time_t * copy)) {
  if (!is_clock_controlled_for(CALLER)) return next_time.get()(copy);
  step_clock();
  const time_t now = to_timeval(without_fraction(ClockKind::calendar)).tv_sec;
  if (copy != nullptr) *copy = now;
  return now;
}

WRAPPED(clock_t, clock, ()) {
  static_assert(CLOCKS_PER_SEC == Microseconds::period::den);
  return is_clock_controlled_for(CALLER) ? step_clock().cpu_time.count() : next_clock.get()();
}

WRAPPED(clock_t, times, (tms * used)) {
  if (!is_clock_controlled_for(CALLER)) return next_times.get()(used);
  const auto in_ticks = [rate = sysconf(_SC_CLK_TCK)](const timeval& time) {
    return time.tv_sec * rate + time.tv_usec * rate / 1'000'000;
  };
  const rusage usage = read_usage();
  if (used != nullptr) *used = {in_ticks(usage.ru_utime), in_ticks(usage.ru_stime), 0, 0};
  return in_ticks(to_timeval(without_fraction(ClockKind::monotonic)));
}

WRAPPED(int, getrusage, (int who, rusage* usage)) {
  const int code = next_getrusage.get()(who, usage);
  if (code == 0 && is_clock_controlled_for(CALLER)) *usage = read_usage();
  return code;
}

// std::chrono's system_clock::now and steady_clock::now. Left to libstdc++, they would hide who
// calls them.

REPLACED(std::int64_t, _ZNSt6chrono3_V212system_clock3nowEv, ()) {
  return chrono_now(CLOCK_REALTIME, CALLER);
}

REPLACED(std::int64_t, _ZNSt6chrono3_V212steady_clock3nowEv, ()) {
  return chrono_now(CLOCK_MONOTONIC, CALLER);
}

REPLACED(double, omp_get_wtime, ()) { return open_mp_time(CALLER); }

REPLACED(double, omp_get_wtime_, ()) { return open_mp_time(CALLER); }

}  // namespace redscope::pmpi
