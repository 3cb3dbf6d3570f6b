#pragma once

#include <functional>
#include <vector>

#include "reducers/exact/exact_sum.hpp"

namespace redscope {

/// Many exact sums, by index. Each is kept as a few doubles, where an ExactSum would take 700
/// bytes.
class SparseSums {
 public:
  void add(std::size_t index, double term);

  /// Visits those that have a term, in order.
  void for_each(const std::function<void(std::size_t index, ExactSum& sum)>& visit);

 private:
  struct Term {
    std::size_t index;
    double value;
  };

  void condense();

  std::vector<Term> terms_;
  std::size_t condensed_ = 0;  ///< how many terms that last left
};

}  // namespace redscope
