#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/compare/field_file.hpp"
#include "reducers/numbers/float_type.hpp"

namespace redscope {

/// How to read a file; docs/input.md describes the flags. What is left empty is found from the
/// file, or refused where the file is ambiguous.
struct ReadOptions {
  FloatType type = FloatType::f64;     ///< text is rounded once, straight to this type
  std::vector<std::string> columns;    ///< names, or numbers from 1; none, or one for each array
  std::vector<std::string> variables;  ///< of a file such as HDF5; none, or one for each array
  std::size_t wanted = 1;              ///< arrays to return: 2 for a dot product from one file
  bool all_columns = false;            ///< every number of a table, row by row
  std::string delimiter;               ///< a character, "tab" or "space"
  std::string decimal;                 ///< "point" or "comma"
  RawFormat raw;
  std::size_t table = 0;  ///< of those in a log that have the columns, from 1; 0 for all
  std::optional<std::uint64_t> skip_lines;  ///< text only; a row of numbers after them is data
  std::string comments;                     ///< the marks that start a comment line, or "none"
  bool keeps_unrounded = false;             ///< fills `Numbers::unrounded`, unless `type` is f64
  bool keeps_shape = false;                 ///< set by `read_matrix`
};

struct Numbers {
  std::vector<std::vector<double>> arrays;     ///< `wanted` arrays of equal length, never empty
  std::string source;                          ///< such as "melt-atoms.csv, column energy"
  std::optional<FloatType> stored_type;        ///< the type in a binary file
  std::vector<std::string> notes;              ///< sentences on what was skipped, assumed or lost
  std::size_t fill_values = 0;                 ///< elements that were left out as holding no data
  std::vector<std::vector<double>> unrounded;  ///< `arrays` as doubles, if they were asked for
  std::vector<std::size_t> shape;  ///< with `keeps_shape`; the values are then in row order
};

/// Reads any format of docs/input.md; "-" is standard input.
/// Throws a UserError with the file, the line and the cause.
Numbers read_numbers(const std::string& path, const ReadOptions& options);

/// For the values of options, such as "2e6" and "0x1p-3". Throws a UserError.
double parse_number(std::string_view text, FloatType type);

}  // namespace redscope
