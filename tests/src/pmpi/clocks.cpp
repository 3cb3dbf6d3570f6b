// Reads the clocks, or waits. Its first argument says which. Only "ranks" starts MPI.

#include <mpi.h>
#include <poll.h>
#include <semaphore.h>
#include <sys/resource.h>
#include <sys/select.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/times.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdio>
#include <functional>
#include <future>
#include <map>
#include <string>
#include <thread>

#ifdef _OPENMP
extern "C" double omp_get_wtime();
#endif

namespace {

using std::chrono::steady_clock;
using std::chrono::system_clock;

constexpr std::chrono::milliseconds kWait{100};

double seconds(const timespec& time) { return double(time.tv_sec) + 1e-9 * double(time.tv_nsec); }
double seconds(const timeval& time) { return double(time.tv_sec) + 1e-6 * double(time.tv_usec); }

timespec now_on(clockid_t clock) {
  timespec now{};
  clock_gettime(clock, &now);
  return now;
}

/// By a system call, which no interposer changes.
double real_seconds() {
  timespec now{};
  syscall(SYS_clock_gettime, CLOCK_MONOTONIC, &now);
  return seconds(now);
}

rusage usage() {
  rusage used{};
  getrusage(RUSAGE_SELF, &used);
  return used;
}

double time_of_day() {
  timeval now{};
  gettimeofday(&now, nullptr);
  return seconds(now);
}

double utc() {
  timespec now{};
  timespec_get(&now, TIME_UTC);
  return seconds(now);
}

template <class Clock>
double chrono_seconds() {
  return std::chrono::duration<double>(Clock::now().time_since_epoch()).count();
}

/// Prints a reading, and how far the clock moves in many more.
void print_clock(const std::string& name, const std::function<double()>& read) {
  const double first = read();
  for (int i = 0; i < 5000; ++i) read();
  std::printf("%s %a %a\n", name.c_str(), first, read() - first);
}

void print_clocks() {
  print_clock("realtime", [] { return seconds(now_on(CLOCK_REALTIME)); });
  print_clock("monotonic", [] { return seconds(now_on(CLOCK_MONOTONIC)); });
  print_clock("gettimeofday", time_of_day);
  print_clock("timespec_get", utc);
  print_clock("time", [] { return double(time(nullptr)); });
  print_clock("times", [] { return double(times(nullptr)); });
  print_clock("system_clock", chrono_seconds<system_clock>);
  print_clock("steady_clock", chrono_seconds<steady_clock>);
  print_clock("cpu_clock", [] { return double(clock()); });
  print_clock("cpu_thread", [] { return seconds(now_on(CLOCK_THREAD_CPUTIME_ID)); });
  print_clock("cpu_user", [] { return seconds(usage().ru_utime); });
  print_clock("cpu_system", [] { return seconds(usage().ru_stime); });
  std::printf("cpu_memory %a %a\n", double(usage().ru_maxrss), double(usage().ru_minflt));
#ifdef _OPENMP
  print_clock("omp_get_wtime", omp_get_wtime);
#endif
}

void print_rank_clocks() {
  MPI_Init(nullptr, nullptr);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  double times[2] = {MPI_Wtime(), 0};
  for (int i = 0; i < 50; ++i) {
    double sum = 1;
    MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    times[1] = MPI_Wtime() - times[0];
  }
  double all[2][2] = {};
  MPI_Gather(times, 2, MPI_DOUBLE, all, 2, MPI_DOUBLE, 0, MPI_COMM_WORLD);
  MPI_Finalize();
  if (rank == 0) std::printf("0 %a %a\n1 %a %a\n", all[0][0], all[0][1], all[1][0], all[1][1]);
}

timespec deadline_on(clockid_t clock) {
  timespec end = now_on(clock);
  end.tv_nsec += std::chrono::nanoseconds(kWait).count();
  return {end.tv_sec + end.tv_nsec / 1'000'000'000, end.tv_nsec % 1'000'000'000};
}

/// It is woken every millisecond, and never reads the clock again.
void wait_on_condition(clockid_t clock) {
  pthread_condattr_t attributes;
  pthread_condattr_init(&attributes);
  pthread_condattr_setclock(&attributes, clock);
  pthread_cond_t condition;
  pthread_cond_init(&condition, &attributes);
  const std::jthread waker([&](const std::stop_token& stop) {
    for (; !stop.stop_requested(); usleep(1000)) pthread_cond_signal(&condition);
  });
  std::mutex mutex;
  const std::lock_guard lock(mutex);
  const timespec end = deadline_on(clock);
  while (pthread_cond_timedwait(&condition, mutex.native_handle(), &end) == 0) {
  }
}

void wait_on_semaphore(clockid_t clock) {
  sem_t semaphore;
  sem_init(&semaphore, 0, 0);
  const timespec end = deadline_on(clock);
  if (clock == CLOCK_REALTIME) sem_timedwait(&semaphore, &end);
  if (clock != CLOCK_REALTIME) sem_clockwait(&semaphore, clock, &end);
}

void sleep_until(clockid_t clock) {
  const timespec end = deadline_on(clock);
  clock_nanosleep(clock, TIMER_ABSTIME, &end, nullptr);
}

void wait_on_variable() {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable().wait_for(lock, kWait, [] { return false; });
}

void wait_on_mutex() {
  std::timed_mutex mutex;
  const std::lock_guard lock(mutex);
  std::thread([&] { static_cast<void>(mutex.try_lock_for(kWait)); }).join();
  std::this_thread::sleep_for(kWait);  // that was another thread's clock
}

/// Prints how long each wait lasts by the program's clock, and in truth.
void print_waits() {
  std::promise<int> promise;
  const std::future<int> future = promise.get_future();
  const timespec length{0, std::chrono::nanoseconds(kWait).count()};
  timeval limit{0, std::chrono::microseconds(kWait).count()};
  const std::map<std::string, std::function<void()>> waits{
      {"usleep", [] { usleep(std::chrono::microseconds(kWait).count()); }},
      {"sleep_for", [] { std::this_thread::sleep_for(kWait); }},
      {"clock_nanosleep", [&] { clock_nanosleep(CLOCK_MONOTONIC, 0, &length, nullptr); }},
      {"sleep_until_date", [] { sleep_until(CLOCK_REALTIME); }},
      {"sleep_until", [] { sleep_until(CLOCK_MONOTONIC); }},
      {"poll", [] { poll(nullptr, 0, kWait.count()); }},
      {"select", [&] { select(0, nullptr, nullptr, nullptr, &limit); }},
      {"condition_date", [] { wait_on_condition(CLOCK_REALTIME); }},
      {"condition", [] { wait_on_condition(CLOCK_MONOTONIC); }},
      {"semaphore_date", [] { wait_on_semaphore(CLOCK_REALTIME); }},
      {"semaphore", [] { wait_on_semaphore(CLOCK_MONOTONIC); }},
      {"condition_variable", wait_on_variable},
      {"timed_mutex", wait_on_mutex},
      {"future", [&] { future.wait_for(kWait); }},
      {"future_date", [&] { future.wait_until(system_clock::now() + kWait); }}};
  for (const auto& [name, wait] : waits) {
    const double real_start = real_seconds();
    const double start = chrono_seconds<steady_clock>();
    wait();
    std::printf("%s %a %a\n", name.c_str(), chrono_seconds<steady_clock>() - start,
                real_seconds() - real_start);
  }
}

void spin_for_an_hour() {
  for (const time_t start = time(nullptr); time(nullptr) < start + 3600;) {
  }
  while (clock() < 7200 * CLOCKS_PER_SEC) {
  }
}

/// A thread reads the clock as often as it happens to, while the first one times itself.
void print_beside_thread() {
  const double start = chrono_seconds<steady_clock>();
  std::atomic<double> first_in_thread = 0;
  const std::jthread reader([&](const std::stop_token& stop) {
    first_in_thread = chrono_seconds<steady_clock>();
    while (!stop.stop_requested()) steady_clock::now();
  });
  while (first_in_thread == 0) std::this_thread::yield();
  std::printf("thread %a %a\n", first_in_thread - start, chrono_seconds<steady_clock>() - start);
}

}  // namespace

int main(int, char** argv) {
  const std::map<std::string, void (*)()> tasks{{"clocks", print_clocks},
                                                {"ranks", print_rank_clocks},
                                                {"waits", print_waits},
                                                {"spin", spin_for_an_hour},
                                                {"thread", print_beside_thread}};
  tasks.at(argv[1])();
}
