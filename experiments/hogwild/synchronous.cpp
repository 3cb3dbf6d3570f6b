#include <algorithm>
#include <cmath>

#include "experiments/hogwild/backup_race.hpp"
#include "experiments/hogwild/schemes.hpp"
#include "reducers/blocks.hpp"
#include "reducers/mpi/collectives.hpp"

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

}  // namespace

EpochRunner synchronous(const Task& task, const Group& group, const SyncSettings& settings,
                        std::size_t winners) {
  return [=, steps = SynchronousSteps(task, group.size(), settings.batch),
          layer = Collectives(group.communicator(), settings.reducer, {settings.tree_seed})](
             const Epoch& epoch) mutable {
    Model changes(epoch.model.size());
    return steps.run(epoch, [&](std::size_t first) -> const Model& {
      const bool has_backups = winners < group.size();
      BackupRace race(group, winners);
      const bool has_finished = steps.find_changes(epoch, first, group.rank(), changes.data(),
                                                   [&] { return has_backups && race.is_lost(); });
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
      Combiner(settings.reducer, call.shape(workers, {}, {settings.tree_seed, calls++}), *call.join)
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
