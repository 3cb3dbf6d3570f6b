#pragma once

#include "plots/any_result.hpp"

namespace redscope {

/// An interposed run, with its parts if it is unfinished and with its frames named.
/// Any other document is opened as it is.
AnyResult open_with_names(const Document& document, const std::string& path);

}  // namespace redscope
