#include <fmt/core.h>

#include <deque>
#include <filesystem>
#include <set>

#include "src/input/fields/hdf5_chunks.hpp"
#include "src/input/fields/hdf5_contiguous.hpp"
#include "support/user_error.hpp"

namespace redscope {
namespace {

/// Only the dataset that was read last stays open, since each has a chunk cache.
struct OpenHdf5File {
  Hdf5Handle file;
  std::string current_name;
  Hdf5Handle current;
  DeflatedChunks::Cache chunk;

  hid_t dataset(const std::string& name, std::size_t cache_bytes) {
    if (name == current_name) return current;
    const Hdf5Handle access(H5Pcreate(H5P_DATASET_ACCESS));
    hdf5_checked(
        H5Pset_chunk_cache(access, kChunkCacheSlots, cache_bytes, H5D_CHUNK_CACHE_W0_DEFAULT));
    current = Hdf5Handle(H5Dopen2(file, name.c_str(), access));
    current_name = name;
    chunk.corner.clear();
    return current;
  }
};

Shape64 shape_of_space(hid_t space) {
  if (H5Sget_simple_extent_type(space) == H5S_NULL) return {0};
  std::array<hsize_t, H5S_MAX_RANK> extents{};
  const int rank = hdf5_checked(H5Sget_simple_extent_dims(space, extents.data(), nullptr));
  return {extents.begin(), extents.begin() + rank};
}

/// `read` fills a buffer with the elements of `space`.
void read_and_use(const Hdf5MemoryType& type, hid_t space, const std::function<herr_t(void*)>& read,
                  const UseElements& use) {
  std::vector<char> elements(element_count(shape_of_space(space)) * type.layout.size);
  hdf5_checked(read(elements.data()));
  const std::shared_ptr<void> reclaim(nullptr, [&](void*) {
    if (type.layout.has_pointers()) H5Dvlen_reclaim(type.id, space, H5P_DEFAULT, elements.data());
  });
  use(elements.data());
}

void load_box(hid_t dataset, const Hdf5MemoryType& type, const FieldBox& box,
              const UseElements& use) {
  const std::vector<hsize_t> start(box.start.begin(), box.start.end());
  const std::vector<hsize_t> count(box.count.begin(), box.count.end());
  const Hdf5Handle from(H5Dget_space(dataset));
  const Hdf5Handle to(H5Screate_simple(static_cast<int>(count.size()), count.data(), nullptr));
  if (!count.empty()) {
    hdf5_checked(
        H5Sselect_hyperslab(from, H5S_SELECT_SET, start.data(), nullptr, count.data(), nullptr));
  }
  read_and_use(
      type, to, [&](void* into) { return H5Dread(dataset, type.id, to, from, H5P_DEFAULT, into); },
      use);
}

/// For the calls that give a name's length when they get no buffer.
std::string hdf5_name(const std::function<ssize_t(char*, std::size_t)>& get) {
  std::string name(static_cast<std::size_t>(hdf5_checked(get(nullptr, 0))), '\0');
  hdf5_checked(get(name.data(), name.size() + 1));
  return name;
}

/// HDF5 reads fill values in place of a virtual dataset's missing source, and reports nothing.
void require_virtual_sources(hid_t dataset, hid_t creation) {
  namespace fs = std::filesystem;
  const fs::path folder = fs::path(hdf5_name(std::bind_front(H5Fget_name, dataset))).parent_path();
  std::size_t count = 0;
  hdf5_checked(H5Pget_virtual_count(creation, &count));
  for (std::size_t i = 0; i < count; ++i) {
    const fs::path source = hdf5_name(std::bind_front(H5Pget_virtual_filename, creation, i));
    if (source == "." || source.string().find('%') != std::string::npos) continue;  // or a pattern
    if (std::ranges::none_of(std::array{folder / source, folder / source.filename(), source},
                             [](const fs::path& place) { return H5Fis_hdf5(place.c_str()) > 0; })) {
      throw UserError(fmt::format("its source {} is missing", source.string()));
    }
  }
}

bool is_netcdf_atomic(hid_t stored) {
  const std::size_t size = H5Tget_size(stored);
  switch (H5Tget_class(stored)) {
    case H5T_INTEGER: return size <= 8;
    case H5T_FLOAT: return size == 4 || size == 8;
    case H5T_STRING: return size == 1 || H5Tis_variable_str(stored) > 0;
    default: return false;
  }
}

class Hdf5Lister {
 public:
  explicit Hdf5Lister(const std::string& path) {
    open_->file = Hdf5Handle(H5Fopen(path.c_str(), H5F_ACC_RDONLY, H5P_DEFAULT));
  }

