#pragma once

#include <memory>

#include "analysis/compare/field_file.hpp"
#include "src/input/byte_source.hpp"

namespace redscope {

/// Whether these are the first bytes of a legacy or XML file of a data set.
bool starts_as_vtk(std::string_view head);

/// The pieces that a parallel file such as a .pvtu names, from its folder or absolute. None for any
/// other file, or one that cannot be read.
std::vector<std::string> vtk_pieces_named_by(const std::string& path);

/// Reads `first` and the `others` as the pieces of one data set. If `first` is a parallel file, any
/// `others` stand in for the pieces that it names. Null if they are grids that do not say where
/// they lie. With `keeps_order`, a mesh is not sorted, and cannot be compared.
std::unique_ptr<FieldFile> open_vtk(ByteSource& first, std::span<const std::string> others,
                                    bool keeps_order);

}  // namespace redscope
