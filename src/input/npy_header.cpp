#include "src/input/npy_header.hpp"

#include <fmt/core.h>

#include <bit>
#include <map>

#include "src/input/binary_words.hpp"
#include "support/characters.hpp"

namespace redscope {
namespace {

/// What follows the key that starts at `key` in a Python dictionary.
std::string_view after_key(std::string_view dictionary, std::size_t key) {
  const std::size_t colon = dictionary.find(':', key);
  return colon == std::string_view::npos ? "" : trim(dictionary.substr(colon + 1));
}

/// A simple dtype as numpy.save spells it: "<f8" for "f8", "=f8", "d" or "float64".
std::string usual_npy_spelling(std::string_view dtype) {
  static const std::map<std::string_view, std::string_view> names{
      {"d", "f8"},    {"double", "f8"},    {"float", "f8"},   {"float64", "f8"},
      {"f", "f4"},    {"single", "f4"},    {"float32", "f4"}, {"e", "f2"},
      {"half", "f2"}, {"float16", "f2"},   {"D", "c16"},      {"complex128", "c16"},
      {"F", "c8"},    {"complex64", "c8"}, {"int32", "i4"},   {"int64", "i8"}};
  char order = std::endian::native == std::endian::little ? '<' : '>';
  if (!dtype.empty() && contains("<>=|", dtype[0])) {
    if (contains("<>", dtype[0])) order = dtype[0];
    dtype.remove_prefix(1);
  }
  const auto name = names.find(dtype);
  return order + std::string(name == names.end() ? dtype : name->second);
}

/// The tuple that starts the text, such as "(3, 4)".
std::optional<Shape64> parse_npy_shape(std::string_view text) {
  if (!text.starts_with('(') || !contains(text, ')')) return std::nullopt;
  Shape64 shape;
  for (text = trim(text.substr(1, text.find(')') - 1)); !text.empty();) {
    const std::size_t comma = std::min(text.find(','), text.size());
    std::string_view word = trim(text.substr(0, comma));
    if (word.ends_with('L')) word.remove_suffix(1);  // Python 2
    const auto extent = parse_count(word);
    if (!extent) return std::nullopt;
    shape.push_back(*extent);
    text = trim(text.substr(std::min(comma + 1, text.size())));
  }
  return shape;
}

/// Parses a dtype such as '<f8' or [('id', '<i4'), ('x', '<f8', (3,))].
class DtypeParser {
 public:
  DtypeParser(const ByteSource& bytes, std::string_view text) : bytes_(bytes), text_(text) {}

  StoredType dtype(int depth = 0) {
    if (!take('[')) return simple(quoted());
    if (depth > kDeepest) throw damaged();
    StoredType record;
    while (!take(']')) {
      expect('(');
      const std::string name = member_name();
      expect(',');
      StoredType part = dtype(depth + 1);
      if (take(',')) repeat(part);
      expect(')');
      take(',');
      if (!name.empty()) record.insert(name, record.size, part);  // or else it is padding
      record.size += part.size;
      if (record.size > kLargest) throw damaged();
    }
    return record;
  }

  /// For messages: "<f8", or "structured".
  std::string name() { return take('[') ? "structured" : quoted(); }

 private:
  static constexpr int kDeepest = 32;                // a chosen limit on the recursion
  static constexpr std::size_t kLargest = 1U << 31;  // NumPy keeps an element's size in an int

  [[nodiscard]] UserError damaged() const {
    return bytes_.error("the dtype in its header is damaged");
  }

  bool take(char mark) {
    text_ = trim(text_);
    if (!text_.starts_with(mark)) return false;
    text_.remove_prefix(1);
    return true;
  }

  void expect(char mark) {
    if (!take(mark)) throw damaged();
  }

  std::string quoted() {
    const char quote = take('"') ? '"' : '\'';
    if (quote == '\'') expect(quote);
    std::size_t end = 0;
    while (end < text_.size() && text_[end] != quote) end += text_[end] == '\\' ? 2U : 1U;
    if (end >= text_.size()) throw damaged();
    const std::string_view word = text_.substr(0, end);
    text_.remove_prefix(end + 1);
    return std::string(word);
  }

  /// 'name' or ('title', 'name')
  std::string member_name() {
    if (!take('(')) return quoted();
    quoted();
    expect(',');
    std::string name = quoted();
    expect(')');
    return name;
  }

