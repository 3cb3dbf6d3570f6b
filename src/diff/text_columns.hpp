#pragma once

#include <optional>

#include "analysis/files/text_diff.hpp"
#include "src/input/text_layout.hpp"

namespace redscope {

/// A table's numbers go by its header. In any other text, a column is one place in the lines that
/// have the same words. It is named by the heading above it, or by the words before it.
TextColumns columns_of(const Printout& text, const std::optional<TextLayout>& table);

}  // namespace redscope
