#pragma once

#include <functional>

#include "analysis/compare/field_file.hpp"
#include "support/mapping.hpp"

namespace redscope {

/// Divides an array along its two longest axes into tiles, for which differences are kept. So a
/// field of any size takes little memory, and has a picture.
struct Tiling {
  struct Axis {
    std::size_t dimension = 0;
    std::uint64_t length = 1;
    std::uint64_t tiles = 1;
  };

  explicit Tiling(const Shape64& shape);

  [[nodiscard]] std::size_t count() const { return rows.tiles * columns.tiles; }
  [[nodiscard]] std::size_t tile_of(const Shape64& index) const;

  /// The first index along an axis that is past the tile of `index`, or more if there is none.
  [[nodiscard]] std::uint64_t end_of_tile(std::size_t dimension, std::uint64_t index) const;

  Axis rows;
  Axis columns;
};

struct ElementGap {
  Shape64 index;
  double reference = 0;
  double value = 0;

  /// Infinite if one is not finite, or is the fill value.
  [[nodiscard]] double absolute() const;
  /// Over the larger of the two sizes, so at most 2.
  [[nodiscard]] double relative() const;
};

/// How far a variable is from the same variable of the reference run.
struct FieldGap {
  std::uint64_t elements = 0;    ///< that hold data
  std::uint64_t differing = 0;   ///< of those
  double largest = 0;            ///< finite size in the reference
  ElementGap worst;              ///< by the relative difference
  ElementGap widest;             ///< by the absolute difference
  std::vector<double> absolute;  ///< the largest difference in each tile; none if nothing differs
  std::vector<double> relative;
  std::vector<ElementGap> widest_in_tile;  ///< of one run; it is not saved
  std::vector<ElementGap> worst_in_tile;
  double net = 0;  ///< the sum of its differences, with their signs

  void add(const ElementGap& element, const Tiling& tiling);

  /// Keeps the larger of each figure.
  void widen(const FieldGap& other);
};

void map_value(Mapping& json, ElementGap& gap);
void map_value(Mapping& json, FieldGap& gap);

struct OpenVariable {
  FieldFile& file;
  std::size_t index;

  [[nodiscard]] const FieldVariable& variable() const { return file.variables()[index]; }
};

using VisitBlocks =
    std::function<void(const FieldBox&, std::span<const double>, std::span<const double>)>;

/// Reads two variables block by block. If their first axes differ in length, it stops at the
/// shorter.
void for_each_block(OpenVariable reference, OpenVariable other, const VisitBlocks& visit);

std::uint64_t elements_in(const FieldBox& box);

/// The index of the element that comes at `place` in a box. `index` must have its axes.
void set_index(Shape64& index, const FieldBox& box, std::uint64_t place);

/// Calls `visit` for each element of two variables of one shape that differs by more than
/// `abs_tol`. Zeros of either sign are the same, and so are NaNs. Returns only `elements` and
/// `largest`.
FieldGap for_each_difference(OpenVariable reference, OpenVariable other, double abs_tol,
                             const std::function<void(const ElementGap&)>& visit);

/// "[3, 14]"; empty for a scalar.
std::string index_text(const Shape64& index);

/// The shortest text that reads back as the element.
std::string element_text(double value, FloatType type);

/// The whole digits that agree at a relative gap, from 0 to 19.
int digits_at(double relative);

}  // namespace redscope
