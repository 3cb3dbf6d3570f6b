#include "src/input/read_matrix.hpp"

#include <fmt/core.h>

#include "support/number_words.hpp"
#include "support/user_error.hpp"

namespace redscope {
namespace {

/// Whether three or more values, `stride` apart, go 0, 1, 2, ... or 1, 2, 3, ...
bool counts_up(const std::vector<double>& values, std::size_t count, std::size_t stride) {
  if (count < 3 || (values[0] != 0 && values[0] != 1)) return false;
  for (std::size_t i = 1; i < count; ++i) {
    if (values[i * stride] != values[0] + static_cast<double>(i)) return false;
  }
  return true;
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
  if (counts_up(numbers.arrays[0], numbers.shape[1], 1)) {
    numbers.notes.emplace_back(
        "The first row counts up by 1, but was read as data; --skip-lines 1 passes over a header.");
  }
  if (counts_up(numbers.arrays[0], numbers.shape[0], numbers.shape[1]))
    numbers.notes.emplace_back("The first column counts up by 1, but was read as data.");
  return numbers;
}

}  // namespace redscope
