#include <netcdf.h>

#include <cstring>
#include <memory>
#include <optional>

#include "src/input/fields/stored_array.hpp"
#include "support/user_error.hpp"

namespace redscope {
namespace {

using Kind = StoredMember::Kind;
using NetcdfName = std::array<char, NC_MAX_NAME + 1>;

constexpr float kPreemption = 0.75;  // the library's default for chunk caches

void netcdf_check(int status) {
  if (status == NC_NOERR) return;
  const std::string cause = nc_strerror(status);
  const bool lacks_filter = cause.find("Filter error") != std::string::npos;
  throw UserError(
      lacks_filter ? cause + "; set HDF5_PLUGIN_PATH to the folder of the filter's plugin" : cause);
}

class OpenNetcdfFile {
 public:
  explicit OpenNetcdfFile(const std::string& path) {
    // Any size but its default keeps NetCDF from resizing caches itself; see shadows_dimension.
    netcdf_check(nc_set_chunk_cache(8 << 20, kChunkCacheSlots, kPreemption));
    netcdf_check(nc_open(path.c_str(), NC_NOWRITE, &id_));
  }
  ~OpenNetcdfFile() { nc_close(id_); }
  OpenNetcdfFile(const OpenNetcdfFile&) = delete;
  OpenNetcdfFile& operator=(const OpenNetcdfFile&) = delete;

  [[nodiscard]] int id() const { return id_; }

  /// Each variable has a chunk cache. Only the one that is being read keeps its own.
  void cache_only(int group, int variable, std::size_t bytes) {
    if (cached_ == std::pair(group, variable)) return;
    if (cached_)
      netcdf_check(nc_set_var_chunk_cache(cached_->first, cached_->second, 1, 1, kPreemption));
    netcdf_check(nc_set_var_chunk_cache(group, variable, bytes, kChunkCacheSlots, kPreemption));
    cached_ = {group, variable};
  }

