#pragma once

#include <span>

#include "analysis/compare/field_gap.hpp"
#include "analysis/files/files_result.hpp"

namespace redscope {

/// Measures how far the elements of two arrays differ, in memory that does not grow with them.
class GapMeter {
 public:
  /// Of each side's numbers; none for whole numbers and for text.
  using Types = std::array<std::optional<FloatType>, 2>;

  /// `rules` must outlive it.
  GapMeter(const Shape64& shape, const DiffRules& rules, Types types = {});

  void add_pair(const Shape64& index, long double a, long double b);

  /// As `add_pair` for each element of the box, but in vectors.
  void add_block(const FieldBox& box, std::span<const double> a, std::span<const double> b);

  /// Fills in the item's counts and gaps, and makes its outcome as bad as they are.
  void describe(ComparedItem& item) const;

  static double relative_gap(long double a, long double b);

 private:
  /// The pairs whose gap is over one tolerance.
  struct Tally {
    double abs_tol = 0;
    double rel_tol = 0;
    ElementGaps gaps = {};
    std::vector<IndexRanges> axes = {};
  };

  void add_gap(const Shape64& index, long double a, long double b);
  void note_extremes(Tally& tally, const Shape64& index, long double a, long double b) const;
  void add_components(FieldBox box, std::span<const double> a, std::span<const double> b);
  void add_rows(Tally& tally, const FieldBox& box, std::span<const double> a,
                std::span<const double> b);
  void add_row(Tally& tally, const Shape64& start, std::span<const double> a,
               std::span<const double> b);
  void fold_columns(Tally& tally, Shape64 start, std::size_t length);

  Shape64 shape_;
  Tiling tiling_;
  const DiffRules* rules_;
  Types types_;
  std::vector<Tally> tallies_;  // with no tolerance, and then with the user's if there is one
  std::uint64_t elements_ = 0;
  std::uint64_t nans_ = 0;
  std::uint64_t zero_signs_ = 0;
  double largest_ = 0;
  std::size_t row_axis_ = 0;  // of the present block
  // By column, for the rows since the last `fold_columns`. Those lie in the same tiles.
  std::vector<double> column_relative_;
  std::vector<double> column_squares_;
};

}  // namespace redscope
