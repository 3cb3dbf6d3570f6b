#pragma once

#include "analysis/compare/rerun_result.hpp"

namespace redscope {

class Variation;

/// A printed number, over all orders.
struct VariedNumber {
  struct Value {
    std::string text;
    double value = 0;
    std::uint64_t count = 0;
  };

  std::uint64_t line = 0;   ///< from 1
  std::uint64_t index = 0;  ///< in its line, from 1
  std::uint64_t column = 0;
  std::string text;
  std::uint64_t distinct = 0;
  std::uint64_t digits = 0;
  bool is_moved = false;
  bool is_noise = false;
  std::vector<Value> values = {};  ///< if it is moved
};

/// A line that only some runs print.
struct ChangingLine {
  std::optional<std::uint64_t> line;  ///< if the first run printed it
  std::string text;
  bool is_noise = false;
};

struct TriedOrder {
  std::string reducer;
  std::optional<std::uint64_t> seed;
  std::string ending;  ///< empty for success
};

struct VaryResult : RerunResult {
  VaryResult() { kind = "vary"; }

  std::vector<TriedOrder> orders;
  std::vector<VariedNumber> numbers;
  std::vector<ChangingLine> changing_lines;
  std::vector<std::string> output;
  bool is_interrupted = false;
  bool is_by_test = false;
  bool has_moved = false;
  bool is_blind = false;  ///< nothing repeats even under one order
  bool is_ending_moved = false;
  bool is_ending_noise = false;
  std::optional<std::uint64_t> digits;  ///< the fewest among the moved numbers
  std::optional<std::uint64_t> min_digits;

  void add(const Variation& variation);
};

void map_value(Mapping& json, VaryResult& result);

}  // namespace redscope
