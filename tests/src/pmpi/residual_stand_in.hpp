#pragma once

#include <vector>

#include "src/compiler/runtime/operands.hpp"

// Stands in for the runtime of redscope compile, with a table of residuals by address. The
// functions have C's names, for Fortran.

extern "C" {

/// Makes the float or double of `bytes` bytes at `total` a total.
void set_residual(const void* total, int bytes, double amount);

/// NaN if there is no total at that address.
double residual_of(const void* total);

void drop_residual(const void* total);
void clear_residuals();
}

inline std::vector<redscope::compiled::Doubt> stand_in_doubts;
