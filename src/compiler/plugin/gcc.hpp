#pragma once

// GCC's headers forbid names that the standard ones use, and each relies on those before it.

#include <cxxabi.h>
#include <fnmatch.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <ranges>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <unordered_map>
#include <utility>
#include <vector>

#include "analysis/trace/trace_format.hpp"
#include "src/compiler/loop_runtime/schedule.hpp"
#include "src/compiler/runtime/abi.hpp"

// clang-format off
#include <gcc-plugin.h>
#include <backend.h>
#include <target.h>
#include <tree.h>
#include <gimple.h>
#include <tree-pass.h>
#include <ssa.h>
#include <cgraph.h>
#include <context.h>
#include <diagnostic-core.h>
#include <langhooks.h>
#include <alias.h>
#include <calls.h>
#include <fold-const.h>
#include <stor-layout.h>
#include <attribs.h>
#include <cfganal.h>
#include <cfgloop.h>
#include <cfgloopmanip.h>
#include <cfghooks.h>
#include <internal-fn.h>
#include <tree-eh.h>
#include <gimplify.h>
#include <gimple-iterator.h>
#include <gimple-walk.h>
#include <gimplify-me.h>
#include <tree-cfg.h>
#include <tree-dfa.h>
#include <tree-into-ssa.h>
#include <tree-ssa.h>
#include <tree-ssa-address.h>
#include <tree-ssa-loop.h>
#include <tree-ssa-loop-ivopts.h>
#include <tree-ssa-loop-manip.h>
#include <tree-ssa-loop-niter.h>
#include <tree-scalar-evolution.h>
#include <tree-data-ref.h>
#include <tree-inline.h>
#include <tree-ssanames.h>
#include <varasm.h>
#include <output.h>
// clang-format on

unsigned get_object_alignment(tree);  // its header, builtins.h, would need MPC's

#if __GNUC__ < 12 && !defined(__clang__)
inline void suppress_warning(tree expression) { TREE_NO_WARNING(expression) = 1; }
inline void suppress_warning(gimple* statement) { gimple_set_no_warning(statement, true); }
#endif

namespace redscope::plugin {

using Loop = class ::loop;

}  // namespace redscope::plugin
