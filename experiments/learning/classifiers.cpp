#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <numbers>
#include <set>

#include "analysis/data/portable_math.hpp"
#include "experiments/learning/task.hpp"
#include "plots/wording.hpp"
#include "support/memory_limit.hpp"
#include "support/user_error.hpp"

namespace redscope::learning {
namespace {

constexpr std::size_t kMostClasses =
    256;  // a byte's labels, as in IDX files; the scores fit on the stack

/// A linear classifier. It renumbers the labels from 0, in rising order.
class Classifier : public Task {
 public:
  explicit Classifier(Split<Examples> data)
      : train_(std::move(data.train)), test_(std::move(data.test)) {
    const std::set<double> known(train_.labels.begin(), train_.labels.end());
    classes_ = known.size();
    if (classes_ < 2 || classes_ > kMostClasses) {
      throw UserError(fmt::format("the training data has {}, and a classifier takes 2 to {}",
                                  counted(classes_, "distinct label"), kMostClasses));
    }
    for (Examples* set : {&train_, &test_}) {
      for (double& label : set->labels) {
        if (!known.contains(label)) {
          throw UserError(
              fmt::format("the test data has the label {}, and the training data does not", label));
        }
        label = static_cast<double>(std::distance(known.begin(), known.find(label)));
      }
    }
    examples = train_.labels.size();
    blocks = std::max(train_.dimension, test_.dimension);
    require_memory(static_cast<double>(blocks * classes_) * 16,
                   fmt::format("a model of {} features", blocks));
    judged_by = Quality::test_accuracy;
    description = fmt::format("{} of {}, and {} to test", counted(examples, "example"),
                              counted(blocks, "feature"), counted(test_.labels.size()));
  }

  [[nodiscard]] std::span<const std::uint32_t> support(std::size_t example) const override {
    return train_.features_of(example);
  }

  [[nodiscard]] double quality(const Model& model) const override {
    double right = 0;
    for (std::size_t example = 0; example < test_.labels.size(); ++example) {
      std::vector<double> scores(classes_);  // a model of width 1 scores the last class alone
      for (std::size_t i = test_.starts[example]; i < test_.starts[example + 1]; ++i) {
        for (std::size_t j = 0; j < width; ++j) {
          scores[classes_ - width + j] +=
              double{test_.values[i]} * model[test_.features[i] * width + j];
        }
      }
      const auto chosen = std::ranges::max_element(scores) - scores.begin();
      right += static_cast<double>(chosen) == test_.labels[example] ? 1 : 0;
    }
    return right / static_cast<double>(test_.labels.size());
  }

 protected:
  /// Of the training examples.
  [[nodiscard]] double mean_square_length() const {
    double sum = 0;
    for (const double value : train_.values) sum += value * value;
    return sum > 0 ? sum / static_cast<double>(examples) : 1;
  }

  Examples train_;
  Examples test_;
  std::size_t classes_;
};

class Svm final : public Classifier {
 public:
  Svm(Split<Examples> data, double lambda) : Classifier(std::move(data)) {
    if (classes_ > 2)
      throw UserError(fmt::format("svm takes two labels, not {}; try softmax", classes_));
    default_schedule = {8, std::min(1 / mean_square_length(), 0.5 / lambda), 0.6};
    const std::vector<std::uint32_t> degree = degrees(*this);
    for (const std::uint32_t feature : train_.features) {
      shrinkage_.push_back(static_cast<float>(2 * lambda / degree[feature]));
    }
  }

  void prefetch(std::size_t example) const override {
    const std::size_t first = train_.starts[example];
    // The first eight cache lines of each array, at 16 entries to a line of 64 bytes.
    const std::size_t end = std::min(train_.starts[example + 1], first + 128);
    for (std::size_t i = first; i < end; i += 16) {
      __builtin_prefetch(&train_.features[i]);
      __builtin_prefetch(&train_.values[i]);
      __builtin_prefetch(&shrinkage_[i]);
    }
  }

  float step(std::size_t example, float rate, const float* x, float* changes) const override {
    const std::size_t count = support(example).size();
    const float* const z = train_.values.data() + train_.starts[example];
    const float* const shrinkage = shrinkage_.data() + train_.starts[example];
    std::array<float, 8> sums{};  // partial sums, which vectorise in a fixed order
    std::size_t i = 0;
    for (; i + sums.size() <= count; i += sums.size()) {
      for (std::size_t j = 0; j < sums.size(); ++j) sums[j] += x[i + j] * z[i + j];
    }
    float score = 0;
    for (const float sum : sums) score += sum;
    for (; i < count; ++i) score += x[i] * z[i];

    const float y = train_.labels[example] == 1 ? 1.0F : -1.0F;
    const float pull = y * score < 1 ? y : 0;
    for (i = 0; i < count; ++i) changes[i] = rate * (pull * z[i] - shrinkage[i] * x[i]);
    return std::max(1 - y * score, 0.0F);
  }

 private:
  std::vector<float> shrinkage_;  // 2λ/d, beside each value
};

class Softmax final : public Classifier {
 public:
  explicit Softmax(Split<Examples> data) : Classifier(std::move(data)) {
    width = classes_;
    default_schedule = {4, 3 / mean_square_length(), 0.4};
  }

  float step(std::size_t example, float rate, const float* x, float* changes) const override {
    const std::size_t count = support(example).size();
    const std::size_t classes = width;
    const float* const z = train_.values.data() + train_.starts[example];
    std::array<float, kMostClasses> scores{};
    for (std::size_t i = 0; i < count; ++i) {
      for (std::size_t j = 0; j < classes; ++j) scores[j] += z[i] * x[i * classes + j];
    }
    const auto label = static_cast<std::size_t>(train_.labels[example]);
    const float top = *std::max_element(scores.begin(), scores.begin() + classes);
    const float shortfall = top - scores[label];
    float total = 0;
    for (std::size_t j = 0; j < classes; ++j) {
      // e^-40 is far below a float's rounding error beside the top score's e^0.
      const double power = std::fmax(scores[j] - top, -40) * std::numbers::log2e;
      total += scores[j] = static_cast<float>(portable_exp2(power));
    }
    for (std::size_t j = 0; j < classes; ++j)
      scores[j] = rate * ((j == label ? 1.0F : 0) - scores[j] / total);
    for (std::size_t i = 0; i < count; ++i) {
      for (std::size_t j = 0; j < classes; ++j) changes[i * classes + j] = z[i] * scores[j];
    }
    return shortfall + static_cast<float>(portable_log(total));
  }
};

/// Gives each example a last feature of 1, for the classes' biases.
Examples with_constant(const Examples& plain, std::size_t feature) {
  Examples extended;
  extended.features.reserve(plain.features.size() + plain.labels.size());
  extended.values.reserve(plain.features.size() + plain.labels.size());
  for (std::size_t example = 0; example < plain.labels.size(); ++example) {
    for (std::size_t i = plain.starts[example]; i < plain.starts[example + 1]; ++i) {
      extended.add(plain.features[i], plain.values[i]);
    }
    extended.add(feature, 1);
    extended.finish_example(plain.labels[example]);
  }
  return extended;
}

}  // namespace

std::unique_ptr<Task> svm_task(Split<Examples> data, double lambda) {
  return std::make_unique<Svm>(std::move(data), lambda);
}

std::unique_ptr<Task> softmax_task(Split<Examples> data) {
  const std::size_t constant = std::max(data.train.dimension, data.test.dimension);
  data = {with_constant(data.train, constant), with_constant(data.test, constant)};
  return std::make_unique<Softmax>(std::move(data));
}

}  // namespace redscope::learning