  /// Follows hard links first, so that an object is listed under its own name and not an alias.
  StoredFile list() {
    for (hard_links_ = {""}; !hard_links_.empty() || !other_links_.empty();) {
      const bool is_hard = !hard_links_.empty();
      auto& links = is_hard ? hard_links_ : other_links_;
      const std::string name = std::move(links.front());
      links.pop_front();
      is_beyond_netcdf_ |= !is_hard;
      try {
        visit(name, is_hard);
      } catch (const UserError& error) {
        add_unreadable(name, error.what());
        is_beyond_netcdf_ = true;
      }
    }
    for (const hid_t type : user_types_) {  // NetCDF gives each of its own a name
      is_beyond_netcdf_ |= std::ranges::none_of(
          named_types_, [&](hid_t named) { return H5Tequal(type, named) > 0; });
    }
    return {std::move(arrays_), has_netcdf_marks_ && !is_beyond_netcdf_};
  }

 private:
  void visit(const std::string& name, bool is_hard) {
    const std::string path = "/" + name;
    if (!is_hard && H5Oexists_by_name(open_->file, path.c_str(), H5P_DEFAULT) <= 0)
      return add_broken_link(name);
    const Hdf5Handle object(H5Oopen(open_->file, path.c_str(), H5P_DEFAULT));
    H5O_info_t info;
    hdf5_checked(H5Oget_info2(object, &info, H5O_INFO_BASIC));
    if (!seen_.emplace(info.fileno, info.addr).second) {
      is_beyond_netcdf_ = true;
      return;
    }
    if (!is_hard) linked_.push_back(object);
    if (info.type == H5O_TYPE_NAMED_DATATYPE) named_types_.push_back(object);
    if (info.type == H5O_TYPE_GROUP) queue_links(object, name.empty() ? "" : name + "/");
    if (info.type == H5O_TYPE_DATASET) {
      if (is_netcdf_dimension(object)) return;
      add_dataset(object, name);
    }
    std::vector<std::string> attributes;
    const auto collect = [](hid_t, const char* attribute, const H5A_info_t*, void* names) {
      static_cast<std::vector<std::string>*>(names)->emplace_back(attribute);
      return 0;
    };
    hdf5_checked(H5Aiterate2(object, H5_INDEX_NAME, H5_ITER_INC, nullptr, collect, &attributes));
    for (const std::string& attribute : attributes) {
      const bool is_mark = attribute == "_NCProperties" || attribute == "_nc3_strict" ||
                           attribute.starts_with("_Netcdf4");
      has_netcdf_marks_ |= is_mark;
      if (!is_mark && !is_bookkeeping(attribute) && !labels_scale(object, attribute))
        add_attribute(object, name, attribute);
    }
  }

  static bool labels_scale(hid_t object, const std::string& attribute) {
    return (attribute == "CLASS" || attribute == "NAME") && H5Aexists(object, "CLASS") > 0 &&
           H5Tget_class(Hdf5Handle(H5Aget_type(
               Hdf5Handle(H5Aopen(object, attribute.c_str(), H5P_DEFAULT))))) == H5T_STRING;
  }

  /// NetCDF keeps an empty dataset for each dimension that has no variable.
  bool is_netcdf_dimension(hid_t dataset) {
    if (H5Aexists(dataset, "NAME") <= 0) return false;
    const Hdf5Handle label(H5Aopen(dataset, "NAME", H5P_DEFAULT));
    const Hdf5MemoryType type = memory_type_for(Hdf5Handle(H5Aget_type(label)));
    const Hdf5Handle space(H5Aget_space(label));
    if (element_count(shape_of_space(space)) != 1) return false;
    bool is_dimension = false;
    read_and_use(type, space, std::bind_front(H5Aread, label, type.id), [&](const char* text) {
      is_dimension = std::string_view(text, type.layout.size)
                         .starts_with("This is a netCDF dimension but not");
    });
    has_netcdf_marks_ |= is_dimension;
    return is_dimension;
  }

  void queue_links(hid_t group, const std::string& prefix) {
    using Links = std::vector<std::pair<std::string, bool>>;
    Links links;
    const auto collect = [](hid_t, const char* name, const H5L_info_t* link, void* found) {
      static_cast<Links*>(found)->emplace_back(name, link->type == H5L_TYPE_HARD);
      return 0;
    };
    hdf5_checked(H5Literate(group, H5_INDEX_NAME, H5_ITER_INC, nullptr, collect, &links));
    for (const auto& [name, is_hard] : links) {
      auto& queue = is_hard ? hard_links_ : other_links_;
      queue.push_back(prefix + name);
    }
  }

