#pragma once

#include <cstdint>
#include <span>

// The vector code of GapMeter. No figure depends on the width of the vectors.
namespace redscope {

struct BlockSurvey {
  std::uint64_t fills = 0;
  std::uint64_t nans = 0;  ///< that are no fill values
  double largest = 0;      ///< finite size
};

BlockSurvey survey_block(std::span<const double> values);

/// The arrays of `measure_row` need room for this many elements past the row's end.
inline constexpr std::size_t kRowPadding = 8;

/// Of the pairs whose gap is finite and over the tolerance.
struct RowGaps {
  std::uint64_t count = 0;
  double absolute = 0;  ///< the largest
  double relative = 0;
  bool has_odd_pair = false;  ///< one of other bits, whose gap is 0 or not finite
};

/// Also raises each `relative[i]` to the relative gap of pair i, and adds its square to
/// `squares[i]`.
RowGaps measure_row(std::span<const double> a, std::span<const double> b, double abs_tol,
                    double rel_tol, double* relative, double* squares);

}  // namespace redscope
