#pragma once

#include "src/compiler/runtime/operands.hpp"

// The lines that have run, and that may still make the results depend on the layout.

namespace redscope::compiled {

/// Copies the texts, since their library may be unloaded. A repeat costs little.
void note_doubt(const Doubt& doubt);

void for_each_doubt(void* context, void (*visit)(void* context, const Doubt&));

/// On standard error, for a process in which no interposer does that.
void print_doubts();

}  // namespace redscope::compiled
