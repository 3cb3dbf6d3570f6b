#include "src/input/fields/paged_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "src/input/fields/boxes.hpp"

namespace redscope {

PagedFile::PagedFile(ByteSource& bytes) {
  if (bytes.is_plain_file()) {
    file_.emplace(bytes.name(), O_RDONLY);
    size_ = std::filesystem::file_size(bytes.name());
  } else {
    page_ = bytes.take_rest();
    size_ = page_.size();
  }
}

void PagedFile::read(std::uint64_t at, std::span<char> bytes) {
  constexpr std::uint64_t kPage = 4096;
  if (at > size_ || bytes.size() > size_ - at) throw UserError("the file is cut short");
  if (at < page_start_ || at + bytes.size() > page_start_ + page_.size()) {
    if (bytes.size() >= kPage) return read_directly(at, bytes);
    page_start_ = at;
    page_.resize(std::min(kPage, size_ - at));
    read_directly(at, page_);
  }
  std::copy_n(&page_[at - page_start_], bytes.size(), bytes.begin());
}

void PagedFile::read_directly(std::uint64_t at, std::span<char> bytes) const {
  while (!bytes.empty()) {
    const ssize_t got = pread(file_->number, bytes.data(), bytes.size(), static_cast<off_t>(at));
    if (got <= 0) throw UserError(got == 0 ? "the file is cut short" : std::strerror(errno));
    at += static_cast<std::uint64_t>(got);
    bytes = bytes.subspan(static_cast<std::size_t>(got));
  }
}

void load_densely(StoredArray& array, std::function<void(std::uint64_t, std::span<char>)> read) {
  Shape64 shape = array.shape;
  if (array.is_column_major) std::ranges::reverse(shape);
  array.load = [read = std::move(read), shape, size = array.type.size,
                is_column_major = array.is_column_major](FieldBox box, const UseElements& use) {
    if (is_column_major) {
      std::ranges::reverse(box.start);
      std::ranges::reverse(box.count);
    }
    const Shape64 strides = dense_strides(shape, size);
    const std::uint64_t first = offset_of(box.start, strides);
    const std::uint64_t row = size * (shape.empty() ? 1 : box.count.back());
    std::vector<char> elements(size * element_count(box.count));
    for_each_box_row(box.count, strides, dense_strides(box.count, size),
                     [&](std::uint64_t from, std::uint64_t to) {
                       read(first + from, {&elements[to], row});
                     });
    use(elements.data());
  };
}

}  // namespace redscope
