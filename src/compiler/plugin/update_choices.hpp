#pragma once

#include "src/compiler/plugin/facts.hpp"

namespace redscope::plugin {

Choice scatter_add();
Choice merge_from_others();

/// The choice for each update, in their order.
std::vector<Choice> choose_for_updates(const std::vector<Update>& updates, const Facts& facts);

/// The outermost loop without calls in which the update's place stays the same; null if none.
Loop* loop_of_same_total(const Update& update, const Facts& facts);

}  // namespace redscope::plugin
