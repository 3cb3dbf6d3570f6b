#pragma once

#include <mpi.h>

#include <algorithm>
#include <cstdint>
#include <memory>
#include <vector>

namespace redscope::pmpi {

/// Where each byte of a packed element lies in memory. It is a tree, as small as the calls that
/// made the datatype, and it outlives the handle.
struct TypeMap {
  /// Copies of a part, `stride` bytes apart.
  struct Block {
    std::int64_t start;
    std::int64_t count;
    std::int64_t stride;
    std::shared_ptr<const TypeMap> part;
  };

  std::int64_t size = 0;
  std::int64_t extent = 0;
  std::int64_t first_byte = 0;  ///< the true lower bound
  std::int64_t span = 0;        ///< the true extent
  std::vector<Block> blocks;    ///< none if the bytes lie in order, with no gap
  bool is_known = true;         ///< false for a darray, whose bytes cannot be walked

  /// Calls `visit(address, bytes)` for the stretches of `count` elements, in their packed order,
  /// until `left` bytes are used up.
  template <class Visit>
  void walk(std::int64_t address, std::int64_t count, std::int64_t stride, std::int64_t& left,
            Visit& visit) const {
    const auto take = [&](std::int64_t start, std::int64_t most) {
      const std::int64_t bytes = std::min(most, left);
      left -= bytes;
      if (bytes > 0) visit(start, bytes);
    };
    if (blocks.empty() && stride == size) return take(address + first_byte, count * size);
    for (std::int64_t i = 0; i < count && left > 0; ++i, address += stride) {
      if (blocks.empty()) take(address + first_byte, size);
      for (const Block& block : blocks)
        block.part->walk(address + block.start, block.count, block.stride, left, visit);
    }
  }
};

/// Makes each datatype's map once. One thread at a time may use it.
class TypeMaps {
 public:
  TypeMaps();

  std::shared_ptr<const TypeMap> find(MPI_Datatype type);

 private:
  int key_ = MPI_KEYVAL_INVALID;  // of the attribute in which a derived type keeps its map
  std::vector<std::pair<MPI_Datatype, std::shared_ptr<const TypeMap>>> predefined_;
};

}  // namespace redscope::pmpi