 private:
  int id_ = 0;
  std::optional<std::pair<int, int>> cached_;
};

StoredType netcdf_layout(int group, nc_type type);

StoredType netcdf_compound(int group, nc_type type, std::size_t size, std::size_t members) {
  StoredType record{size, {}};
  for (int i = 0; i < static_cast<int>(members); ++i) {
    NetcdfName name{};
    std::size_t offset = 0;
    nc_type member = NC_NAT;
    int rank = 0;
    std::array<int, NC_MAX_VAR_DIMS> extents{};
    netcdf_check(nc_inq_compound_field(group, type, i, name.data(), &offset, &member, &rank,
                                       extents.data()));
    StoredType part = netcdf_layout(group, member);
    part.repeat({extents.begin(), extents.begin() + rank});
    record.insert(name.data(), offset, part);
  }
  return record;
}

StoredType netcdf_layout(int group, nc_type type) {
  std::size_t size = 0;
  netcdf_check(nc_inq_type(group, type, nullptr, &size));
  switch (type) {
    case NC_FLOAT: return StoredType::of({Kind::real, size, FloatType::f32});
    case NC_DOUBLE: return StoredType::of({Kind::real, size});
    case NC_BYTE:
    case NC_SHORT:
    case NC_INT:
    case NC_INT64: return StoredType::of({Kind::signed_integer, size});
    case NC_UBYTE:
    case NC_USHORT:
    case NC_UINT:
    case NC_UINT64: return StoredType::of({Kind::unsigned_integer, size});
    case NC_CHAR: return StoredType::of({Kind::text, size});
    case NC_STRING: return StoredType::of({Kind::c_string, size});
    default: break;
  }
  nc_type base = NC_NAT;
  std::size_t members = 0;
  int family = 0;
  netcdf_check(nc_inq_user_type(group, type, nullptr, &size, &base, &members, &family));
  switch (family) {
    case NC_ENUM: return netcdf_layout(group, base);
    case NC_VLEN: return StoredType::sequence_of(netcdf_layout(group, base));
    case NC_COMPOUND: return netcdf_compound(group, type, size, members);
    default: return StoredType::of({Kind::bytes, size});
  }
}

template <class T>
std::vector<char> bytes_of_fill(T value) {
  std::vector<char> bytes(sizeof value);
  std::memcpy(bytes.data(), &value, sizeof value);
  return bytes;
}

/// The User's Guide advises against assuming one for bytes, which have few values to spare.
std::vector<char> default_fill(nc_type type) {
  switch (type) {
    case NC_SHORT: return bytes_of_fill<std::int16_t>(NC_FILL_SHORT);
    case NC_USHORT: return bytes_of_fill<std::uint16_t>(NC_FILL_USHORT);
    case NC_INT: return bytes_of_fill<std::int32_t>(NC_FILL_INT);
    case NC_UINT: return bytes_of_fill<std::uint32_t>(NC_FILL_UINT);
    case NC_INT64: return bytes_of_fill<std::int64_t>(NC_FILL_INT64);
    case NC_UINT64: return bytes_of_fill<std::uint64_t>(NC_FILL_UINT64);
    case NC_FLOAT: return bytes_of_fill<float>(NC_FILL_FLOAT);
    case NC_DOUBLE: return bytes_of_fill<double>(NC_FILL_DOUBLE);
    default: return {};
  }
}

/// Frees the strings and sequences that NetCDF allocated. Before 4.9 it has no call for that.
void free_pointers(const std::vector<StoredMember>& members, std::size_t size, const char* elements,
                   std::size_t count) {
  for (const StoredMember& member : members) {
    if (!member.is_pointer()) continue;
    const std::size_t repeats = element_count(member.shape);
    for (std::size_t i = 0; i < count * repeats; ++i) {
      const char* place = elements + i / repeats * size + member.offset;
      for (std::size_t axis = 0, rest = i % repeats; axis < member.shape.size();
           rest /= member.shape[axis++]) {
        place += rest % member.shape[axis] * member.strides[axis];
      }
      if (member.kind == Kind::c_string) {
        char* text = nullptr;
        std::memcpy(&text, place, sizeof text);
        nc_free_string(1, &text);
      } else {
        nc_vlen_t sequence{};
        std::memcpy(&sequence, place, sizeof sequence);
        free_pointers(member.items, member.item_size, static_cast<char*>(sequence.p), sequence.len);
        nc_free_vlen(&sequence);
      }
    }
  }
}

/// `get` fills a buffer with `count` elements.
void get_and_use(const StoredType& type, std::size_t count, const std::function<int(void*)>& get,
                 const UseElements& use) {
  // Zeros are needed only where an element may be left unwritten, as a null string is.
  const auto elements = type.members.size() == 1 && type.members[0].is_number()
                            ? std::make_unique_for_overwrite<char[]>(count * type.size)
                            : std::make_unique<char[]>(count * type.size);
  netcdf_check(get(elements.get()));
  use(elements.get());
  free_pointers(type.members, type.size, elements.get(), count);
}

/// When the cache of a variable that is named like a dimension is resized, NetCDF 4.9.0 reopens
/// the dimension in its place, and reads zeros.
bool shadows_dimension(int group, int variable) {
  NetcdfName name{};
  int dimension = 0;
  netcdf_check(nc_inq_varname(group, variable, name.data()));
  return nc_inq_dimid(group, name.data(), &dimension) == NC_NOERR;
}

class NetcdfLister {
 public:
  explicit NetcdfLister(const std::string& path) : open_(std::make_shared<OpenNetcdfFile>(path)) {}

  StoredFile list() {
    add_group(open_->id(), "");
    return {std::move(arrays_)};
  }

 private:
  static std::vector<int> ids_from(int (*inquire)(int, int*, int*), int group) {
    int count = 0;
    netcdf_check(inquire(group, &count, nullptr));
    std::vector<int> ids(static_cast<std::size_t>(count));
    netcdf_check(inquire(group, &count, ids.data()));
    return ids;
  }

