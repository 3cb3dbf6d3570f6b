#pragma once

#include <array>
#include <optional>

#include "analysis/compare/field_file.hpp"
#include "analysis/files/index_ranges.hpp"
#include "support/document.hpp"

namespace redscope {

/// What the user lets pass, and leaves out. docs/diff.md describes the options.
struct DiffRules {
  double abs_tol = 0;
  double rel_tol = 0;  ///< of the larger of the two sizes
  bool nan_differs = false;
  bool tells_zeros_apart = false;
  bool ignores_dates = false;
  std::vector<std::string> variables = {};  ///< names or globs; all if there are none
  std::vector<std::string> excluded = {};
  std::vector<std::string> ignored = {};  ///< patterns of lines, variables and files

  [[nodiscard]] bool has_tolerance() const { return abs_tol > 0 || rel_tol > 0; }
};

/// One element on both sides.
struct ElementPair {
  Shape64 index;
  std::array<std::string, 2> values;  ///< as text, since a double may not hold them
  double absolute = 0;                ///< infinite if one is no finite number
  double relative = 0;                ///< over the larger size, so at most 2
  std::optional<double> ulps = {};    ///< of the larger, in the narrower type
};

/// How far some elements differ, and where.
struct ElementGaps {
  std::uint64_t count = 0;
  std::uint64_t not_finite = 0;  ///< of those: NaN, infinite or the fill value on a side
  ElementPair worst;             ///< by the relative gap
  ElementPair widest;            ///< by the absolute gap
  double squares = 0;            ///< of all finite gaps, within the tolerance or not
  std::vector<std::vector<IndexRanges::Range>> ranges;  ///< along each axis
  bool are_ranges_exact = true;
  std::vector<double> tiles;  ///< the largest relative gap in each tile of a Tiling
};

/// A variable, an attribute, a column, or what there is to say of a whole file.
struct ComparedItem {
  enum class Kind { file, variable, attribute, column, lines, bytes };
  enum class Outcome { same, within_tolerance, differs, only_in_a, only_in_b, unreadable };

  Kind kind = Kind::file;
  std::string file = {};  ///< within the folders; empty if two files were given
  std::string name = {};
  Outcome outcome = Outcome::same;
  std::vector<std::string> remarks = {};  ///< such as "shape [3] against [4]"
  Shape64 shape = {};                     ///< of what was compared; a column has its file's lines
  std::uint64_t elements = 0;             ///< compared, but for fill values on both sides
  std::uint64_t differing = 0;            ///< of those, by however little
  std::uint64_t nans = 0;                 ///< NaN on both sides
  std::uint64_t zero_signs = 0;           ///< 0 against -0
  double largest = 0;                     ///< finite size in A
  /// Of the elements beyond the tolerance, or if there are none, of those within it.
  std::optional<ElementGaps> gaps = {};

  /// Notes a difference that has no size, and that no tolerance lets pass.
  void add_mismatch(std::string remark);

  [[nodiscard]] std::string full_name() const;
  [[nodiscard]] std::optional<int> digits() const;             ///< that the worst element keeps
  [[nodiscard]] std::optional<int> digits_of_largest() const;  ///< the widest gap against `largest`
  [[nodiscard]] std::optional<double> rms() const;             ///< of the gaps, over all elements
};

constexpr auto words_of(ComparedItem::Kind) {
  return std::array{"file", "variable", "attribute", "column", "lines", "bytes"};
}

constexpr auto words_of(ComparedItem::Outcome) {
  return std::array{"same", "within-tolerance", "differs", "only-in-a", "only-in-b", "unreadable"};
}

/// Two output files, or two folders of them, held against each other.
struct FilesResult : Result {
  FilesResult() : Result{"diff-files"} {}

  std::array<std::string, 2> paths;
  DiffRules rules;
  std::vector<ComparedItem> items;
  std::vector<std::string> left_out;  ///< by the rules
  std::vector<std::string> remarks;
};

void map_value(Mapping& json, FilesResult& result);

}  // namespace redscope
