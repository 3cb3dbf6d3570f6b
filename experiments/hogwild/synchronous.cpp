#include <algorithm>
#include <cmath>
#include <thread>

#include "experiments/hogwild/schemes.hpp"
#include "reducers/blocks.hpp"
#include "reducers/mpi/collectives.hpp"
#include "support/stopwatch.hpp"

namespace redscope::learning {
namespace {

/// What all synchronous schemes do in a step, apart from adding up the workers' changes.
class SynchronousSteps {
 public:
  SynchronousSteps(const Task& task, std::size_t workers, std::size_t batch)
      : workers_(workers), batch_(batch) {
    // A block that k examples of a step change at once would overshoot, so its sum is cut by √k.
    for (const std::uint32_t degree : degrees(task)) {
      const double at_once =
          static_cast<double>(degree * workers * batch) / static_cast<double>(task.examples);
      damping_.insert(damping_.end(), task.width,
                      static_cast<float>(1 / std::sqrt(std::max(at_once, 1.0))));
    }
  }

  /// `sum_of_changes(first)` gives the total of the step that starts there in the order.
  template <class SumOfChanges>
  Collisions run(const Epoch& epoch, SumOfChanges sum_of_changes) const {
    for (std::size_t first = 0; first < epoch.order.size(); first += workers_ * batch_) {
      const Model& sum = sum_of_changes(first);
      for (std::size_t i = 0; i < sum.size(); ++i) epoch.model[i] += damping_[i] * sum[i];
    }
    return {};
  }

  /// One worker's changes. Returns false if it stopped early, because `gives_up` said so.
  template <class GivesUp>
  bool find_changes(const Epoch& epoch, std::size_t first, std::size_t worker, float* changes,
                    GivesUp gives_up) {
    std::fill_n(changes, epoch.model.size(), 0.0F);
    const std::size_t end = std::min(first + (worker + 1) * batch_, epoch.order.size());
    for (std::size_t i = first + worker * batch_; i < end; ++i) {
      if (gives_up()) return false;
      update_.compute(epoch.task, epoch.order[i], epoch.rate,
                      [&](std::size_t k) { return epoch.model[k]; });
      update_.add_to(changes, epoch.task.width);
    }
    return true;
  }

 private:
  std::size_t workers_;
  std::size_t batch_;
  Model damping_;
  Update update_;
};

/// One step of synchronous SGD with backup workers (Chen et al. 2016): only the first `winners`
/// ranks to finish contribute, and the others may give up as soon as they hear of it.
class BackupRace {
 public:
  BackupRace(const Group& group, std::size_t winners) : group_(group), winners_(winners) {}

  /// Whether enough others have finished.
  bool is_lost() {
    int has_come = 0;
    check_mpi(MPI_Iprobe(MPI_ANY_SOURCE, kFinishedTag, group_.communicator(), &has_come,
                         MPI_STATUS_IGNORE));
    if (has_come != 0) receive_notice();
    return notices_ >= winners_;
  }

  /// Collective. Returns whether this rank's work counts.
  bool settle(bool has_finished) {
    std::vector<MPI_Request> sent;
    for (std::size_t rank = 0; has_finished && rank < group_.size(); ++rank) {
      if (rank == group_.rank()) continue;
      check_mpi(MPI_Isend(nullptr, 0, MPI_BYTE, static_cast<int>(rank), kFinishedTag,
                          group_.communicator(), &sent.emplace_back()));
    }
    std::vector<double> times(group_.size());
    const double mine = has_finished ? MPI_Wtime() - start_ : HUGE_VAL;
    group_.allgather(reinterpret_cast<const std::byte*>(&mine),
                     reinterpret_cast<std::byte*>(times.data()), sizeof mine);

    // The next step's notices come only after its allreduce, so these are all this step's.
    const auto finishers = static_cast<std::size_t>(
        std::ranges::count_if(times, [](double time) { return std::isfinite(time); }));
    while (notices_ + (has_finished ? 1 : 0) < finishers) receive_notice();
    check_mpi(MPI_Waitall(static_cast<int>(sent.size()), sent.data(), MPI_STATUSES_IGNORE));

    std::size_t ahead = 0;
    for (std::size_t rank = 0; rank < times.size(); ++rank) {
      ahead += std::pair(times[rank], rank) < std::pair(mine, group_.rank()) ? 1U : 0U;
    }
    return ahead < winners_;
  }

