#pragma once

#include <memory>

#include "src/input/fields/stored_array.hpp"

namespace redscope {

/// Makes a variable of each member of each array, and applies the attributes that say how to read
/// one: _FillValue, missing_value, valid_range, valid_min, valid_max, scale_factor, add_offset and
/// _Unsigned. `path` is for messages.
std::unique_ptr<FieldFile> fields_of(std::string path, StoredFile file);

}  // namespace redscope
