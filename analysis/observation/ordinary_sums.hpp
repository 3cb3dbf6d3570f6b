#pragma once

#include "analysis/observation/ledger.hpp"
#include "reducers/mpi/rows.hpp"

namespace redscope {

/// Some sums of one call over all its ranks. A column is a real number, or half of a complex one.
struct SumColumns {
  Rows operands;
  Rows results;  ///< a row for each rank that must have these results
  bool is_double = true;
  bool rounds_to_nearest = true;
  std::size_t first_position = 0;  ///< that of column 0 in the call
  double weight = 1;               ///< of each sum in the histogram
};

/// No vector has more columns than this.
inline constexpr std::size_t kMostSumLanes = 8;

/// A sum is ordinary if it is finite and legal, if all ranks have the same result, and if it would
/// replace neither of the site's kept sums. Nearly all are, and vectors can measure those.
///
/// Records the columns from `first` on, as Measurement would, until a vector of them holds one that
/// may not be ordinary, or would pass `end`. Returns the first column that it has not recorded.
/// Needs the default floating-point environment.
std::size_t record_ordinary_sums(const SumColumns& sums, std::size_t first, std::size_t end,
                                 Site& site, TracedCall& traced);

}  // namespace redscope
