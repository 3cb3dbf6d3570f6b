#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "experiments/datasets/datasets.hpp"
#include "support/names.hpp"

namespace redscope::learning {

/// The parameters, in blocks of equal width. A block belongs to a feature, a row or a node.
using Model = std::vector<float>;

struct Schedule {
  std::uint64_t epochs = 0;
  double step = 0;
  double decay = 0;  ///< the factor by which each epoch shrinks the step
};

/// How a trained model is judged. Each word is also a key of the result document.
enum class Quality { test_accuracy, test_rmse, cut, final_log_likelihood };

constexpr auto words_of(Quality) {
  return std::array{"test_accuracy", "test_rmse", "cut", "final_log_likelihood"};
}

struct Seeds {
  std::uint64_t start = 1;     ///< picks the first model
  std::uint64_t sampling = 1;  ///< picks the order of the examples
};

/// An objective for SGD: a sum over examples, each of which depends on a few blocks of the model.
/// A task does only the arithmetic. The experiments vary how the blocks are read and written.
class Task {
 public:
  virtual ~Task() = default;

  /// The blocks that an example depends on, in rising order.
  [[nodiscard]] virtual std::span<const std::uint32_t> support(std::size_t example) const = 0;

  /// A hint that this example comes next.
  virtual void prefetch(std::size_t example) const { __builtin_prefetch(support(example).data()); }

  /// Given the values of those blocks, finds what a step adds to them. Returns the example's loss.
  virtual float step(std::size_t example, float rate, const float* values,
                     float* changes) const = 0;

  [[nodiscard]] virtual Model start(std::uint64_t /*seed*/) const { return Model(blocks * width); }

  /// The figure that `judged_by` names.
  [[nodiscard]] virtual double quality(const Model& model) const = 0;

  std::size_t examples = 0;
  std::size_t blocks = 0;
  std::size_t width = 1;
  Schedule default_schedule;  ///< chosen for each task, not derived
  Quality judged_by = Quality::test_accuracy;
  std::string description;
  std::optional<double> best_quality;  ///< where an exact method gives it
};

template <class Data>
struct Split {
  Data train;
  Data test;
};

/// Hinge loss + λ·Σ x²/d over an example's features, d being the examples that use each.
std::unique_ptr<Task> svm_task(Split<Examples> data, double lambda);
std::unique_ptr<Task> softmax_task(Split<Examples> data);

/// Softmax on a layer of up to kMostHiddenUnits rectified linear units.
inline constexpr std::size_t kMostHiddenUnits = 1024;  // they fit on the stack
std::unique_ptr<Task> network_task(Split<Examples> data, std::size_t hidden);

/// ½(mean + L·Rᵀ - rating)² + μ/2·(|L|²/d + |R|²/d), with a bias in each row and column.
std::unique_ptr<Task> completion_task(Split<std::vector<Rating>> data, std::size_t rank, double mu);

/// Σ w·|x - y|₁ over the edges, each node being a point of a simplex and each terminal a corner.
std::unique_ptr<Task> cuts_task(Graph graph);

/// One example's step, between the read and the write.
struct Update {
  std::span<const std::uint32_t> support;
  std::vector<float> values;
  std::vector<float> changes;

  /// `load(i)` gives coordinate i of the model. Returns the loss.
  template <class Load>
  float compute(const Task& task, std::size_t example, float rate, Load load) {
    support = task.support(example);
    if (values.size() < support.size() * task.width) {
      values.resize(support.size() * task.width);
      changes.resize(values.size());
    }
    for_each(task.width,
             [&, to = values.data()](std::size_t i, std::size_t k) { to[k] = load(i); });
    return task.step(example, rate, values.data(), changes.data());
  }

  /// Calls `visit(i, k)` for coordinate i of the model, which is k of `values` and `changes`.
  template <class Visit>
  void for_each(std::size_t width, Visit visit) const {
    const auto blocks = support;
    if (width == 1) {
      for (std::size_t k = 0; k < blocks.size(); ++k) visit(blocks[k], k);
      return;
    }
    for (std::size_t b = 0; b < blocks.size(); ++b) {
      const std::size_t first = blocks[b] * width;
      for (std::size_t j = 0; j < width; ++j) visit(first + j, b * width + j);
    }
  }

  void add_to(float* model, std::size_t width) const {
    for_each(width,
             [=, from = changes.data()](std::size_t i, std::size_t k) { model[i] += from[k]; });
  }
};

/// For each block, the number of examples that use it.
inline std::vector<std::uint32_t> degrees(const Task& task) {
  std::vector<std::uint32_t> counts(task.blocks);
  for (std::size_t example = 0; example < task.examples; ++example) {
    for (const std::uint32_t block : task.support(example)) ++counts[block];
  }
  return counts;
}

}  // namespace redscope::learning
