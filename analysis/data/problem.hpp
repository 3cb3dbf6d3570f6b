#pragma once

#include <array>
#include <span>
#include <string_view>
#include <vector>

#include "reducers/numbers/arithmetic.hpp"
#include "reducers/trees/layout.hpp"

namespace redscope {

enum class Reduction { sum, prod, dot };

inline constexpr std::array kReductions{Reduction::sum, Reduction::prod, Reduction::dot};

constexpr std::string_view name(Reduction reduction) {
  constexpr std::array<std::string_view, 3> kNames{"sum", "prod", "dot"};
  return kNames[static_cast<std::size_t>(reduction)];
}

/// Numbers of one type, and what is to be made of them.
class Problem {
 public:
  /// `x` is not empty; `y` is as long for a dot product, and empty otherwise.
  Problem(Reduction reduction, FloatType type, std::vector<double> x, std::vector<double> y = {})
      : reduction_(reduction), type_(type), x_(std::move(x)), y_(std::move(y)) {
    products_.reserve(y_.size());
    for (std::size_t i = 0; i < y_.size(); ++i) products_.push_back(round_to(type, x_[i] * y_[i]));
  }

  [[nodiscard]] Reduction reduction() const { return reduction_; }
  [[nodiscard]] FloatType type() const { return type_; }
  [[nodiscard]] std::size_t count() const { return x_.size(); }
  [[nodiscard]] std::span<const double> x() const { return x_; }
  [[nodiscard]] std::span<const double> y() const { return y_; }

  /// What a tree reduces: the numbers, or for a dot product their products rounded to the type.
  [[nodiscard]] std::span<const double> operands() const { return y_.empty() ? x_ : products_; }

  [[nodiscard]] Arithmetic arithmetic() const {
    return {type_, reduction_ == Reduction::prod ? Operation::product : Operation::sum};
  }

  /// What is left to do across ranks, once each has reduced its share.
  [[nodiscard]] Problem across_ranks(const Partition& partition) const {
    return {reduction_ == Reduction::dot ? Reduction::sum : reduction_, type_,
            partition.partial_results(operands(), arithmetic())};
  }

 private:
  Reduction reduction_;
  FloatType type_;
  std::vector<double> x_;
  std::vector<double> y_;
  std::vector<double> products_;
};

}  // namespace redscope
