#pragma once

#include "src/launch/settings.hpp"
#include "support/document.hpp"

// Reading debug information and drawing are left to `redscope report`, in a process of its own, to
// keep this library light.

namespace redscope::pmpi {

enum class Printed { nothing, inexact_calls, report };

/// Saves the document, and starts that process if there is anything to print or to draw.
void deliver(const Document& document, const InterposerSettings& settings, Printed printed);

/// Returns once that process has ended.
void await_report();

}  // namespace redscope::pmpi
