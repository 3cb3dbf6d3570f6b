#include "src/input/read_numbers.hpp"

#include <fmt/core.h>

#include "src/input/fields/open_fields.hpp"
#include "src/input/fields/raw_arrays.hpp"
#include "src/input/formats.hpp"
#include "src/input/matrix_market.hpp"
#include "src/input/number_parser.hpp"
#include "support/characters.hpp"

namespace redscope {
namespace {

void check_options(const ReadOptions& options) {
  if (!options.columns.empty() && options.columns.size() != options.wanted) {
    throw UserError(options.wanted == 1 ? "give --column once; only a dot product takes two"
                                        : "a dot product from one file needs --column twice");
  }
  if (options.all_columns && (!options.columns.empty() || options.wanted > 1)) {
    throw UserError("--all-columns goes with neither --column nor a dot product from one file");
  }
  if (!options.decimal.empty() && options.decimal != "point" && options.decimal != "comma") {
    throw UserError("--decimal is point or comma");
  }
  check_raw_format(options.raw);
}

void refuse_text_options(const ByteSource& bytes, const ReadOptions& options) {
  if (options.skip_lines.value_or(0) > 0 || !options.delimiter.empty() ||
      !options.decimal.empty() || options.table > 0) {
    throw bytes.error(
        "it is binary or has a format of its own, so --skip-lines, --delimiter, --decimal and "
        "--table do not apply");
  }
}

void refuse_piped_fields(ByteSource& bytes) {
  for (const std::string_view magic : {"\x89HDF", "CDF\1", "CDF\2", "CDF\5"}) {
    if (!bytes.peek(magic.size()).starts_with(magic)) continue;
    throw bytes.error(
        "it looks like HDF5 or NetCDF, which cannot be read from a pipe or gzip; give the plain "
        "file");
  }
}

LineReader lines_to_read(ByteSource& bytes, const ReadOptions& options) {
  LineReader lines(bytes);
  for (std::size_t i = 0; i < options.skip_lines.value_or(0); ++i) {
    if (!lines.next()) throw bytes.error(fmt::format("--skip-lines passes all its {} lines", i));
  }
  return lines;
}

/// A text that is no plain table may be a log that has one inside it.
Numbers read_table_or_log(ByteSource& bytes, const ReadOptions& options) {
  const bool is_known_log = starts_as_known_log(head_of(bytes));
  LineReader lines = lines_to_read(bytes, options);
  if (is_known_log || options.table > 0) {
    if (auto numbers = read_log_tables(lines, options, is_known_log)) return std::move(*numbers);
    throw bytes.error("--table needs --column, with a name from the heading of a table");
  }
  if (matrix_market::has_banner(lines)) return read_matrix_market(lines, options);
  try {
    return read_text(lines, options);
  } catch (const UserError&) {
    if (options.columns.empty() || !bytes.can_be_reopened()) throw;
    ByteSource again(bytes.name());
    LineReader log = lines_to_read(again, options);
    if (auto numbers = read_log_tables(log, options, false)) return std::move(*numbers);
    throw;
  }
}

}  // namespace

Numbers read_numbers(const std::string& path, const ReadOptions& options) {
  check_options(options);
  ByteSource bytes(path);
  const bool is_npy = bytes.peek(kNpyMagic.size()).starts_with(kNpyMagic);
  const bool is_raw = !options.raw.type.empty();
  if (is_npy && is_raw && options.raw.skip_bytes == 0)
    throw bytes.error("it is a .npy file; leave out --raw");
  // Given the lines to skip, a text of any format is read as a table.
  const bool has_variables = !is_npy && is_field_file(bytes) &&
                             (options.skip_lines.value_or(0) == 0 || starts_as_binary(bytes));
  if (has_variables || is_raw || !options.variables.empty()) {
    refuse_text_options(bytes, options);
    return read_variables(bytes, options);
  }
  if (is_npy) {
    refuse_text_options(bytes, options);
    return read_npy(bytes, options);
  }
  refuse_piped_fields(bytes);
  refuse_untyped_records(bytes);
  require_text(bytes, "a text of numbers, or --raw f64, f32, f16 or bf16 for raw binary");
  return read_table_or_log(bytes, options);
}

double parse_number(std::string_view text, FloatType type) {
  const auto number = parse_real(trim(text), type);
  if (!number) throw UserError(fmt::format("\"{}\" is not a number", excerpt(text)));
  if (number->out_of_range) {
    throw UserError(fmt::format("\"{}\" is beyond the range of {}", excerpt(text), name(type)));
  }
  return number->value;
}

}  // namespace redscope
