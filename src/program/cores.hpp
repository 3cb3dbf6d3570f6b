#pragma once

#include "src/program/job.hpp"

namespace redscope {

/// The cores that this rank may use without crowding the others on its node; at least 1. It lifts
/// a binding to fewer that the user did not ask for.
unsigned share_of_cores(const Job& job);

/// Tells the user, from the first rank, if so many threads outnumber the cores allowed.
void warn_of_crowding(const Job& job, unsigned threads);

}  // namespace redscope
