#include "experiments/cg/sparse_matrix.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "src/input/formats.hpp"
#include "src/input/matrix_market.hpp"
#include "support/memory_limit.hpp"

namespace redscope {
namespace {

/// Entries for one place are added in the order of the file.
void merge_elements(SparseMatrix& matrix, bool is_mirrored, const ByteSource& source) {
  auto& elements = matrix.elements;
  const auto place = [](const SparseMatrix::Element& at) { return std::pair(at.row, at.column); };
  std::ranges::stable_sort(elements, {}, place);
  std::size_t kept = 0;
  for (const SparseMatrix::Element& next : elements) {
    if (kept == 0 || place(elements[kept - 1]) != place(next)) {
      elements[kept++] = next;
      continue;
    }
    if (!is_mirrored || next.row >= next.column) ++matrix.duplicates;
    elements[kept - 1].value += next.value;
    if (!std::isfinite(elements[kept - 1].value)) {
      throw source.error(
          fmt::format("the entries at ({}, {}) overflow", next.row + 1, next.column + 1));
    }
  }
  elements.resize(kept);
  std::erase_if(elements, [](const auto& element) { return element.value == 0; });
}

SparseMatrix read_sparse(LineReader& lines) {
  const auto matrix = matrix_market::read_header(lines);
  if (matrix.pattern) throw lines.source().error("it is a pattern, which has no values");
  const double most = matrix.entries * (matrix.mirrored ? 2 : 1);
  if (std::max(matrix.rows, matrix.columns) > kLargestMatrix || most > kLargestMatrix)
    throw lines.error(matrix.size_line,
                      "the matrix is above the limit of 2e9 rows, columns or entries");
  require_memory(3 * most * sizeof(SparseMatrix::Element), "the matrix");  // with room to sort
  SparseMatrix sparse{matrix.rows, matrix.columns, {}};
  read_entries(lines, matrix, FloatType::f64, [&](const matrix_market::Entry& entry) {
    const double value = entry.number.value;
    if (!std::isfinite(value)) throw lines.error(entry.line, "the value is not finite");
    if (value == 0) return;
    const auto row = static_cast<std::uint32_t>(entry.row - 1);
    const auto column = static_cast<std::uint32_t>(entry.column - 1);
    sparse.elements.push_back({row, column, value});
    if (matrix.mirrored && row != column)
      sparse.elements.push_back({column, row, matrix.skew ? -value : value});
  });
  merge_elements(sparse, matrix.mirrored, lines.source());
  return sparse;
}

}  // namespace

SparseMatrix read_sparse_matrix(const std::string& path) {
  ByteSource bytes(path);
  LineReader lines(bytes);
  if (!matrix_market::has_banner(lines)) {
    throw bytes.error(
        "it is no Matrix Market file in UTF-8, whose first line is such as \"%%MatrixMarket "
        "matrix coordinate real symmetric\"");
  }
  return read_sparse(lines);
}

std::vector<double> read_vector(const std::string& path, std::size_t length) {
  if (path == "-") throw UserError("a vector cannot come from standard input; give a file");
  ByteSource bytes(path);
  LineReader lines(bytes);
  if (bytes.peek(kNpyMagic.size()).starts_with(kNpyMagic) || !matrix_market::has_banner(lines)) {
    ReadOptions options;
    options.skip_lines = 0;  // a header of numbers shows in the count
    std::vector<double> values = std::move(read_numbers(path, options).arrays[0]);
    if (values.size() == length) return values;
    throw bytes.error(fmt::format("it holds {} numbers, not {}", values.size(), length));
  }
  const SparseMatrix matrix = read_sparse(lines);
  if (std::min(matrix.rows, matrix.columns) != 1 || matrix.rows * matrix.columns != length) {
    throw bytes.error(
        fmt::format("it is {} by {}, not {} by 1", matrix.rows, matrix.columns, length));
  }
  std::vector<double> values(length);
  for (const auto& [row, column, value] : matrix.elements) values[row + column] = value;
  return values;
}

}  // namespace redscope
