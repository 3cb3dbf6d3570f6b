// The functions that sleep, or wait with a limit.

#include <linux/futex.h>
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <sys/epoll.h>
#include <sys/select.h>
#include <sys/syscall.h>
#include <sys/timerfd.h>
#include <threads.h>

#include <bit>
#include <cerrno>
#include <csignal>

#include "src/pmpi/clock/timeouts.hpp"
#include "src/pmpi/system/wrapping.hpp"

namespace redscope::pmpi {
namespace {

std::optional<timespec> length_of(const timespec* time) {
  return time == nullptr ? std::nullopt : std::optional(*time);
}

std::optional<timespec> length_of(const timeval* time) {
  if (time == nullptr) return std::nullopt;
  return timespec{time->tv_sec + time->tv_usec / 1'000'000, time->tv_usec % 1'000'000 * 1000};
}

timespec length_of(int milliseconds) {
  return to_timespec(std::chrono::milliseconds(milliseconds));
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and parameter lists

/// A wait of some `length`. `is_over` says from its `code` whether it lasted so long.
#define WAIT_FOR(result, name, parameters, arguments, length, is_over)        \
  WRAPPED(result, name, parameters) {                                         \
    if (!is_clock_controlled_for(CALLER)) return next_##name.get() arguments; \
    const Timeout timeout(length);                                            \
    const result code = next_##name.get() arguments;                          \
    timeout.note_end(is_over, code == result(-1) && errno == EINTR);          \
    return code;                                                              \
  }

/// A wait up to its parameter `end`.
#define WAIT_UNTIL(name, parameters, arguments, clock, is_over)               \
  WRAPPED(int, name, parameters) {                                            \
    if (!is_clock_controlled_for(CALLER)) return next_##name.get() arguments; \
    const Deadline deadline(end, clock);                                      \
    end = deadline.on_real_clock();                                           \
    const int code = next_##name.get() arguments;                             \
    if (is_over) deadline.note_reached();                                     \
    return code;                                                              \
  }

/// A wait of POSIX threads for one `Object`, in its two forms.
#define THREAD_WAIT(timed_name, clock_name, Object, is_over)                                      \
  WAIT_UNTIL(timed_name, (Object * object, const timespec* end), (object, end), CLOCK_REALTIME,   \
             is_over)                                                                             \
  WAIT_UNTIL(clock_name, (Object * object, clockid_t id, const timespec* end), (object, id, end), \
             id, is_over)

// NOLINTEND(bugprone-macro-parentheses)

WAIT_FOR(unsigned, sleep, (unsigned seconds), (seconds), (timespec{seconds, 0}), code == 0)
WAIT_FOR(int, usleep, (useconds_t length), (length), to_timespec(Microseconds(length)), code == 0)
WAIT_FOR(int, nanosleep, (const timespec* length, timespec* left), (length, left),
         length_of(length), code == 0)
WAIT_FOR(int, thrd_sleep, (const timespec* length, timespec* left), (length, left),
         length_of(length), code == 0)
WAIT_FOR(int, poll, (pollfd * files, nfds_t count, int length), (files, count, length),
         length_of(length), code == 0)
WAIT_FOR(int, __poll_chk, (pollfd * files, nfds_t count, int length, std::size_t room),
         (files, count, length, room), length_of(length), code == 0)
WAIT_FOR(int, ppoll, (pollfd * files, nfds_t count, const timespec* length, const sigset_t* mask),
         (files, count, length, mask), length_of(length), code == 0)
WAIT_FOR(int, select, (int count, fd_set* in, fd_set* out, fd_set* failed, timeval* length),
         (count, in, out, failed, length), length_of(length), code == 0)
WAIT_FOR(int, pselect,
         (int count, fd_set* in, fd_set* out, fd_set* failed, const timespec* length,
          const sigset_t* mask),
         (count, in, out, failed, length, mask), length_of(length), code == 0)
WAIT_FOR(int, epoll_wait, (int set, epoll_event* events, int room, int length),
         (set, events, room, length), length_of(length), code == 0)
WAIT_FOR(int, epoll_pwait,
         (int set, epoll_event* events, int room, int length, const sigset_t* mask),
         (set, events, room, length, mask), length_of(length), code == 0)
WAIT_FOR(int, sigtimedwait, (const sigset_t* signals, siginfo_t* taken, const timespec* length),
         (signals, taken, length), length_of(length), code < 0 && errno == EAGAIN)

THREAD_WAIT(sem_timedwait, sem_clockwait, sem_t, code != 0 && errno == ETIMEDOUT)
THREAD_WAIT(pthread_mutex_timedlock, pthread_mutex_clocklock, pthread_mutex_t, code == ETIMEDOUT)
THREAD_WAIT(pthread_rwlock_timedrdlock, pthread_rwlock_clockrdlock, pthread_rwlock_t,
            code == ETIMEDOUT)
THREAD_WAIT(pthread_rwlock_timedwrlock, pthread_rwlock_clockwrlock, pthread_rwlock_t,
            code == ETIMEDOUT)

// A condition variable does not tell which clock it was made with.
WAIT_UNTIL(pthread_cond_timedwait,
           (pthread_cond_t * condition, pthread_mutex_t* mutex, const timespec* end),
           (condition, mutex, end), std::nullopt, code == ETIMEDOUT)
WAIT_UNTIL(pthread_cond_clockwait,
           (pthread_cond_t * condition, pthread_mutex_t* mutex, clockid_t id, const timespec* end),
           (condition, mutex, id, end), id, code == ETIMEDOUT)
WAIT_UNTIL(pthread_timedjoin_np, (pthread_t thread, void** result, const timespec* end),
           (thread, result, end), CLOCK_REALTIME, code == ETIMEDOUT)
WAIT_UNTIL(pthread_clockjoin_np,
           (pthread_t thread, void** result, clockid_t id, const timespec* end),
           (thread, result, id, end), id, code == ETIMEDOUT)
WAIT_UNTIL(cnd_timedwait, (cnd_t * condition, mtx_t* mutex, const timespec* end),
           (condition, mutex, end), CLOCK_REALTIME, code == thrd_timedout)
WAIT_UNTIL(mtx_timedlock, (mtx_t * mutex, const timespec* end), (mutex, end), CLOCK_REALTIME,
           code == thrd_timedout)

WRAPPED(int, clock_nanosleep, (clockid_t id, int flags, const timespec* time, timespec* left)) {
  const auto real = next_clock_nanosleep.get();
  if (!is_clock_controlled_for(CALLER)) return real(id, flags, time, left);
  if ((flags & TIMER_ABSTIME) == 0) {
    const Timeout timeout(length_of(time));
    const int code = real(id, flags, time, left);
    timeout.note_end(code == 0, code == EINTR);
    return code;
  }
  const Deadline deadline(time, id);
  const int code = real(id, flags, deadline.on_real_clock(), left);
  if (code == 0) deadline.note_reached();
  return code;
}

WRAPPED(int, timerfd_settime, (int file, int flags, const itimerspec* times, itimerspec* old)) {
  const auto real = next_timerfd_settime.get();
  const bool has_deadline =
      (flags & TFD_TIMER_ABSTIME) != 0 && times != nullptr && times->it_value.tv_sec != 0;
  if (!has_deadline || !is_clock_controlled_for(CALLER)) return real(file, flags, times, old);
  const Deadline deadline(&times->it_value, std::nullopt);
  const itimerspec real_times{times->it_interval, *deadline.on_real_clock()};
  return real(file, flags, &real_times, old);
}

namespace {

using SystemCall = long (*)(long, ...);

[[gnu::noinline]] long timed_futex(SystemCall real, long word, long operation, long value,
                                   const timespec* time, long other_word, long bits) {
  const auto call = [&](const timespec* limit) {
    return real(SYS_futex, word, operation, value, limit, other_word, bits);
  };
  const int command = static_cast<int>(operation) & FUTEX_CMD_MASK;
  if (command == FUTEX_WAIT) {
    const Timeout timeout(length_of(time));
    const long code = call(time);
    timeout.note_end(code < 0 && errno == ETIMEDOUT, code < 0 && errno == EINTR);
    return code;
  }
  if (command != FUTEX_WAIT_BITSET) return call(time);
  const Deadline deadline(
      time, (operation & FUTEX_CLOCK_REALTIME) != 0 ? CLOCK_REALTIME : CLOCK_MONOTONIC);
  const long code = call(deadline.on_real_clock());
  if (code < 0 && errno == ETIMEDOUT) deadline.note_reached();
  return code;
}

}  // namespace

/// The futures and semaphores of C++ wait through this. Like the C library's, it takes six
/// arguments, however many were passed.
WRAPPED(long, syscall, (long number, long a, long b, long c, long d, long e, long f)) {
  const auto real = std::bit_cast<SystemCall>(next_syscall.get());
  if (number == SYS_futex && is_clock_controlled_for(CALLER))
    return timed_futex(real, a, b, c, std::bit_cast<const timespec*>(d), e, f);
  return real(number, a, b, c, d, e, f);
}

}  // namespace redscope::pmpi
