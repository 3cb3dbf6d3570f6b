#include "src/input/fields/hdf5_contiguous.hpp"

#include <unistd.h>

#include "src/input/fields/boxes.hpp"

namespace redscope {
namespace {

/// For a smaller dataset it saves less than a millisecond.
constexpr std::uint64_t kFewestBytesReadDirectly = 4 << 20;

/// A link may lead into another file.
unsigned long number_of_file(hid_t object) {
  H5O_info_t info;
  hdf5_checked(H5Oget_info2(object, &info, H5O_INFO_BASIC));
  return info.fileno;
}

}  // namespace

std::optional<ContiguousDataset> ContiguousDataset::of(hid_t file, hid_t dataset, hid_t memory_type,
                                                       const StoredArray& array) {
  const std::uint64_t bytes = element_count(array.shape) * array.type.size;
  if (bytes < kFewestBytesReadDirectly || array.shape.empty() || array.type.members.size() != 1 ||
      !array.type.members[0].is_number()) {
    return std::nullopt;
  }
  const Hdf5Handle creation(H5Dget_create_plist(dataset));
  void* handle = nullptr;
  if (H5Pget_layout(creation) != H5D_CONTIGUOUS || H5Pget_external_count(creation) != 0 ||
      H5Dget_storage_size(dataset) != bytes || H5Dget_offset(dataset) == HADDR_UNDEF ||
      H5Tequal(Hdf5Handle(H5Dget_type(dataset)), memory_type) <= 0 ||
      number_of_file(file) != number_of_file(dataset) ||
      H5Pget_driver(Hdf5Handle(H5Fget_access_plist(file))) != H5FD_SEC2 ||
      H5Fget_vfd_handle(file, H5P_DEFAULT, &handle) < 0) {
    return std::nullopt;
  }
  ContiguousDataset found;
  found.descriptor_ = *static_cast<const int*>(handle);
  found.start_ = H5Dget_offset(dataset);
  found.strides_ = dense_strides(array.shape, array.type.size);
  return found;
}

bool ContiguousDataset::load(const FieldBox& box, const UseElements& use) const {
  const std::uint64_t element = strides_.back();
  const std::uint64_t bytes = element_count(box.count) * element;
  std::uint64_t stretch = element;  // from its first byte to its last
  for (std::size_t axis = 0; axis < strides_.size(); ++axis)
    stretch += (box.count[axis] - 1) * strides_[axis];
  if (stretch != bytes) return false;
  const auto elements = std::make_unique_for_overwrite<char[]>(bytes);
  const auto place = static_cast<off_t>(start_ + offset_of(box.start, strides_));
  if (pread(descriptor_, elements.get(), bytes, place) != static_cast<ssize_t>(bytes)) return false;
  use(elements.get());
  return true;
}

}  // namespace redscope
