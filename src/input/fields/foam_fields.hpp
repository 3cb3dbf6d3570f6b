#pragma once

#include <memory>

#include "analysis/compare/field_file.hpp"
#include "src/input/byte_source.hpp"

namespace redscope {

/// Whether the first bytes have OpenFOAM's header, with the class of a field or a list of numbers.
bool starts_as_foam(std::string_view head);

/// Each entry is a variable, such as "internalField" or "boundaryField/inlet/value". A file that is
/// only a list, such as a mesh's points, has the variable "list".
std::unique_ptr<FieldFile> open_foam(ByteSource& bytes);

}  // namespace redscope
