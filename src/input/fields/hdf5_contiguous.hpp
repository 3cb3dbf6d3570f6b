#pragma once

#include <optional>

#include "src/input/fields/hdf5_types.hpp"

namespace redscope {

/// Reads a large dataset that lies in the file as it would in memory. A call of HDF5 costs too much
/// for blocks that fit the processor's cache.
class ContiguousDataset {
 public:
  /// None for any other dataset. It can be used while `file` is open.
  static std::optional<ContiguousDataset> of(hid_t file, hid_t dataset, hid_t memory_type,
                                             const StoredArray& array);

  /// False if the box is left to HDF5: it is not one stretch of the file, or cannot be read.
  [[nodiscard]] bool load(const FieldBox& box, const UseElements& use) const;

 private:
  int descriptor_ = -1;
  std::uint64_t start_ = 0;
  Shape64 strides_;
};

}  // namespace redscope
