#pragma once

#include <optional>

#include "src/input/fields/hdf5_types.hpp"

namespace redscope {

/// Unpacks the chunks of a dataset that is deflated, and perhaps shuffled. With libdeflate that is
/// several times as fast as HDF5's own filters.
class DeflatedChunks {
 public:
  /// None for a dataset of other filters, or whose type HDF5 has to convert.
  static std::optional<DeflatedChunks> of(hid_t dataset, hid_t memory_type,
                                          const StoredArray& array);

  /// The chunk that was unpacked last, so that the boxes within a large one share the work.
  struct Cache {
    Shape64 corner;
    std::vector<char> elements;
    std::vector<char> inflated;  ///< scratch
  };

  /// False if the box is left to HDF5: it cuts across small chunks, or one is absent or damaged.
  bool load(hid_t dataset, const FieldBox& box, Cache& cache, const UseElements& use) const;

 private:
  [[nodiscard]] bool takes_whole_chunks(const FieldBox& box) const;
  bool unpack(hid_t dataset, const Shape64& corner, Cache& cache) const;

  Shape64 shape_;
  Shape64 chunk_;
  std::size_t element_size_ = 0;
  bool is_shuffled_ = false;
};

}  // namespace redscope
