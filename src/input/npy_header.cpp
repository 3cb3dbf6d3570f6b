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

}  // namespace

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

std::optional<std::vector<std::size_t>> parse_npy_shape(std::string_view text) {
  if (!text.starts_with('(') || !contains(text, ')')) return std::nullopt;
  std::vector<std::size_t> shape;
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
  return {std::string(descr), order.starts_with("True"), *shape, offset + length};
}

}  // namespace redscope
