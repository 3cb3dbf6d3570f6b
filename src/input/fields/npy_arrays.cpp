#include "src/input/fields/own_formats.hpp"
#include "src/input/fields/paged_file.hpp"
#include "src/input/npy_header.hpp"

namespace redscope {

StoredFile list_npy(const std::string& path) {
  ByteSource bytes(path);
  const NpyHeader header = read_npy_header(bytes);
  StoredArray array;
  array.name = "array";
  array.shape = header.shape;
  array.type = header.type;
  array.is_column_major = header.fortran_order;

  const auto file = std::make_shared<PagedFile>(bytes);
  header.require_file_size(file->size(), bytes);

  load_densely(array, [file, start = header.size](std::uint64_t at, std::span<char> into) {
    file->read(start + at, into);
  });
  return {{std::move(array)}};
}

}  // namespace redscope
