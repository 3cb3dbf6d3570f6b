#include <algorithm>
#include <cmath>

#include "experiments/stale/worker.hpp"
#include "reducers/random/random_stream.hpp"

namespace redscope::learning {
namespace {

constexpr std::size_t kExamplesInUnit = 200;  // chosen: the work between two polls for messages

/// Ranks add their changes to a shared block without seeing each other's, and would overshoot. So
/// in a pass such a block moves as if it had at most this many examples: a chosen damping.
constexpr double kMostSharedExamples = 12;

/// The examples are dealt out by their first block, so in completion each row has one owner.
class Sgd final : public Worker {
 public:
  Sgd(const Task& task, const Schedule& schedule, const Group& group, Seeds seeds)
      : task_(task),
        schedule_(schedule),
        rate_(schedule.step),
        seed_(seeds.start),
        is_first_(group.rank() == 0),
        ranks_(static_cast<double>(group.size())),
        random_({seeds.sampling, Purpose::sampling, group.rank()}),
        damping_(task.blocks, 1) {
    std::vector<std::uint32_t> own_degree(task.blocks);
    for (std::uint32_t example = 0; example < task.examples; ++example) {
      if (task.support(example)[0] % group.size() != group.rank()) continue;
      order_.push_back(example);
      for (const std::uint32_t block : task.support(example)) ++own_degree[block];
    }
    shape = {task.blocks, task.width};
    const std::vector<std::uint32_t> degree = degrees(task);
    for (std::uint32_t block = 0; block < task.blocks; ++block) {
      if (own_degree[block] > 0 || is_first_) shape.used_rows.push_back(block);
      if (own_degree[block] < degree[block])
        damping_[block] = static_cast<float>(std::min(1.0, kMostSharedExamples / degree[block]));
    }
    units = (order_.size() + kExamplesInUnit - 1) / kExamplesInUnit;
  }

  void start(ParameterTable& table) override {
    const Model model = task_.start(seed_);
    for (std::size_t i = 0; is_first_ && i < model.size(); ++i)
      table.add(i / task_.width, i % task_.width, model[i]);
  }

  void work(std::size_t pass, std::size_t unit, ParameterTable& table) override {
    if (unit == 0) random_.shuffle(std::span(order_));
    if (unit == 0 && pass > 0) rate_ *= schedule_.decay;
    const std::size_t width = task_.width;
    const std::size_t end = std::min(order_.size(), (unit + 1) * kExamplesInUnit);
    for (std::size_t i = unit * kExamplesInUnit; i < end; ++i, ++examples_seen_) {
      loss_ += update_.compute(task_, order_[i], static_cast<float>(rate_),
                               [all = table.row(0)](std::size_t k) { return all[k]; });
      const float* change = update_.changes.data();
      for (const std::uint32_t block : update_.support) {
        for (std::size_t j = 0; j < width; ++j) table.add(block, j, damping_[block] * *change++);
      }
    }
  }

  double own_score() override {
    if (examples_seen_ > 0)
      score_ = std::exchange(loss_, 0) / std::exchange(examples_seen_, 0) / ranks_;
    return score_;
  }

 private:
  const Task& task_;
  Schedule schedule_;
  double rate_;
  std::uint64_t seed_;
  bool is_first_;
  double ranks_;
  RandomStream random_;
  std::vector<float> damping_;
  std::vector<std::uint32_t> order_;
  Update update_;
  double loss_ = 0;
  double examples_seen_ = 0;
  double score_ = 1 / ranks_;  // the ratings have variance 1
};

}  // namespace

std::unique_ptr<Worker> sgd_worker(const Task& task, const Schedule& schedule, const Group& group,
                                   Seeds seeds) {
  return std::make_unique<Sgd>(task, schedule, group, seeds);
}

}  // namespace redscope::learning
