#pragma once

#include <string>
#include <vector>

namespace redscope {

/// One distinct result, and how many trees gave it.
struct Outcome {
  double value = 0;
  std::string count;  ///< in decimal, since a family can have far more than 2^64 members

  bool operator==(const Outcome&) const = default;
};

/// In the order of `comes_before`.
using Outcomes = std::vector<Outcome>;

}  // namespace redscope
