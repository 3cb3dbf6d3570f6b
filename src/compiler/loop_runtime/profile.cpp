#include "src/compiler/loop_runtime/profile.hpp"

#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <thread>

#include "src/compiler/loop_runtime/catalogue.hpp"

namespace redscope::loops {
namespace {

constexpr std::chrono::microseconds kTick(500);
constexpr int kMostStartTicks = 200;
/// Values are watched in a sample of the runs, and only at their start, so that time is hardly
/// bent.
constexpr std::size_t kWatchedIterations = 1000;
constexpr std::size_t kWatchedRunSpacing = 1021;

/// The loops that a thread is in. Those beyond its depth, in a recursion, are not counted.
struct LoopStack {
  std::array<std::atomic<Activity*>, 256> activities{};
  std::atomic<std::size_t> depth = 0;

  /// Of the innermost run of this loop; an exception may have left others above it.
  [[nodiscard]] std::size_t depth_of(const void* record) const {
    std::size_t at = depth.load(std::memory_order_relaxed);
    while (at > 0 && activities[at - 1].load(std::memory_order_relaxed)->record != record) --at;
    return at;
  }
};

/// Linux lets a thread that wakes interrupt one with a longer time slice. Without that, a sampler
/// on the program's core sees it only every few milliseconds. Kernels before 6.12 ignore this.
void ask_for_short_slices() {
  struct {  // the kernel's sched_attr, which older C libraries lack
    std::uint32_t size, policy;
    std::uint64_t flags;
    std::int32_t nice;
    std::uint32_t priority;
    std::uint64_t slice_nanoseconds, deadline, period;
  } attributes{};
  if (syscall(SYS_sched_getattr, 0, &attributes, sizeof attributes, 0) != 0) return;
  attributes.slice_nanoseconds = 100'000;
  syscall(SYS_sched_setattr, 0, &attributes, 0);
}

using Place = std::pair<std::string, std::string>;  // a loop and a context

/// A thread of its own looks at the others' stacks, so the program sees no signal.
class Profile {
 public:
  explicit Profile(std::string folder) : folder_(std::move(folder)) {
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    std::thread([this] {
      ask_for_short_slices();
      is_sampling_ = true;
      for (;; tick()) std::this_thread::sleep_for(kTick);
    }).detach();
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
    // On a busy core, a new thread would get its turn only after the first loops.
    for (int i = 0; i < kMostStartTicks && !is_sampling_; ++i) std::this_thread::sleep_for(kTick);
  }

  LoopStack& own_stack() {
    static thread_local LoopStack* stack = nullptr;
    if (stack != nullptr) return *stack;
    const std::scoped_lock lock(mutex_);
    return *(stack = stacks_.emplace_back(new LoopStack));
  }

  void add(const Activity& activity) {
    const std::scoped_lock lock(mutex_);
    activities_.push_back(&activity);
  }

  void save() {
    if (getpid() != process_) return;
    const std::scoped_lock lock(mutex_);
    std::map<Place, std::size_t> runs;
    std::map<Place, Activity::Part> parts;
    std::set<std::string> repeating;
    for (const Activity* activity : activities_) {
      std::size_t& most = runs[{activity->loop, activity->context}];
      most = std::max(most, activity->runs);
      if (activity->repeats) repeating.insert(activity->loop);
      for (const Activity::Part& part : activity->parts) {
        parts[{activity->loop, part.name}].changes += part.changes;
        parts[{activity->loop, part.name}].sizes += part.sizes;
      }
    }
    std::ofstream file(folder_ + "/" + std::to_string(process_));
    file.imbue(std::locale::classic());
    const auto write = [&](const char* kind, const auto&... fields) {
      file << kind;
      ((file << '\t' << fields), ...);
      file << '\n';
    };
    write("ticks", ticks_);
    for (const auto& [name, loop] : read_catalogue()) {
      write("loop", name, loop.file, loop.function, loop.obstacle, loop.carries, loop.is_counted,
            loop_ticks_[name], repeating.contains(name));
      for (const auto& [part, what] : loop.parts)
        write("part", name, part, what, parts[{name, part}].changes, parts[{name, part}].sizes);
    }
    for (const auto& [place, count] : runs)
      write("context", place.first, place.second, count, context_ticks_[place]);
  }

 private:
  void tick() {
    const std::scoped_lock lock(mutex_);
    std::set<std::string> loops;
    std::set<Place> places;
    for (const LoopStack* stack : stacks_) {
      for (std::size_t at = stack->depth.load(std::memory_order_acquire); at-- > 0;) {
        const Activity& activity = *stack->activities[at].load(std::memory_order_acquire);
        loops.insert(activity.loop);
        places.emplace(activity.loop, activity.context);
      }
    }
    ++ticks_;
    for (const std::string& loop : loops) ++loop_ticks_[loop];
    for (const Place& place : places) ++context_ticks_[place];
  }

  std::string folder_;
  pid_t process_ = getpid();
  std::atomic<bool> is_sampling_ = false;
  std::mutex mutex_;
  std::vector<LoopStack*> stacks_;
  std::vector<const Activity*> activities_;
  std::size_t ticks_ = 0;
  std::map<std::string, std::size_t> loop_ticks_;
  std::map<Place, std::size_t> context_ticks_;
};

/// Never destroyed, since loops may run while the process ends.
Profile* const profile = []() -> Profile* {
  const char* const folder = std::getenv(kProfileVariable);
  return folder != nullptr ? new Profile(folder) : nullptr;
}();

[[gnu::destructor]] void save_profile() {
  if (profile != nullptr) profile->save();
}

}  // namespace

bool is_profiling() { return profile != nullptr; }

void add_to_profile(const Activity& activity) { profile->add(activity); }

Schedule begin_profiled_run(Activity& activity) {
  LoopStack& stack = profile->own_stack();
  const std::size_t depth = stack.depth.load(std::memory_order_relaxed);
  if (depth == stack.activities.size()) return 0;
  stack.activities[depth].store(&activity, std::memory_order_release);
  stack.depth.store(depth + 1, std::memory_order_release);
  activity.watched = 0;
  const std::size_t run = activity.runs;
  const bool is_sampled = (run & (run - 1)) == 0 || run % kWatchedRunSpacing == 0;
  return kIsTimed | (is_sampled || !activity.repeats ? kIsWatched : 0);
}

void end_profiled_run(const void* record) {
  LoopStack& stack = profile->own_stack();
  if (const std::size_t depth = stack.depth_of(record); depth > 0)
    stack.depth.store(depth - 1, std::memory_order_release);
}

bool watch_iteration(const void* record, const std::array<double, kMostParts>& values) {
  const LoopStack& stack = profile->own_stack();
  const std::size_t depth = stack.depth_of(record);
  if (depth == 0) return false;
  Activity& activity = *stack.activities[depth - 1];
  for (std::size_t i = 0; i < activity.parts.size(); ++i) {
    Activity::Part& part = activity.parts[i];
    if (activity.watched > 0 && std::isfinite(values[i] - part.last)) {
      part.changes += std::abs(values[i] - part.last);
      part.sizes += std::max(std::abs(values[i]), std::abs(part.last));
    }
    part.last = values[i];
  }
  activity.repeats |= activity.watched > 0;
  return ++activity.watched < kWatchedIterations;
}

}  // namespace redscope::loops
