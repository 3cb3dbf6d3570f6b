#include "src/input/fields/open_fields.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <fmt/core.h>

#include <cstdlib>
#include <fstream>
#include <map>
#include <optional>

#include "src/input/fields/foam_fields.hpp"
#include "src/input/fields/own_formats.hpp"
#include "src/input/fields/raw_arrays.hpp"
#include "src/input/fields/stored_fields.hpp"
#include "src/input/formats.hpp"
#include "src/input/vtk/vtk_fields.hpp"
#include "support/characters.hpp"
#include "support/files.hpp"

namespace redscope {
namespace {

enum class FieldFormat { none, npy, classic_netcdf, hdf5, vtk, foam };

/// Of the formats that are read in any order, and so only from a plain file.
FieldFormat signature_of(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  std::string head(8, '\0');
  // HDF5's signature is at 0, or after a user block of 512, 1024, 2048, ... bytes.
  for (std::streamoff at = 0; file.seekg(at); at = std::max<std::streamoff>(512, 2 * at)) {
    file.read(head.data(), 8);
    if (head == "\x89HDF\r\n\x1a\n") return FieldFormat::hdf5;
    if (at > 0) continue;
    if (head.starts_with(kNpyMagic)) return FieldFormat::npy;
    if (head.starts_with("CDF") && contains("\1\2\5", head[3])) return FieldFormat::classic_netcdf;
  }
  return FieldFormat::none;
}

FieldFormat field_format(ByteSource& bytes) {
  const std::string_view head = head_of(bytes);
  if (starts_as_vtk(head)) return FieldFormat::vtk;
  if (starts_as_foam(head)) return FieldFormat::foam;
  return bytes.is_plain_file() ? signature_of(bytes.name()) : FieldFormat::none;
}

/// Turns off HDF5's file locks, which some file systems lack and a writer may still hold. NetCDF
/// offers no way but the environment. That is put back, since the user's program inherits it.
class WithoutFileLocks {
 public:
  WithoutFileLocks() {
    if (const char* const value = std::getenv(kName)) before_ = value;
    setenv(kName, "FALSE", 1);
  }
  ~WithoutFileLocks() {
    if (before_) {
      setenv(kName, before_->c_str(), 1);
    } else {
      unsetenv(kName);
    }
  }
  WithoutFileLocks(const WithoutFileLocks&) = delete;
  WithoutFileLocks& operator=(const WithoutFileLocks&) = delete;

 private:
  static constexpr const char* kName = "HDF5_USE_FILE_LOCKING";
  std::optional<std::string> before_;
};

/// `library` is "HDF5" or "NetCDF". Its module stays loaded.
StoredFile list_with(std::string_view library, const std::string& path) {
  const std::string name = lower_case(library);
  const auto module = installed_file(fmt::format("lib/redscope/{}-reader.so", name));
  if (!std::filesystem::exists(module)) {
    throw UserError(
        fmt::format("{0}: this redscope was built without {1}; install {1} (lib{2}-dev on Debian), "
                    "and build redscope again",
                    path, library, name));
  }
  const WithoutFileLocks unlocked;
  void* const handle = dlopen(module.c_str(), RTLD_LAZY | RTLD_LOCAL);
  void* const entry = handle == nullptr ? nullptr : dlsym(handle, "redscope_list_arrays");
  if (entry == nullptr) {
    throw UserError(fmt::format(
        "{}: the reader of {} does not load; install the library that it was built with: {}", path,
        library, dlerror()));
  }
  StoredFile file;
  try {
    // NetCDF takes some relative paths for URLs.
    const auto place = std::filesystem::absolute(path);
    reinterpret_cast<decltype(&redscope_list_arrays)>(entry)(
        std::filesystem::canonical(place.parent_path()) / place.filename(), file);
  } catch (const UserError& error) {
    throw UserError(fmt::format("{}: cannot be read as {}: {}", path, library, error.what()));
  }
  return file;
}

/// Has a NetCDF-4 file's variables loaded as the HDF5 datasets that they are, where that is
/// quicker.
void borrow_quick_loads(const std::string& path, StoredFile& file) {
  StoredFile datasets;
  try {
    datasets = list_with("HDF5", path);
  } catch (const UserError&) {
    return;  // this NetCDF has the file open under other settings
  }
  std::map<std::string, const StoredArray*> by_name;
  for (const StoredArray& dataset : datasets.arrays) {
    if (dataset.has_quick_load) by_name[dataset.name] = &dataset;
  }
  for (StoredArray& array : file.arrays) {
    const StoredArray* const twin = array.attribute.empty() ? by_name[array.name] : nullptr;
    if (twin != nullptr && twin->shape == array.shape && twin->type.size == array.type.size) {
      array.load = twin->load;
      array.has_quick_load = true;
    }
  }
}

StoredFile list_hdf5_or_netcdf4(const std::string& path) {
  StoredFile file = list_with("HDF5", path);
  if (!file.is_netcdf4) return file;
  const std::size_t count = file.arrays.size();
  const bool has_quick_loads = std::ranges::any_of(file.arrays, &StoredArray::has_quick_load);
  file = {};  // HDF5 refuses to open a file twice with different settings
  file = list_with("NetCDF", path);
  if (has_quick_loads) borrow_quick_loads(path, file);
  if (file.arrays.size() >= count) return file;
  file = {};  // NetCDF passed over a type that it does not know
  return list_with("HDF5", path);
}

}  // namespace

bool is_field_file(ByteSource& bytes) { return field_format(bytes) != FieldFormat::none; }

bool is_field_file(const std::string& path, const RawFormat& raw) {
  std::error_code error;
  if (path == "-" || !std::filesystem::is_regular_file(path, error)) return false;
  try {
    ByteSource bytes(path);
    return is_field_file(bytes) ||
           (raw.type.empty() ? has_records_of_doubles(bytes) : starts_as_binary(bytes));
  } catch (const UserError&) {
    return false;
  }
}

std::unique_ptr<FieldFile> open_fields(ByteSource& bytes, const FieldOptions& options) {
  const std::string& path = bytes.name();
  // A header that is to be skipped does not count.
  const bool is_forced = options.is_for_summing && options.raw.skip_bytes > 0;
  switch (is_forced ? FieldFormat::none : field_format(bytes)) {
    case FieldFormat::npy: return fields_of(path, list_npy(path));
    case FieldFormat::hdf5: return fields_of(path, list_hdf5_or_netcdf4(path));
    case FieldFormat::classic_netcdf:
      require_whole_classic_netcdf(path);
      return fields_of(path, list_with("NetCDF", path));
    case FieldFormat::foam: return open_foam(bytes);
    case FieldFormat::vtk:
      if (auto fields = open_vtk(bytes, {}, options.is_for_summing)) return fields;
      throw bytes.error("its pieces do not fit together into one grid");
    case FieldFormat::none: break;
  }
  if (!options.raw.type.empty())
    return fields_of(path, list_raw(bytes, options.raw, options.is_for_summing));
  if (!options.is_for_summing && has_records_of_doubles(bytes))
    return fields_of(path, list_raw(bytes, {"f64", ""}, false));
  refuse_untyped_records(bytes);
  throw bytes.error("it is not an HDF5, NetCDF, npy, VTK or OpenFOAM file");
}

std::unique_ptr<FieldFile> open_fields(const std::string& path, const FieldOptions& options) {
  const Descriptor readable(path, O_RDONLY | O_NONBLOCK);  // or throws with the cause
  if (!std::filesystem::is_regular_file(path)) throw UserError(path + ": it is not a regular file");
  ByteSource bytes(path);
  return open_fields(bytes, options);
}

}  // namespace redscope
