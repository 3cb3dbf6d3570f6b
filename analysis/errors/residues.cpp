#include "analysis/errors/residues.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "analysis/errors/residues.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace redscope::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

void total_in_lanes(std::span<const double> operands, double scale, std::span<const double> grids,
                    std::span<ResidueTotals> totals) {
  constexpr std::size_t kMostLanes = 8;
  const hn::CappedTag<double, kMostLanes> tag;
  for (std::size_t first = 0; first < grids.size(); first += hn::Lanes(tag)) {
    const std::size_t used = std::min(hn::Lanes(tag), grids.size() - first);
    std::array<double, kMostLanes> lanes{};
    std::copy_n(&grids[first], used, lanes.begin());
    const auto shifter = hn::Mul(hn::LoadU(tag, lanes.data()), hn::Set(tag, 0x1p52));
    const auto half_grid = hn::Mul(hn::LoadU(tag, lanes.data()), hn::Set(tag, 0.5));
    auto others = hn::Zero(tag);
    auto of_ties = others;
    auto ties = others;
    auto squares = others;
    for (const double operand : operands) {
      // As `residue`.
      const auto x = hn::Set(tag, operand * scale);
      const auto size = hn::Abs(x);
      const auto change = hn::IfThenElseZero(
          hn::Lt(size, shifter), hn::Sub(hn::Sub(hn::Add(size, shifter), shifter), size));
      const auto error = hn::Xor(change, hn::Xor(x, size));
      const auto is_tie = hn::Eq(hn::Abs(change), half_grid);
      others = hn::Add(others, hn::IfThenZeroElse(is_tie, error));
      of_ties = hn::Add(of_ties, hn::IfThenElseZero(is_tie, error));
      ties = hn::Add(ties, hn::IfThenElseZero(is_tie, hn::Set(tag, 1)));
      squares = hn::Add(squares, hn::Mul(change, change));
    }
    std::array<std::array<double, kMostLanes>, 4> stored{};
    hn::StoreU(others, tag, stored[0].data());
    hn::StoreU(of_ties, tag, stored[1].data());
    hn::StoreU(ties, tag, stored[2].data());
    hn::StoreU(squares, tag, stored[3].data());
    for (std::size_t i = 0; i < used; ++i)
      totals[first + i] = {stored[0][i], stored[1][i], stored[2][i], stored[3][i]};
  }
}

}  // namespace redscope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace redscope {

HWY_EXPORT(total_in_lanes);

double residue(double x, double grid) {
  const double shifter = grid * 0x1p52;
  const double size = std::abs(x);
  const double change = size < shifter ? ((size + shifter) - shifter) - size : 0;
  return std::copysign(1.0, x) * change;
}

std::vector<ResidueTotals> total_residues(std::span<const double> operands, double scale,
                                          std::span<const double> grids) {
  std::vector<ResidueTotals> totals(grids.size());
  HWY_DYNAMIC_DISPATCH(total_in_lanes)(operands, scale, grids, totals);
  return totals;
}

}  // namespace redscope
#endif
