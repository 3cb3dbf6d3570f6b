#pragma once

#include "analysis/files/item_list.hpp"

namespace redscope {

/// Adds an item for each variable and attribute that either file has.
void diff_fields(FieldFile& a, FieldFile& b, ItemList& items);

}  // namespace redscope
