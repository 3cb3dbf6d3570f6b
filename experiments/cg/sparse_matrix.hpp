#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace redscope {

/// The most rows, columns or entries of a SparseMatrix. MPI's counts are ints.
inline constexpr std::size_t kLargestMatrix = 2'000'000'000;

struct SparseMatrix {
  struct Element {
    std::uint32_t row;  ///< from 0
    std::uint32_t column;
    double value;
  };

  std::size_t rows = 0;
  std::size_t columns = 0;
  std::vector<Element> elements;  ///< finite and not zero; each place once, by row and then column
  std::size_t duplicates = 0;     ///< the file's entries that were added to an earlier one
};

/// Reads a Matrix Market file, gzipped or not, and mirrors a stored triangle. Throws a UserError
/// with the file, the line and the cause.
SparseMatrix read_sparse_matrix(const std::string& path);

/// A vector of this length: a Matrix Market row or column, or a file that `read_numbers` takes.
std::vector<double> read_vector(const std::string& path, std::size_t length);

}  // namespace redscope
