#include "src/input/read_matrix.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "support/number_words.hpp"
#include "support/user_error.hpp"

namespace redscope {
namespace {

/// Whether the first column goes 0, 1, 2, ... or 1, 2, 3, ... for three rows or more, beside
/// values that are not all whole.
bool starts_with_index(const Numbers& matrix) {
  const std::vector<double>& values = matrix.arrays[0];
  const std::size_t rows = matrix.shape[0];
  if (rows < 3 || (values[0] != 0 && values[0] != 1)) return false;
  for (std::size_t row = 1; row < rows; ++row) {
    if (values[row * matrix.shape[1]] != values[0] + static_cast<double>(row)) return false;
  }
  return std::ranges::any_of(values, [](double value) { return value != std::trunc(value); });
}

void drop_first_column(std::vector<double>& values, std::size_t width) {
  std::size_t kept = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (i % width != 0) values[kept++] = values[i];
  }
  values.resize(kept);
}

}  // namespace

Numbers read_matrix(const std::string& path, ReadOptions options) {
  options.all_columns = options.keeps_shape = true;
  Numbers numbers = read_numbers(path, options);
  if (numbers.shape.size() != 2) {
    throw UserError(fmt::format("{} has {}, and a matrix has 2; reshape it", numbers.source,
                                counted(numbers.shape.size(), "dimension")));
  }
  if (numbers.fill_values > 0)
    throw UserError(fmt::format("{} has fill values, so its matrix has holes", numbers.source));
  if (!numbers.stored_type && starts_with_index(numbers)) {
    drop_first_column(numbers.arrays[0], numbers.shape[1]);
    for (std::vector<double>& values : numbers.unrounded)
      drop_first_column(values, numbers.shape[1]);
    --numbers.shape[1];
    numbers.notes.emplace_back("The first column counts the rows, and was left out.");
  }
  return numbers;
}

}  // namespace redscope
