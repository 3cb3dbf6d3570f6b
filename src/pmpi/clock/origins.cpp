#include "src/pmpi/clock/origins.hpp"

namespace redscope::pmpi {
namespace {

/// Each field of a later date differs from that of date 0, and from that of the date before it.
/// All lie between 2^30 seconds and 2^60 nanoseconds, so each unit has them in one binade.
std::chrono::seconds calendar_origin(std::uint64_t date) {
  using namespace std::chrono;
  const auto field = [&](unsigned first, unsigned choices) {
    return date == 0 ? first : first + 2 + static_cast<unsigned>((date - 1) % choices);
  };
  const year_month_day when(year(date == 0 ? 2004 : 2006 - static_cast<int>(date % 2)),
                            month(field(1, 3)), day(field(12, 13)));
  return sys_days(when).time_since_epoch() + hours(field(4, 17)) + minutes(field(5, 47)) +
         seconds(field(6, 49));
}

}  // namespace

std::chrono::seconds whole_origin(ClockKind kind, std::uint64_t date) {
  const std::chrono::seconds shift(date == 0 ? 0 : 1 + (date - 1) % 59);
  // Both are small, since some programs keep such readings in a float. The first leaves 17 hours in
  // its binade. A timer's readings are exact in any binade.
  switch (kind) {
    case ClockKind::monotonic: return std::chrono::seconds(1 << 16) + 61 * shift;
    case ClockKind::timer: return std::chrono::seconds(1 << 8) + shift;
    case ClockKind::calendar: break;
  }
  return calendar_origin(date);
}

}  // namespace redscope::pmpi
