#pragma once

#include "src/compiler/plugin/gcc.hpp"

namespace redscope::plugin {

/// Has each floating-point statement report to the runtime. It runs before any optimisation, so
/// that all builds of one source have the same statements.
unsigned trace_statements(function* body);

}  // namespace redscope::plugin