  void add_dataset(hid_t dataset, const std::string& name) {
    const Hdf5Handle stored(H5Dget_type(dataset));
    const Hdf5MemoryType type = memory_type_for(stored);
    if (!is_netcdf_atomic(stored)) user_types_.push_back(stored);
    const Hdf5Handle creation(H5Dget_create_plist(dataset));
    StoredArray array;
    array.name = name;
    array.shape = shape_of_space(Hdf5Handle(H5Dget_space(dataset)));
    array.type = type.layout;
    if (H5Pget_layout(creation) == H5D_VIRTUAL) require_virtual_sources(dataset, creation);
    if (H5Pget_layout(creation) == H5D_CHUNKED) {
      std::array<hsize_t, H5S_MAX_RANK> chunk{};
      const int rank = hdf5_checked(H5Pget_chunk(creation, H5S_MAX_RANK, chunk.data()));
      array.chunk.assign(chunk.begin(), chunk.begin() + rank);
      if (array.chunk.size() != array.shape.size() || element_count(array.chunk) == 0)
        throw UserError("its chunks are damaged");
    }
    H5D_fill_value_t fill{};
    hdf5_checked(H5Pfill_value_defined(creation, &fill));
    if (fill == H5D_FILL_VALUE_USER_DEFINED && !type.layout.has_pointers()) {
      array.fill.resize(type.layout.size);
      hdf5_checked(H5Pget_fill_value(creation, type.id, array.fill.data()));
    }
    const std::size_t cache = chunk_cache_bytes(array, H5Pget_nfilters(creation) > 0);
    const auto chunks = DeflatedChunks::of(dataset, type.id, array);
    const auto contiguous = ContiguousDataset::of(open_->file, dataset, type.id, array);
    array.has_quick_load = chunks || contiguous;
    array.load = [open = open_, name, type, cache, chunks, contiguous](const FieldBox& box,
                                                                       const UseElements& use) {
      if (contiguous && contiguous->load(box, use)) return;
      const hid_t opened = open->dataset(name, cache);
      if (!chunks || !chunks->load(opened, box, open->chunk, use)) load_box(opened, type, box, use);
    };
    arrays_.push_back(std::move(array));
  }

  void add_attribute(hid_t object, const std::string& owner, const std::string& name) {
    const Hdf5Handle attribute(H5Aopen(object, name.c_str(), H5P_DEFAULT));
    const Hdf5Handle stored(H5Aget_type(attribute));
    const Hdf5MemoryType type = memory_type_for(stored);
    if (H5Tget_class(stored) != H5T_STRING && !is_netcdf_atomic(stored))
      user_types_.push_back(stored);
    const Hdf5Handle space(H5Aget_space(attribute));
    StoredArray array;
    array.name = owner;
    array.attribute = name;
    array.shape = shape_of_space(space);
    array.type = type.layout;
    array.load = [open = open_, path = "/" + owner, name, type, space](const FieldBox&,
                                                                       const UseElements& use) {
      const Hdf5Handle again(
          H5Aopen_by_name(open->file, path.c_str(), name.c_str(), H5P_DEFAULT, H5P_DEFAULT));
      read_and_use(type, space, std::bind_front(H5Aread, again, type.id), use);
    };
    arrays_.push_back(std::move(array));
  }

  /// A soft link to nothing hides no data, and is listed as its target's name. An external one
  /// does.
  void add_broken_link(const std::string& name) {
    H5L_info_t link;
    hdf5_checked(H5Lget_info(open_->file, name.c_str(), &link, H5P_DEFAULT));
    if (link.type != H5L_TYPE_SOFT)
      throw UserError("it is a link into another file, whose target is missing");
    std::string target(link.u.val_size, '\0');
    hdf5_checked(H5Lget_val(open_->file, name.c_str(), target.data(), target.size(), H5P_DEFAULT));
    add_text(name, target.size()).load = [target](const FieldBox&, const UseElements& use) {
      use(target.data());
    };
  }

  /// The rest of the file can still be read, so the fault waits until this object is wanted.
  void add_unreadable(const std::string& name, const std::string& cause) {
    if (name.empty()) throw UserError(cause);
    add_text(name, 1).load = [cause](const FieldBox&, const UseElements&) {
      throw UserError(cause);
    };
  }

  StoredArray& add_text(const std::string& name, std::size_t size) {
    StoredArray& array = arrays_.emplace_back();
    array.name = name;
    array.type = StoredType::of({StoredMember::Kind::text, size});
    return array;
  }

  std::shared_ptr<OpenHdf5File> open_ = std::make_shared<OpenHdf5File>();
  std::vector<StoredArray> arrays_;
  std::deque<std::string> hard_links_;
  std::deque<std::string> other_links_;
  std::set<std::pair<unsigned long, haddr_t>>
      seen_;                        ///< the number of a file, and an address in it
  std::vector<Hdf5Handle> linked_;  ///< a file keeps its number only while it is open
  std::vector<Hdf5Handle> named_types_;
  std::vector<Hdf5Handle> user_types_;
  bool has_netcdf_marks_ = false;
  /// NetCDF lists an alias twice, never leaves a cycle, and misreads types that it does not write.
  bool is_beyond_netcdf_ = false;
};

}  // namespace
}  // namespace redscope

void redscope_list_arrays(const std::string& path, redscope::StoredFile& file) {
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  file = redscope::Hdf5Lister(path).list();
}
