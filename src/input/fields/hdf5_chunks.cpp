#include "src/input/fields/hdf5_chunks.hpp"

#include <cstring>

#include "src/input/fields/boxes.hpp"

#ifdef REDSCOPE_HAS_LIBDEFLATE
#include <libdeflate.h>
#else
#include <zlib.h>
#endif

namespace redscope {
namespace {

/// HDF5's cache holds two chunks of this size, and more of a smaller one.
constexpr std::uint64_t kLargeChunkBytes = 4 << 20;

/// Whether `packed` is sound, and fills `bytes` exactly.
bool inflate_whole(std::span<const char> packed, std::span<char> bytes) {
#ifdef REDSCOPE_HAS_LIBDEFLATE
  const std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)> inflater(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  return inflater &&
         libdeflate_zlib_decompress(inflater.get(), packed.data(), packed.size(), bytes.data(),
                                    bytes.size(), nullptr) == LIBDEFLATE_SUCCESS;
#else
  uLongf size = bytes.size();
  return uncompress(reinterpret_cast<Bytef*>(bytes.data()), &size,
                    reinterpret_cast<const Bytef*>(packed.data()), packed.size()) == Z_OK &&
         size == bytes.size();
#endif
}

/// Shuffled data have the first bytes of all elements, then the second, and so on.
template <std::size_t kSize>
void unshuffle(const char* __restrict from, char* __restrict to, std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) {
    for (std::size_t byte = 0; byte < kSize; ++byte) to[i * kSize + byte] = from[byte * count + i];
  }
}

}  // namespace

std::optional<DeflatedChunks> DeflatedChunks::of(hid_t dataset, hid_t memory_type,
                                                 const StoredArray& array) {
  const std::size_t size = array.type.size;
  if (array.chunk.empty() || array.type.members.size() != 1 || !array.type.members[0].is_number() ||
      (size != 2 && size != 4 && size != 8) ||
      H5Tequal(Hdf5Handle(H5Dget_type(dataset)), memory_type) <= 0) {
    return std::nullopt;
  }
  const Hdf5Handle creation(H5Dget_create_plist(dataset));
  unsigned options = 0;  // with any, the chunks at the edges may be stored as they are
  if (H5Pget_chunk_opts(creation, &options) < 0 || options != 0) return std::nullopt;
  std::vector<H5Z_filter_t> filters;
  for (int i = 0; i < H5Pget_nfilters(creation); ++i) {
    unsigned setting = 0;
    std::size_t settings = 1;
    filters.push_back(H5Pget_filter2(creation, static_cast<unsigned>(i), nullptr, &settings,
                                     &setting, 0, nullptr, nullptr));
    if (filters.back() == H5Z_FILTER_SHUFFLE && setting != size) return std::nullopt;
  }
  DeflatedChunks chunks;
  chunks.shape_ = array.shape;
  chunks.chunk_ = array.chunk;
  chunks.element_size_ = size;
  chunks.is_shuffled_ = filters == std::vector{H5Z_FILTER_SHUFFLE, H5Z_FILTER_DEFLATE};
  if (!chunks.is_shuffled_ && filters != std::vector{H5Z_FILTER_DEFLATE}) return std::nullopt;
  return chunks;
}

bool DeflatedChunks::takes_whole_chunks(const FieldBox& box) const {
  for (std::size_t axis = 0; axis < chunk_.size(); ++axis) {
    const std::uint64_t end = box.start[axis] + box.count[axis];
    if (box.start[axis] % chunk_[axis] != 0 || (end % chunk_[axis] != 0 && end != shape_[axis]))
      return false;
  }
  return true;
}

bool DeflatedChunks::unpack(hid_t dataset, const Shape64& corner, Cache& cache) const {
  if (cache.corner == corner) return true;
  cache.corner.clear();
  const std::vector<hsize_t> place(corner.begin(), corner.end());
  const std::size_t count = element_count(chunk_);
  const std::size_t bytes = count * element_size_;
  hsize_t size = 0;
  // No sound chunk grows by more than a few bytes in a thousand.
  if (H5Dget_chunk_storage_size(dataset, place.data(), &size) < 0 || size == 0 ||
      size > 2 * bytes + 64) {
    return false;
  }
  // The packed bytes are no longer needed when the elements are put in order over them.
  cache.elements.resize(std::max<std::size_t>(bytes, size));
  std::uint32_t skipped_filters = 0;
  if (H5Dread_chunk(dataset, H5P_DEFAULT, place.data(), &skipped_filters, cache.elements.data()) <
      0)
    return false;
  cache.inflated.resize(bytes);
  if (skipped_filters != 0 || !inflate_whole({cache.elements.data(), size}, cache.inflated))
    return false;
  if (is_shuffled_) {
    const auto restore = element_size_ == 8   ? unshuffle<8>
                         : element_size_ == 4 ? unshuffle<4>
                                              : unshuffle<2>;
    restore(cache.inflated.data(), cache.elements.data(), count);
  } else {
    cache.elements.swap(cache.inflated);
  }
  cache.corner = corner;
  return true;
}

bool DeflatedChunks::load(hid_t dataset, const FieldBox& box, Cache& cache,
                          const UseElements& use) const {
  if (element_count(chunk_) * element_size_ <= kLargeChunkBytes && !takes_whole_chunks(box))
    return false;
  const Shape64 from_strides = dense_strides(chunk_, element_size_);
  const Shape64 to_strides = dense_strides(box.count, element_size_);
  const bool is_one_chunk = box.count == chunk_ && takes_whole_chunks(box);
  if (is_one_chunk) {
    if (!unpack(dataset, box.start, cache)) return false;
    use(cache.elements.data());
    return true;
  }
  const auto elements =
      std::make_unique_for_overwrite<char[]>(element_count(box.count) * element_size_);
  bool is_sound = true;
  for_each_chunk(box, chunk_, [&](const FieldBox& part) {
    Shape64 corner = part.start;
    for (std::size_t axis = 0; axis < corner.size(); ++axis)
      corner[axis] -= corner[axis] % chunk_[axis];
    is_sound = is_sound && unpack(dataset, corner, cache);
    if (!is_sound) return;
    const char* const source =
        &cache.elements[offset_of(part.start, from_strides) - offset_of(corner, from_strides)];
    char* const target =
        &elements[offset_of(part.start, to_strides) - offset_of(box.start, to_strides)];
    for_each_box_row(part.count, from_strides, to_strides,
                     [&](std::uint64_t from, std::uint64_t to) {
                       std::memcpy(target + to, source + from, part.count.back() * element_size_);
                     });
  });
  if (is_sound) use(elements.get());
  return is_sound;
}

}  // namespace redscope
