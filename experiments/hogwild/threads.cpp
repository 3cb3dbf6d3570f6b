#include <atomic>
#include <future>
#include <mutex>
#include <thread>

#include "experiments/hogwild/schemes.hpp"

namespace redscope::learning {
namespace {

constexpr auto kRelaxed = std::memory_order_relaxed;

/// Measuring an update reads the other threads' counters, which itself makes the threads collide.
/// So only one update in this many is measured.
constexpr std::size_t kWatchEvery = 64;

template <class Ready>
void spin_until(Ready ready) {
  for (int tries = 0; !ready(); ++tries) {
    // A chosen count: spin through a short wait, but yield if threads outnumber the cores.
    if (tries > 200) std::this_thread::yield();
  }
}

class ThreadTeam {
 public:
  ThreadTeam(const Epoch& epoch, Scheme scheme, std::size_t threads)
      : epoch_(epoch),
        scheme_(scheme),
        done_(threads),
        block_locks_(scheme == Scheme::aig ? epoch.task.blocks : 0) {}

  /// Thread t takes the examples t, t + threads, ... of the order.
  Collisions work(std::size_t thread) {
    Update update;
    Collisions seen;
    const std::size_t threads = done_.size();
    for (std::size_t i = thread, count = 0; i < epoch_.order.size(); i += threads) {
      if (i + threads < epoch_.order.size()) epoch_.task.prefetch(epoch_.order[i + threads]);
      run_update(i, update, count % kWatchEvery == 0 ? &seen : nullptr);
      done_[thread].count.store(++count, kRelaxed);
    }
    return seen;
  }

 private:
  /// Apart by two cache lines of 64 bytes, since some processors fetch lines in pairs.
  struct alignas(128) Counter {
    std::atomic<std::size_t> count = 0;
  };

  [[nodiscard]] std::size_t all_done() const {
    std::size_t total = 0;
    for (const Counter& counter : done_) total += counter.count.load(kRelaxed);
    return total;
  }

  /// For a thread that has the example's blocks to itself.
  void update_alone(std::size_t example, Update& update) const {
    float* const model = epoch_.model.data();
    update.compute(epoch_.task, example, epoch_.rate, [=](std::size_t i) { return model[i]; });
    update.add_to(model, epoch_.task.width);
  }

  void run_update(std::size_t position, Update& update, Collisions* watcher) {
    const std::size_t example = epoch_.order[position];
    if (scheme_ == Scheme::serial) return update_alone(example, update);
    if (scheme_ == Scheme::lock) {
      const std::scoped_lock lock(global_lock_);
      return update_alone(example, update);
    }
    if (scheme_ == Scheme::aig) {
      const auto support = epoch_.task.support(example);  // in rising order, so no deadlock
      for (const std::uint32_t block : support) {
        spin_until([&] { return !block_locks_[block].test_and_set(std::memory_order_acquire); });
      }
      update_alone(example, update);
      for (const std::uint32_t block : support)
        block_locks_[block].clear(std::memory_order_release);
      return;
    }
    const std::size_t done_before = watcher != nullptr ? all_done() : 0;
    update.compute(epoch_.task, example, epoch_.rate, [model = epoch_.model.data()](std::size_t i) {
      return std::atomic_ref(model[i]).load(kRelaxed);
    });
    write_shared(position, update, watcher);
    if (watcher != nullptr) watcher->count_update(static_cast<double>(all_done() - done_before));
  }

  void write_shared(std::size_t position, const Update& update, Collisions* watcher) {
    const auto write = [&](auto how) {
      update.for_each(epoch_.task.width,
                      [how, model = epoch_.model.data(), read = update.values.data(),
                       changes = update.changes.data()](std::size_t i, std::size_t k) {
                        how(std::atomic_ref(model[i]), read[k], changes[k]);
                      });
    };
    if (scheme_ == Scheme::round_robin) {
      spin_until([&] { return turn_.count.load(std::memory_order_acquire) == position; });
      write([](auto x, float, float change) { x.store(x.load(kRelaxed) + change, kRelaxed); });
      turn_.count.store(position + 1, std::memory_order_release);
    } else if (scheme_ == Scheme::hogwild_atomic) {
      write([](auto x, float, float change) { x.fetch_add(change, kRelaxed); });
    } else if (watcher == nullptr) {
      write([](auto x, float read, float change) { x.store(read + change, kRelaxed); });
    } else {
      write([&](auto x, float read, float change) {
        ++watcher->writes;
        watcher->overwrites += x.exchange(read + change, kRelaxed) != read ? 1 : 0;
      });
    }
  }

  const Epoch& epoch_;
  Scheme scheme_;
  std::vector<Counter> done_;
  std::vector<std::atomic_flag> block_locks_;
  Counter turn_;
  std::mutex global_lock_;
};

}  // namespace

Collisions run_on_threads(const Epoch& epoch, Scheme scheme, std::size_t threads) {
  if (scheme == Scheme::serial) threads = 1;
  ThreadTeam team(epoch, scheme, threads);
  // Round robin would wait for ever for a thread that could not be started.
  std::vector<std::future<Collisions>> others;
  std::promise<void> all_started;
  const std::shared_future<void> start = all_started.get_future();
  for (std::size_t thread = 1; thread < threads; ++thread) {
    others.push_back(std::async(std::launch::async, [&team, start, thread] {
      start.get();
      return team.work(thread);
    }));
  }
  all_started.set_value();
  Collisions seen = team.work(0);
  for (auto& other : others) seen += other.get();
  return seen;
}

}  // namespace redscope::learning
