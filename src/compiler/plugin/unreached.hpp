#pragma once

#include "src/compiler/plugin/facts.hpp"

// The sums that the plugin cannot reach. They are only listed, or noted when they run.

namespace redscope::plugin {

/// Those of Fortran's library, those made by fma, and those behind a call under a lock.
void note_unreached_sums(const std::vector<gimple*>& statements, const Facts& facts, Sums& sums);

/// For a sum that was not found to be over an index array, since a call may hide one.
void note_hidden_index(const Chain& chain, Sums& sums);
void note_hidden_index(const Update& update, Sums& sums);

}  // namespace redscope::plugin