 private:
  static constexpr int kFinishedTag = 100;  // an empty message; any tag that nothing else uses

  void receive_notice() {
    check_mpi(MPI_Recv(nullptr, 0, MPI_BYTE, MPI_ANY_SOURCE, kFinishedTag, group_.communicator(),
                       MPI_STATUS_IGNORE));
    ++notices_;
  }

  Group group_;
  std::size_t winners_;
  std::size_t notices_ = 0;
  double start_ = MPI_Wtime();
};

/// Stands for slow arithmetic, so the rank still hears that the others have finished.
template <class GivesUp>
void stall(double seconds, GivesUp gives_up) {
  for (const Stopwatch watch; watch.seconds() < seconds && !gives_up();)
    std::this_thread::sleep_for(std::chrono::microseconds(50));  // short, to answer promptly
}

}  // namespace

EpochRunner synchronous(const Task& task, const Group& group, const SyncSettings& settings,
                        std::size_t winners, const Stalling& stalling) {
  return [=, step = std::uint64_t{0}, steps = SynchronousSteps(task, group.size(), settings.batch),
          layer = Collectives(group.communicator(), settings.reducer, {settings.tree_seed})](
             const Epoch& epoch) mutable {
    Model changes(epoch.model.size());
    return steps.run(epoch, [&](std::size_t first) -> const Model& {
      const bool has_backups = winners < group.size();
      BackupRace race(group, winners);
      const auto gives_up = [&] { return has_backups && race.is_lost(); };
      if (stalling.strikes(settings.tree_seed, step++, group.rank(), group.size()))
        stall(stalling.seconds, gives_up);
      const bool has_finished =
          steps.find_changes(epoch, first, group.rank(), changes.data(), gives_up);
      if (has_backups && !race.settle(has_finished)) std::ranges::fill(changes, 0.0F);
      layer.allreduce(changes, changes);
      return changes;
    });
  };
}

EpochRunner synchronous_in_one_process(const Task& task, std::size_t workers,
                                       const SyncSettings& settings) {
  return [=, steps = SynchronousSteps(task, workers, settings.batch),
          calls = std::uint64_t{0}](const Epoch& epoch) mutable {
    const std::size_t size = epoch.model.size();
    Model all(workers * size);
    Model sum(size);
    return steps.run(epoch, [&](std::size_t first) -> const Model& {
      for (std::size_t worker = 0; worker < workers; ++worker) {
        steps.find_changes(epoch, first, worker, &all[worker * size], [] { return false; });
      }
      const Call call = Call::of_floats(Collective::allreduce, sum, sum);
      const CallShape shape = call.shape(workers, {}, {settings.tree_seed, calls++});
      Combiner(settings.reducer, shape, *call.join)
          .combine({reinterpret_cast<std::byte*>(all.data()), size * sizeof(float), workers, size},
                   0, call.output);
      return sum;
    });
  };
}

EpochRunner averaging(const Group& group, const SyncSettings& settings, std::size_t threads) {
  return [=, layer = Collectives(group.communicator(), settings.reducer, {settings.tree_seed})](
             const Epoch& epoch) mutable {
    const Blocks shares{epoch.order.size(), group.size()};
    const auto mine = epoch.order.subspan(shares.start(group.rank()), shares.size(group.rank()));
    const Collisions seen =
        run_on_threads({epoch.task, mine, epoch.rate, epoch.model}, Scheme::hogwild, threads);
    layer.allreduce(epoch.model, epoch.model);
    for (float& value : epoch.model) value /= static_cast<float>(group.size());
    return seen;
  };
}

}  // namespace redscope::learning
