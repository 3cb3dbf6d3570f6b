#pragma once

#include <memory>

#include "analysis/compare/field_file.hpp"

namespace redscope {

/// Opens a file of variables, or the ranks' files as one. Their arrays then follow each other along
/// the first index, unless all files hold the same.
std::unique_ptr<FieldFile> open_joined_fields(const std::vector<std::string>& paths);

}  // namespace redscope
