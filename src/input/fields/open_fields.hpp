#pragma once

#include <memory>
#include <string>

#include "analysis/compare/field_file.hpp"
#include "src/input/byte_source.hpp"

namespace redscope {

struct FieldOptions {
  RawFormat raw = {};  ///< for a binary file of no other format
  /// The values keep the order of the file, and raw binary has its type whatever it looks like.
  /// Otherwise they are to be compared, and a mesh's points are sorted.
  bool is_for_summing = false;
};

/// Whether this is a regular file of HDF5, NetCDF, npy, VTK or an OpenFOAM field; or any binary
/// file, if `raw` has a type. The last three may be gzipped.
bool is_field_file(const std::string& path, const RawFormat& raw = {});
bool is_field_file(ByteSource& bytes);

/// Throws a UserError that names the file and the cause. docs/input.md names each format's
/// variables. Call it, and use its results, from one thread: NetCDF is not thread-safe, and the
/// environment is changed during the call.
std::unique_ptr<FieldFile> open_fields(const std::string& path, const FieldOptions& options = {});
std::unique_ptr<FieldFile> open_fields(ByteSource& bytes, const FieldOptions& options);

}  // namespace redscope
