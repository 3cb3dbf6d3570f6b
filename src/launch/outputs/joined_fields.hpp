#pragma once

#include <functional>
#include <memory>

#include "analysis/compare/field_file.hpp"

namespace redscope {

/// Opens a file of variables, or the ranks' files as one. VTK's pieces are put together by where
/// they lie, and may follow the parallel file that names them. Other arrays follow each other along
/// the first index, unless all files hold the same.
std::unique_ptr<FieldFile> open_joined_fields(const std::vector<std::string>& paths);

/// The same, and it reads any other binary file in this format, if that has a type.
std::function<std::unique_ptr<FieldFile>(const std::vector<std::string>&)> opener_of_fields(
    RawFormat raw);

}  // namespace redscope