  void add_group(int group, const std::string& path) {
    const std::string prefix = path.empty() ? "" : path + "/";
    NetcdfName name{};
    add_attributes(group, NC_GLOBAL, path);
    for (const int variable : ids_from(nc_inq_varids, group)) {
      netcdf_check(nc_inq_varname(group, variable, name.data()));
      add_variable(group, variable, prefix + name.data());
      add_attributes(group, variable, prefix + name.data());
    }
    for (const int child : ids_from(nc_inq_grps, group)) {
      netcdf_check(nc_inq_grpname(child, name.data()));
      add_group(child, prefix + name.data());
    }
  }

  void add_variable(int group, int variable, const std::string& name) {
    nc_type type = NC_NAT;
    int rank = 0;
    netcdf_check(nc_inq_var(group, variable, nullptr, &type, &rank, nullptr, nullptr));
    std::vector<int> dimensions(static_cast<std::size_t>(rank));
    netcdf_check(nc_inq_vardimid(group, variable, dimensions.data()));
    StoredArray& array = arrays_.emplace_back();
    array.name = name;
    array.type = netcdf_layout(group, type);
    array.fill = default_fill(type);
    for (const int dimension : dimensions) {
      std::size_t length = 0;
      netcdf_check(nc_inq_dimlen(group, dimension, &length));
      array.shape.push_back(length);
    }
    int storage = NC_CONTIGUOUS;
    std::vector<std::size_t> chunk(dimensions.size());
    netcdf_check(nc_inq_var_chunking(group, variable, &storage, chunk.data()));
    std::size_t cache = 0;
    if (storage == NC_CHUNKED) {
      array.chunk.assign(chunk.begin(), chunk.end());
      unsigned filter = 0;
      std::size_t parameters = 0;
      nc_inq_var_filter(group, variable, &filter, &parameters,
                        nullptr);  // may fail if there is none
      if (!shadows_dimension(group, variable)) cache = chunk_cache_bytes(array, filter != 0);
    }
    array.load = [open = open_, group, variable, cache, layout = array.type](
                     const FieldBox& box, const UseElements& use) {
      if (cache > 0) open->cache_only(group, variable, cache);
      const std::vector<std::size_t> start(box.start.begin(), box.start.end());
      const std::vector<std::size_t> count(box.count.begin(), box.count.end());
      get_and_use(layout, element_count(box.count),
                  std::bind_front(nc_get_vara, group, variable, start.data(), count.data()), use);
    };
  }

  void add_attributes(int group, int variable, const std::string& owner) {
    int count = 0;
    netcdf_check(nc_inq_varnatts(group, variable, &count));
    for (int i = 0; i < count; ++i) {
      NetcdfName name{};
      nc_type type = NC_NAT;
      std::size_t length = 0;
      netcdf_check(nc_inq_attname(group, variable, i, name.data()));
      if (is_bookkeeping(name.data())) continue;
      netcdf_check(nc_inq_att(group, variable, name.data(), &type, &length));
      StoredArray& array = arrays_.emplace_back();
      array.name = owner;
      array.attribute = name.data();
      array.type =
          type == NC_CHAR ? StoredType::of({Kind::text, length}) : netcdf_layout(group, type);
      if (type != NC_CHAR && length != 1) array.shape = {length};
      array.load = [open = open_, group, variable, name = array.attribute, layout = array.type](
                       const FieldBox& box, const UseElements& use) {
        get_and_use(layout, element_count(box.count),
                    std::bind_front(nc_get_att, group, variable, name.c_str()), use);
      };
    }
  }

  std::shared_ptr<OpenNetcdfFile> open_;
  std::vector<StoredArray> arrays_;
};

}  // namespace
}  // namespace redscope

void redscope_list_arrays(const std::string& path, redscope::StoredFile& file) {
  file = redscope::NetcdfLister(path).list();
}
