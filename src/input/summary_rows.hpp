#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "src/input/read_numbers.hpp"

namespace redscope {

/// Keeps a table's totals and means from being taken for data.
class SummaryRows {
 public:
  /// Takes each row, before its values are added to the `values_before` that there are.
  void watch(const std::vector<std::string_view>& cells, std::size_t line,
             std::size_t values_before);

  /// How many values come before the rows that close the table under labels such as "Total".
  [[nodiscard]] std::size_t values_before_closing(std::size_t values) const;

  /// Once those are cut off: leaves out each subtotal, and a total with no label, that equals the
  /// sum of the rows above it. That needs one value to a row. It notes what it did.
  void settle(Numbers& numbers, bool has_one_value_to_a_row) const;

 private:
  struct Row {
    std::string label;
    std::size_t line = 0;
    std::size_t values_before = 0;
  };

  [[nodiscard]] bool has_closing() const;

  std::vector<Row> labelled_;
  std::size_t closing_ = 0;  // the last of those, with no other row after them
  std::size_t unlabelled_ = 0;
  Row unlabelled_last_;  // its line is 0 unless the latest row starts with an empty cell
};

}  // namespace redscope
