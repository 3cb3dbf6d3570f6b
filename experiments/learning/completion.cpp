#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "experiments/learning/task.hpp"
#include "plots/wording.hpp"
#include "reducers/random/random_stream.hpp"
#include "support/memory_limit.hpp"

namespace redscope::learning {
namespace {

/// A block is a row's or a column's bias, then its factors. Ratings are scaled to mean 0 and
/// variance 1, so that one step size suits every scale.
class Completion final : public Task {
 public:
  Completion(Split<std::vector<Rating>> data, std::size_t rank, double mu)
      : test_(std::move(data.test)) {
    std::size_t columns = 0;
    for (const auto* set : {&data.train, &test_}) {
      for (const Rating& rating : *set) {
        rows_ = std::max(rows_, rating.row + 1);
        columns = std::max<std::size_t>(columns, rating.column + 1);
      }
    }
    examples = data.train.size();
    blocks = rows_ + columns;
    width = rank + 1;
    require_memory(static_cast<double>(blocks * width) * 16,
                   fmt::format("a model of rank {}", rank));
    default_schedule = {30, 0.05, 0.9};
    judged_by = Quality::test_rmse;
    description =
        fmt::format("{} in a {} by {} matrix, and {} to test; rank {}", counted(examples, "rating"),
                    counted(rows_), counted(columns), counted(test_.size()), rank);

    const auto count = static_cast<double>(examples);
    double variance = 0;
    for (const Rating& rating : data.train) mean_ += rating.value / count;
    for (const Rating& rating : data.train)
      variance += (rating.value - mean_) * (rating.value - mean_) / count;
    scale_ = variance > 0 ? std::sqrt(variance) : 1;
    for (const auto& [row, column, value] : data.train) {
      terms_.push_back({{row, rows_ + column}, static_cast<float>((value - mean_) / scale_), {}});
    }
    degree_ = degrees(*this);
    for (Term& term : terms_) {
      for (const std::size_t side : {0U, 1U})
        term.shrinkage[side] = static_cast<float>(mu / degree_[term.blocks[side]]);
    }
  }

  [[nodiscard]] std::span<const std::uint32_t> support(std::size_t example) const override {
    return terms_[example].blocks;
  }

  float step(std::size_t example, float rate, const float* values, float* changes) const override {
    const Term& term = terms_[example];
    const std::size_t n = width;
    const float* const left = values;
    const float* const right = values + n;
    const float error = term.value - prediction(left, right);
    const float pull = rate * error;
    // The regulariser may shrink a value to zero, but not past it.
    const float left_loses = std::min(rate * term.shrinkage[0], 1.0F);
    const float right_loses = std::min(rate * term.shrinkage[1], 1.0F);
    for (std::size_t j = 0; j < n; ++j) {
      changes[j] = pull * right[j] - left_loses * left[j];
      changes[n + j] = pull * left[j] - right_loses * right[j];
    }
    changes[0] = pull - left_loses * left[0];
    changes[n] = pull - right_loses * right[0];
    return error * error;
  }

  [[nodiscard]] Model start(std::uint64_t seed) const override {
    RandomStream random({seed, Purpose::model});
    Model model(blocks * width);
    for (std::size_t i = 0; i < model.size(); ++i) {
      if (i % width != 0 && degree_[i / width] > 0)
        model[i] = static_cast<float>(0.1 * random.bell());
    }
    return model;
  }

  [[nodiscard]] double quality(const Model& model) const override {
    double squares = 0;
    for (const auto& [row, column, value] : test_) {
      const double error =
          mean_ + scale_ * prediction(&model[row * width], &model[(rows_ + column) * width]) -
          value;
      squares += error * error;
    }
    return std::sqrt(squares / static_cast<double>(test_.size()));
  }

 private:
  struct Term {
    std::array<std::uint32_t, 2> blocks;
    float value;
    std::array<float, 2> shrinkage;  ///< μ/d
  };

  [[nodiscard]] float prediction(const float* left, const float* right) const {
    float sum = left[0] + right[0];
    for (std::size_t j = 1; j < width; ++j) sum += left[j] * right[j];
    return sum;
  }

  std::vector<Term> terms_;
  std::vector<Rating> test_;
  std::vector<std::uint32_t> degree_;
  std::uint32_t rows_ = 0;
  double mean_ = 0;
  double scale_ = 1;
};

}  // namespace

std::unique_ptr<Task> completion_task(Split<std::vector<Rating>> data, std::size_t rank,
                                      double mu) {
  return std::make_unique<Completion>(std::move(data), rank, mu);
}

}  // namespace redscope::learning