  void repeat(StoredType& part) {
    const auto shape = parse_npy_shape(trim(text_));
    if (!shape) throw damaged();
    text_.remove_prefix(text_.find(')') + 1);
    auto size = static_cast<double>(part.size);
    for (const std::size_t extent : *shape) size *= static_cast<double>(extent);
    if (!(size <= kLargest)) throw damaged();
    part.repeat(*shape);
  }

  [[nodiscard]] StoredType simple(std::string_view written) const {
    using Kind = StoredMember::Kind;
    const std::string code = usual_npy_spelling(written);
    const auto unknown = [&] {
      return bytes_.error(
          written.empty()
              ? "its dtype is empty"
              : fmt::format("its dtype {} is not read; save numbers or strings", excerpt(written)));
    };
    if (code.size() < 3) throw unknown();
    const char letter = code[1];
    // A time has its unit after the size, as in '<M8[s]'.
    const std::size_t size = parse_count(code.substr(2, code.find('[') - 2)).value_or(0);
    if (size == 0 || size > kLargest) throw unknown();
    const bool is_swapped = code[0] == (std::endian::native == std::endian::little ? '>' : '<');
    if (letter == 'V') return StoredType::of({Kind::bytes, size});
    if (letter == 'S') return StoredType::of({Kind::text, size});
    if (letter == 'U') return StoredType::of({Kind::text, 4 * size, FloatType::f64, is_swapped});
    if (contains("biumM", letter) && size <= 8 && std::has_single_bit(size)) {
      const Kind kind = contains("bu", letter) ? Kind::unsigned_integer : Kind::signed_integer;
      return StoredType::of({kind, size, FloatType::f64, is_swapped});
    }
    const std::size_t width = letter == 'c' ? size / 2 : size;
    if (!contains("fc", letter) || !std::has_single_bit(size) || width < 2 ||
        width > sizeof(long double))
      throw unknown();
    const FloatType type = width == 2   ? FloatType::f16
                           : width == 4 ? FloatType::f32
                                        : FloatType::f64;
    StoredType real = StoredType::of({Kind::real, width, type, is_swapped});
    if (letter == 'f') return real;
    StoredType complex{size, {}};
    complex.insert("r", 0, real);  // the names that h5py gives them
    complex.insert("i", width, real);
    return complex;
  }

  const ByteSource& bytes_;
  std::string_view text_;
};

}  // namespace

NpyHeader read_npy_header(ByteSource& bytes) {
  // A chosen limit, so that a damaged length cannot ask for gigabytes.
  constexpr std::size_t kLongestHeader = 1 << 20;
  const auto damaged = [&] { return bytes.error("the .npy header is cut short or damaged"); };
  const std::string_view start = bytes.peek(12);
  if (start.size() < 12) throw damaged();
  const int version = static_cast<unsigned char>(start[6]);
  if (version < 1 || version > 3) {
    throw bytes.error(fmt::format(".npy version {} is not one of 1, 2 and 3", version));
  }
  const std::size_t offset = version == 1 ? 10 : 12;
  const std::size_t length = to_integer(start.substr(8, offset - 8), false);
  if (length > kLongestHeader || bytes.peek(offset + length).size() < offset + length) {
    throw damaged();
  }
  const std::string_view text = bytes.peek(0).substr(offset, length);
  bytes.consume(offset + length);

  const std::string_view descr = after_key(text, text.find("descr"));
  // From the end, since a member of a structured dtype may have one of these names.
  const std::string_view order = after_key(text, text.rfind("fortran_order"));
  const auto shape = parse_npy_shape(after_key(text, text.rfind("shape")));
  if (descr.empty() || !(order.starts_with("True") || order.starts_with("False")) || !shape) {
    throw damaged();
  }
  return {DtypeParser(bytes, descr).dtype(), DtypeParser(bytes, descr).name(),
          order.starts_with("True"), *shape, offset + length};
}

double NpyHeader::elements() const {
  double count = 1;
  for (const std::uint64_t extent : shape) count *= static_cast<double>(extent);
  return count;
}

void NpyHeader::require_file_size(std::uint64_t file_size, const ByteSource& bytes) const {
  const double needed = static_cast<double>(size) + elements() * static_cast<double>(type.size);
  if (static_cast<double>(file_size) > needed)
    throw bytes.error("more bytes follow the array; save one array to a file");
  if (static_cast<double>(file_size) != needed)
    throw bytes.error(fmt::format("it is cut short, after {} of {:.0f} bytes", file_size, needed));
}

}  // namespace redscope
