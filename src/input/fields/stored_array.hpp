#pragma once

#include <functional>
#include <string>
#include <vector>

#include "analysis/compare/field_file.hpp"

// What each format's reader says of a file. stored_fields.hpp makes a FieldFile of it.
namespace redscope {

inline std::uint64_t element_count(const Shape64& shape) {
  std::uint64_t count = 1;
  for (const std::uint64_t extent : shape) count *= extent;
  return count;
}

/// The step along each axis of a dense array.
inline Shape64 dense_strides(const Shape64& shape, std::uint64_t element,
                             bool is_column_major = false) {
  Shape64 strides(shape.size());
  for (std::size_t i = 0; i < shape.size(); ++i) {
    const std::size_t axis = is_column_major ? i : shape.size() - 1 - i;
    strides[axis] = element;
    element *= shape[axis];
  }
  return strides;
}

/// Whether numbers of this byte order are not in this machine's.
constexpr bool needs_swap(bool is_big_endian) {
  return is_big_endian != (std::endian::native == std::endian::big);
}

/// A part of an element that has no named parts of its own.
struct StoredMember {
  enum class Kind {
    real,
    signed_integer,
    unsigned_integer,
    text,  ///< padded with zeros; of four-byte characters if `is_swapped`
    bytes,
    c_string,   ///< a pointer, which may be null
    sequence,   ///< a length and a pointer to so many `items`, as in hvl_t and nc_vlen_t
    reference,  ///< an address in the file, which says nothing of the data
  };

  Kind kind = Kind::bytes;
  std::size_t size = 0;
  FloatType type = FloatType::f64;  ///< of a real in the file, which may be narrower than `size`
  bool is_swapped = false;          ///< not in this machine's byte order
  std::string suffix{};             ///< such as ".velocity.x"
  std::size_t offset = 0;
  Shape64 shape{};    ///< if it is an array within each element
  Shape64 strides{};  ///< in bytes
  std::vector<StoredMember> items{};
  std::size_t item_size = 0;

  [[nodiscard]] bool is_number() const { return kind <= Kind::unsigned_integer; }
  [[nodiscard]] bool is_text() const { return kind == Kind::text || kind == Kind::c_string; }
  [[nodiscard]] bool is_pointer() const { return kind == Kind::c_string || kind == Kind::sequence; }
};

/// The layout of an element in memory.
struct StoredType {
  std::size_t size = 0;
  std::vector<StoredMember> members;

  static StoredType of(const StoredMember& only) { return {only.size, {only}}; }

  static StoredType sequence_of(const StoredType& item) {
    return of({.kind = StoredMember::Kind::sequence,
               .size = sizeof(std::size_t) + sizeof(void*),
               .items = item.members,
               .item_size = item.size});
  }

  /// Adds a member to a compound. The caller sets `size`.
  void insert(const std::string& name, std::size_t offset, const StoredType& part) {
    for (StoredMember member : part.members) {
      member.suffix.insert(0, "." + name);
      member.offset += offset;
      members.push_back(std::move(member));
    }
  }

  /// Becomes an array of what it was.
  void repeat(const Shape64& shape) {
    const Shape64 strides = dense_strides(shape, size);
    for (StoredMember& member : members) {
      member.shape.insert(member.shape.begin(), shape.begin(), shape.end());
      member.strides.insert(member.strides.begin(), strides.begin(), strides.end());
    }
    size *= element_count(shape);
  }

  [[nodiscard]] bool has_pointers() const {
    return std::ranges::any_of(members, &StoredMember::is_pointer);
  }
};

/// Takes loaded elements, which are dense and last only for the call.
using UseElements = std::function<void(const char*)>;

/// A dataset, variable or attribute.
struct StoredArray {
  std::string name;       ///< of the array, or of the attribute's owner
  std::string attribute;  ///< empty unless this is one
  /// As FieldFile gives them.
  std::vector<std::string> notes;
  Shape64 shape;
  StoredType type;
  Shape64 chunk;  ///< empty if it is contiguous
  bool is_column_major = false;
  bool has_quick_load = false;  ///< one that is faster than its library's
  std::vector<char> fill;  ///< the element that stands for no data, unless _FillValue names one

  /// Loads a box that is not empty; an attribute loads all of itself. A UserError has only the
  /// cause.
  std::function<void(const FieldBox&, const UseElements&)> load;
};

struct StoredFile {
  std::vector<StoredArray> arrays;  ///< an array's attributes follow it directly
  bool is_netcdf4 = false;          ///< set by the reader of HDF5
};

/// The attributes that HDF5 and NetCDF write for their own use.
inline bool is_bookkeeping(std::string_view attribute) {
  return attribute == "DIMENSION_LIST" || attribute == "REFERENCE_LIST" ||
         attribute == "_nc3_strict" || attribute == "_ChunkSizes" ||
         attribute.starts_with("_Netcdf4") || attribute.starts_with("_Quantize");
}

/// The cache for the one array of a file that is being read. A compressed chunk must fit, or each
/// box inside it would unpack it again. The 8 MB is a chosen limit.
inline std::size_t chunk_cache_bytes(const StoredArray& array, bool is_compressed) {
  return std::max<std::size_t>(8 << 20,
                               is_compressed ? element_count(array.chunk) * array.type.size : 0);
}
inline constexpr std::size_t kChunkCacheSlots = 10'007;  // HDF5 advises a prime

}  // namespace redscope

/// What a module exports. A UserError has only the cause.
extern "C" [[gnu::visibility("default")]] void redscope_list_arrays(const std::string& path,
                                                                    redscope::StoredFile& file);
