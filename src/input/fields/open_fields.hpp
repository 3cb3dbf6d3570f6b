#pragma once

#include <memory>
#include <string>

#include "analysis/compare/field_file.hpp"

namespace redscope {

/// Whether this is a regular file with the signature of HDF5, NetCDF or npy.
bool is_field_file(const std::string& path);

/// Throws a UserError that names the file and the cause. The variable of an npy file is "array".
/// Call it, and use its results, from one thread: NetCDF is not thread-safe, and the environment
/// is changed during the call.
std::unique_ptr<FieldFile> open_fields(const std::string& path);

}  // namespace redscope
