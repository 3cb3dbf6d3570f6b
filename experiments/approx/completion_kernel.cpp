#include "experiments/approx/kernel.hpp"
#include "experiments/hogwild/schemes.hpp"
#include "experiments/learning/task_options.hpp"

namespace redscope::approx {
namespace {

using namespace learning;

/// SGD on each rank's share of the ratings, with the models averaged after each epoch.
class Completion final : public Kernel {
 public:
  Completion(const Job& job, const KernelInput& input) : job_(job), seed_(input.seed) {
    TaskOptions options;
    options.problem = "completion";
    options.train = input.file;
    options.size = input.size;
    options.data_seed = input.seed;
    task_ = options.load(job);
  }

  KernelRun plain() override { return result_of(whole_epochs()); }

  KernelRun approximate(const Knobs& knobs) override {
    const Perforation ratings(knobs, "ratings");
    const Perforation epochs(knobs, "epochs");
    std::vector<bool> is_kept(task_->default_schedule.epochs);
    epochs.for_each(is_kept.size(), SIZE_MAX, [&](std::size_t epoch) { is_kept[epoch] = true; });
    const EpochRunner run_epoch = whole_epochs();
    std::vector<std::uint32_t> kept;
    std::size_t number = 0;
    return result_of([&](const Epoch& epoch) {
      const std::size_t phase = number++;
      if (epochs.skips_in(phase) && !is_kept[phase]) return Collisions{};
      kept.clear();
      ratings.for_each(epoch.order.size(), phase,
                       [&](std::size_t i) { kept.push_back(epoch.order[i]); });
      return run_epoch({epoch.task, kept, epoch.rate, epoch.model});
    });
  }

  double quality_under_trees(std::uint64_t seed) override {
    return result_of(synchronous_in_one_process(*task_, 8, {Reducer::named("rora"), seed, 64}))
        .quality;
  }

 private:
  [[nodiscard]] EpochRunner whole_epochs() const {
    if (job_.size() > 1) return averaging(job_.world(), {Reducer::named("native"), 0, 0}, 1);
    return [](const Epoch& epoch) { return run_on_threads(epoch, Scheme::serial, 1); };
  }

  [[nodiscard]] KernelRun result_of(const EpochRunner& runner) const {
    const Outcome outcome = train(*task_, task_->default_schedule, {seed_, seed_}, runner);
    return {outcome.has_diverged ? HUGE_VAL : outcome.quality, outcome.seconds()};
  }

  const Job& job_;
  std::uint64_t seed_;
  std::unique_ptr<Task> task_;
};

}  // namespace

std::unique_ptr<Kernel> completion_kernel(const Job& job, const KernelInput& input) {
  return std::make_unique<Completion>(job, input);
}

}  // namespace redscope::approx
