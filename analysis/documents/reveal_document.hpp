#pragma once

#include <string_view>

#include "analysis/reveal/reveal.hpp"
#include "support/document.hpp"

namespace redscope {

/// `call` is the MPI function that was probed, and `shape` what it was given.
Json reveal_document(std::string_view call, ElementType type, const CallShape& shape,
                     const Revelation& found, const RunRecord& run);

}  // namespace redscope
