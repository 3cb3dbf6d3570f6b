#pragma once

#include "src/compiler/plugin/shadows.hpp"

namespace redscope::plugin {

/// Without optimisation, std::accumulate reaches its sum through a call of std::move.
void fold_moves(function* body);

/// Has the runtime do BLAS's dot, asum and nrm2, and gives `shadows` their results.
void replace_blas(function* body, Editor& editor, Shadows& shadows);

}  // namespace redscope::plugin
