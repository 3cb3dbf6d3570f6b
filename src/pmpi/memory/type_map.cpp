#include "src/pmpi/memory/type_map.hpp"

#include "src/pmpi/memory/datatype_fields.hpp"

namespace redscope::pmpi {
namespace {

using SharedMap = std::shared_ptr<const TypeMap>;

/// Drops the blocks of a map that has no gap, so that it is walked in one step.
SharedMap simplified(TypeMap map) {
  std::erase_if(map.blocks, [](const auto& block) { return block.count * block.part->size == 0; });
  bool is_dense = true;
  std::int64_t end = 0;
  for (const TypeMap::Block& block : map.blocks) {
    const TypeMap& part = *block.part;
    const std::int64_t start = block.start + part.first_byte;
    map.is_known &= part.is_known;
    is_dense &= part.blocks.empty() && (block.count == 1 || block.stride == part.size) &&
                (&block == map.blocks.data() || start == end);
    end = start + block.count * part.size;
  }
  if (is_dense && map.is_known && !map.blocks.empty()) {
    map.first_byte = end - map.size;
    map.blocks = {};
  }
  return std::make_shared<const TypeMap>(std::move(map));
}

SharedMap map_of_block(const TypeMap::Block& block) {
  return simplified({.size = block.count * block.part->size, .blocks = {block}});
}

SharedMap map_of_bytes(std::int64_t bytes) { return simplified({.size = bytes, .blocks = {}}); }

TypeMap::Block subarray_block(const TypeContents& contents, SharedMap part) {
  const std::vector<MPI_Count>& numbers = contents.numbers;
  const std::size_t dimensions = (numbers.size() - 2) / 3;
  const MPI_Count* const sizes = &numbers[contents.has_large_counts ? 0 : 1];
  std::int64_t stride = part->extent;
  for (std::size_t i = 0; i < dimensions; ++i) {
    const std::size_t axis = numbers.back() == MPI_ORDER_C ? dimensions - 1 - i : i;
    part = map_of_block(
        {sizes[2 * dimensions + axis] * stride, sizes[dimensions + axis], stride, part});
    stride *= sizes[axis];
  }
  return {0, 1, 0, part};
}

SharedMap new_type_map(MPI_Datatype type) {
  MPI_Count size = 0;
  MPI_Count lower_bound = 0;
  MPI_Count extent = 0;
  MPI_Count first_byte = 0;
  MPI_Count span = 0;
  PMPI_Type_size_x(type, &size);
  PMPI_Type_get_extent_x(type, &lower_bound, &extent);
  PMPI_Type_get_true_extent_x(type, &first_byte, &span);
  TypeMap map{size, extent, first_byte, span, {}};
  if (!is_derived(type)) {
    constexpr std::int64_t kInt = sizeof(int);  // only a pair such as MPI_SHORT_INT has a gap
    if (size < span)
      map.blocks = {{0, 1, 0, map_of_bytes(size - kInt)}, {span - kInt, 1, 0, map_of_bytes(kInt)}};
    return simplified(std::move(map));
  }

  const TypeContents contents(type);
  const MPI_Count* const numbers = contents.numbers.data();
  std::vector<SharedMap> parts;
  for (MPI_Datatype part : contents.parts) parts.push_back(new_type_map(part));
  if (size == 0) return simplified(std::move(map));
  const SharedMap& old = parts.front();
  const auto add_vector = [&](std::int64_t unit) {
    map.blocks = {
        {0, numbers[0], numbers[2] * unit, map_of_block({0, numbers[1], old->extent, old})}};
  };
  const auto add_list = [&](bool has_one_length, std::int64_t unit) {
    const MPI_Count* const starts = numbers + 1 + (has_one_length ? 1 : numbers[0]);
    for (std::size_t i = 0; i < static_cast<std::size_t>(numbers[0]); ++i) {
      const SharedMap& part = parts.size() == 1 ? old : parts[i];
      map.blocks.push_back(
          {starts[i] * unit, numbers[has_one_length ? 1 : 1 + i], part->extent, part});
    }
  };
  switch (contents.combiner) {
    case MPI_COMBINER_DUP:
    case MPI_COMBINER_RESIZED: map.blocks = {{0, 1, 0, old}}; break;
    case MPI_COMBINER_CONTIGUOUS: map.blocks = {{0, numbers[0], old->extent, old}}; break;
    case MPI_COMBINER_VECTOR: add_vector(old->extent); break;
    case MPI_COMBINER_HVECTOR: add_vector(1); break;
    case MPI_COMBINER_INDEXED: add_list(false, old->extent); break;
    case MPI_COMBINER_INDEXED_BLOCK: add_list(true, old->extent); break;
    case MPI_COMBINER_HINDEXED:
    case MPI_COMBINER_STRUCT: add_list(false, 1); break;
    case MPI_COMBINER_HINDEXED_BLOCK: add_list(true, 1); break;
    case MPI_COMBINER_SUBARRAY: map.blocks = {subarray_block(contents, old)}; break;
    default: map.is_known = false;
  }
  return simplified(std::move(map));
}

}  // namespace

TypeMaps::TypeMaps() {
  const auto on_delete = [](MPI_Datatype, int, void* attribute, void*) {
    delete static_cast<SharedMap*>(attribute);
    return MPI_SUCCESS;
  };
  PMPI_Type_create_keyval(MPI_TYPE_NULL_COPY_FN, on_delete, &key_, nullptr);
}

SharedMap TypeMaps::find(MPI_Datatype type) {
  for (const auto& [handle, map] : predefined_) {
    if (handle == type) return map;
  }
  if (!is_derived(type)) return predefined_.emplace_back(type, new_type_map(type)).second;
  SharedMap* attribute = nullptr;
  int is_set = 0;
  PMPI_Type_get_attr(type, key_, &attribute, &is_set);
  if (is_set == 0) {
    attribute = new SharedMap(new_type_map(type));
    PMPI_Type_set_attr(type, key_, attribute);
  }
  return *attribute;
}

}  // namespace redscope::pmpi
