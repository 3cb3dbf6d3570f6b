#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "src/input/fields/boxes.hpp"
#include "src/input/fields/own_formats.hpp"
#include "src/input/npy_header.hpp"
#include "support/characters.hpp"
#include "support/files.hpp"

namespace redscope {
namespace {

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
    part.repeat({shape->begin(), shape->end()});
  }

  [[nodiscard]] StoredType simple(std::string_view written) const {
    using Kind = StoredMember::Kind;
    const std::string code = usual_npy_spelling(written);
    const auto unknown = [&] {
      return bytes_.error(
          fmt::format("its dtype {} is not read; save numbers or strings", excerpt(written)));
    };
    if (code.size() < 3) throw unknown();
    const char letter = code[1];
    const std::size_t size =
        parse_count(code.substr(2, code.find('[') - 2)).value_or(0);  // '<M8[s]'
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

/// Reads from anywhere in a file. Short reads that lie close together share a system call.
class PagedFile {
 public:
  explicit PagedFile(const std::string& path)
      : file_(path, O_RDONLY), size_(std::filesystem::file_size(path)) {}

  [[nodiscard]] std::uint64_t size() const { return size_; }

  void read(std::uint64_t at, std::span<char> bytes) {
    if (bytes.size() >= kPage) return read_directly(at, bytes);
    if (at < page_start_ || at + bytes.size() > page_start_ + page_.size()) {
      page_start_ = at;
      page_.resize(std::min(kPage, size_ - at));
      read_directly(at, page_);
    }
    std::memcpy(bytes.data(), &page_[at - page_start_], bytes.size());
  }

 private:
  static constexpr std::uint64_t kPage = 4096;

  void read_directly(std::uint64_t at, std::span<char> bytes) const {
    while (!bytes.empty()) {
      const ssize_t got = pread(file_.number, bytes.data(), bytes.size(), static_cast<off_t>(at));
      if (got <= 0) throw UserError(got == 0 ? "the file is cut short" : std::strerror(errno));
      at += static_cast<std::uint64_t>(got);
      bytes = bytes.subspan(static_cast<std::size_t>(got));
    }
  }

  Descriptor file_;
  std::uint64_t size_;
  std::vector<char> page_;
  std::uint64_t page_start_ = 0;
};

}  // namespace

StoredFile list_npy(const std::string& path) {
  ByteSource bytes(path);
  const NpyHeader header = read_npy_header(bytes);
  StoredArray array;
  array.name = "array";
  array.shape.assign(header.shape.begin(), header.shape.end());
  array.type = DtypeParser(bytes, header.descr).dtype();
  array.is_column_major = header.fortran_order;

  const auto file = std::make_shared<PagedFile>(path);
  auto needed = static_cast<double>(array.type.size);
  for (const std::uint64_t extent : array.shape) needed *= static_cast<double>(extent);
  needed += static_cast<double>(header.size);
  if (needed < static_cast<double>(file->size())) {
    throw bytes.error("more bytes follow the array; save one array to a file");
  }
  if (needed != static_cast<double>(file->size())) {
    throw bytes.error(
        fmt::format("it is cut short, after {} of {:.0f} bytes", file->size(), needed));
  }

  array.load = [file, header, size = array.type.size, whole = array.shape](FieldBox box,
                                                                           const UseElements& use) {
    Shape64 shape = whole;
    if (header.fortran_order) {
      for (Shape64* axes : {&shape, &box.start, &box.count}) std::ranges::reverse(*axes);
    }
    const Shape64 strides = dense_strides(shape, size);
    const std::uint64_t first = header.size + offset_of(box.start, strides);
    const std::uint64_t row = size * (shape.empty() ? 1 : box.count.back());
    std::vector<char> elements(size * element_count(box.count));
    for_each_box_row(box.count, strides, dense_strides(box.count, size),
                     [&](std::uint64_t from, std::uint64_t to) {
                       file->read(first + from, {&elements[to], row});
                     });
    use(elements.data());
  };
  return {{std::move(array)}};
}

}  // namespace redscope
