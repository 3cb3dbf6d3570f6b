#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "src/input/fields/boxes.hpp"
#include "src/input/fields/own_formats.hpp"
#include "src/input/npy_header.hpp"
#include "support/files.hpp"

namespace redscope {
namespace {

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
  array.shape = header.shape;
  array.type = header.type;
  array.is_column_major = header.fortran_order;

  const auto file = std::make_shared<PagedFile>(path);
  header.require_file_size(file->size(), bytes);

  array.load = [file, header](FieldBox box, const UseElements& use) {
    const std::size_t size = header.type.size;
    Shape64 shape = header.shape;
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
