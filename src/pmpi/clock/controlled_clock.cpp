#include "src/pmpi/clock/controlled_clock.hpp"

#include <algorithm>
#include <bit>

#include "support/digest.hpp"

namespace redscope::pmpi {
namespace {

constexpr std::uint64_t kLaunchedRank = UINT64_MAX;
constexpr std::uint64_t kLongestTick = 3'600'000'000;  // an hour, in microseconds

[[gnu::tls_model("initial-exec")]] constinit thread_local ThreadClock own_clock;
constinit std::atomic<std::uint64_t> clock_rank = kLaunchedRank;
constinit std::atomic<std::uint64_t> most_readings = 0;

enum class Draw { step, cpu_step, cpu_share, system_share, memory, memory_growth, events };

/// From 0 to `choices` - 1. It depends on the tick and the rank, and not on the date.
std::int64_t draw(Draw what, std::uint64_t choices, std::uint64_t number = 0) {
  const ProcessSettings& settings = process_settings();
  const std::uint64_t rank = clock_rank.load(std::memory_order_relaxed);
  Digest digest;
  digest.add(settings.clock_tick, rank == kLaunchedRank ? settings.rank : rank, what, number);
  return static_cast<std::int64_t>(digest.value() % choices);
}

void note_readings(std::uint64_t readings) {
  std::uint64_t most = most_readings.load(std::memory_order_relaxed);
  while (most < readings && !most_readings.compare_exchange_weak(most, readings)) {
  }
}

/// Python's time.time() rounds twice: the nanoseconds to a double, by up to 64, and their quotient
/// to a multiple of 2^-22 seconds, which is 238. The first error depends on the date, but has no
/// effect on a time that is within a fifth of the spacing from such a multiple.
bool survives_double_rounding(Microseconds time) {
  const std::int64_t millionths = (time.count() % 1'000'000 << 22) % 1'000'000;
  return millionths < 200'000 || millionths > 800'000;
}

}  // namespace

ThreadClock& thread_clock() { return own_clock; }

const ThreadClock& step_clock() {
  ThreadClock& clock = own_clock;
  note_readings(++clock.readings);
  const std::uint64_t tick =
      std::clamp<std::uint64_t>(process_settings().clock_tick / 1000, 1, kLongestTick);
  const Microseconds step =
      Microseconds((tick + 1) / 2) + Microseconds(draw(Draw::step, tick + 1, clock.readings));
  // In thousandths. The first part does not average out over a long run.
  const std::int64_t busy =
      600 + draw(Draw::cpu_share, 300) + draw(Draw::cpu_step, 100, clock.readings);
  if (clock.readings > 1)
    clock.elapsed += step;  // a seed is often the first reading, which the date alone sets
  clock.cpu_time += std::max(step * busy / 1000, Microseconds(1));
  return clock;
}

Microseconds read_clock(ClockKind kind, const void* caller) {
  step_clock();
  while (kind == ClockKind::calendar && !survives_double_rounding(own_clock.elapsed))
    ++own_clock.elapsed;
  if (caller_at(caller) != Caller::fortran_runtime) return peek_clock(kind);
  // system_clock and date_and_time cut off at milliseconds, of which an eighth is a whole number.
  const std::uint64_t date = process_settings().clock_date;
  return whole_origin(kind, date) + origin_fraction(date, 8) + own_clock.elapsed;
}

double read_timer() {
  step_clock();
  const timeval now = to_timeval(peek_clock(ClockKind::timer));
  const std::int64_t units = (now.tv_sec << 30) + (now.tv_usec << 30) / 1'000'000;
  return static_cast<double>(units) * 0x1p-30;
}

rusage read_usage() {
  const ThreadClock& clock = step_clock();
  const Microseconds in_system = clock.cpu_time * (10 + draw(Draw::system_share, 90)) / 1000;
  rusage usage{};
  usage.ru_utime = to_timeval(clock.cpu_time - in_system);
  usage.ru_stime = to_timeval(in_system);
  // In KB. It grows, but so slowly that no limit on memory strikes.
  const auto doublings = static_cast<std::int64_t>(std::bit_width(clock.readings));
  usage.ru_maxrss =
      20'000 + draw(Draw::memory, 60'000) + doublings * (100 + draw(Draw::memory_growth, 900));
  std::uint64_t kind = 0;
  for (long* const events : {&usage.ru_minflt, &usage.ru_majflt, &usage.ru_inblock,
                             &usage.ru_oublock, &usage.ru_nvcsw, &usage.ru_nivcsw}) {
    *events = static_cast<long>(clock.readings) * (1 + draw(Draw::events, 1000, kind++));
  }
  return usage;
}

Microseconds peek_clock(ClockKind kind) {
  const std::uint64_t date = process_settings().clock_date;
  return whole_origin(kind, date) + origin_fraction(date) + own_clock.elapsed;
}

void set_clock_rank(std::uint64_t rank) { clock_rank = rank; }

std::uint64_t most_clock_readings() { return most_readings; }

}  // namespace redscope::pmpi
