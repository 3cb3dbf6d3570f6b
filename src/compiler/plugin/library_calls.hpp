#pragma once

#include "src/compiler/plugin/code.hpp"

namespace redscope::plugin {

/// Without optimisation, std::accumulate reaches its sum through a call of std::move.
void fold_moves(function* body);

/// Of BLAS's dot, asum or nrm2. A program may have its own routine of such a name.
bool has_blas_name(tree function);

/// Whether the callee has such a name, and its arguments too.
bool is_blas_call(gcall* call);

/// For after such a call.
tree blas_residual(Code& code, gcall* call);

}  // namespace redscope::plugin
