#include "src/input/read_numbers.hpp"

#include <fmt/core.h>

#include <array>
#include <utility>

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

void require_text(ByteSource& bytes) {
  constexpr std::size_t kExamined = 4096;  // bytes; a chosen limit
  constexpr std::string_view kWide = "UTF-16 text; save it as UTF-8, or use iconv -f UTF-16";
  constexpr std::string_view kUnseekable =
      "HDF5 or NetCDF, which cannot be read from a pipe or gzip; give the plain file";
  constexpr std::array<std::pair<std::string_view, std::string_view>, 10> kOtherFormats{{
      {"\xFF\xFE", kWide},
      {"\xFE\xFF", kWide},
      {"PK\x03\x04", "a zip archive, such as .npz or .xlsx; unzip the array, or save it as CSV"},
      {"\x89HDF", kUnseekable},
      {"CDF\1", kUnseekable},
      {"CDF\2", kUnseekable},
      {"CDF\5", kUnseekable},
      {"\3757zXZ", "compressed with xz; pipe it in through xzcat"},
      {"BZh9", "compressed with bzip2; pipe it in through bzcat"},
      {"\x28\xB5\x2F\xFD", "compressed with zstd; pipe it in through zstdcat"},
  }};
  const std::string_view head = bytes.peek(kExamined).substr(0, kExamined);
  for (const auto& [magic, what] : kOtherFormats) {
    if (!head.starts_with(magic)) continue;
    throw bytes.error(fmt::format("it looks like {} (raw binary needs --raw TYPE)", what));
  }
  const auto is_control = [](unsigned char c) {
    return c < '\t' || (c > '\r' && c < ' ' && c != 0x1a && c != 0x1b);
  };
  if (const auto* found = std::ranges::find_if(head, is_control); found != head.end()) {
    throw bytes.error(
        fmt::format("byte {} is the control character {:#04x}, so this is not UTF-8 text; for raw "
                    "binary give --raw f64, f32, f16 or bf16",
                    found - head.begin() + 1, int{*found}));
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
  require_text(bytes);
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
