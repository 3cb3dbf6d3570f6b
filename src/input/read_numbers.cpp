#include "src/input/read_numbers.hpp"

#include <fmt/core.h>

#include "src/input/fields/open_fields.hpp"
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
  if (options.byte_order != "little" && options.byte_order != "big") {
    throw UserError("--byte-order is little or big");
  }
  if (options.raw.empty() && (options.skip_bytes > 0 || options.byte_order != "little")) {
    throw UserError("--skip-bytes and --byte-order are for raw binary; give --raw TYPE too");
  }
}

void refuse_text_options(const ByteSource& bytes, const ReadOptions& options) {
  if (options.skip_lines > 0 || !options.delimiter.empty() || !options.decimal.empty()) {
    throw bytes.error("it is binary, so --skip-lines, --delimiter and --decimal do not apply");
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

}  // namespace

Numbers read_numbers(const std::string& path, const ReadOptions& options) {
  check_options(options);
  ByteSource bytes(path);
  const bool is_npy = bytes.peek(kNpyMagic.size()).starts_with(kNpyMagic);
  if (!options.variables.empty() ||
      (!is_npy && options.raw.empty() && path != "-" && is_field_file(path))) {
    refuse_text_options(bytes, options);
    return read_variables(bytes, options);
  }
  if (is_npy || !options.raw.empty()) {
    refuse_text_options(bytes, options);
    if (options.raw.empty()) return read_npy(bytes, options);
    if (is_npy && options.skip_bytes == 0) throw bytes.error("it is a .npy file; leave out --raw");
    return read_raw(bytes, options);
  }
  refuse_piped_fields(bytes);
  require_text(bytes, "a text of numbers, or --raw f64, f32, f16 or bf16 for raw binary");
  LineReader lines(bytes);
  for (std::size_t i = 0; i < options.skip_lines; ++i) {
    if (!lines.next()) throw bytes.error(fmt::format("--skip-lines passes all its {} lines", i));
  }
  if (matrix_market::has_banner(lines)) return read_matrix_market(lines, options);
  return read_text(lines, options);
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
