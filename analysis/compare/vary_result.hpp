#pragma once

#include "analysis/compare/field_gap.hpp"
#include "analysis/compare/printout.hpp"
#include "analysis/compare/rerun_result.hpp"
#include "analysis/compare/text_lines.hpp"

namespace redscope {

/// What the runs show of a number or a variable.
struct Steadiness {
  bool is_moved = false;   ///< by the order of reductions
  bool is_noise = false;   ///< it differs between two runs of one order
  bool is_timing = false;  ///< and so is not judged

  [[nodiscard]] bool varies() const { return (is_moved || is_noise) && !is_timing; }
};

/// A printed number, over all runs.
struct VariedNumber : Steadiness {
  struct Value {
    std::string text;
    double value = 0;
    std::uint64_t count = 0;
  };

  std::uint32_t line = 0;   ///< of the result's `output`, from 1
  std::uint32_t index = 0;  ///< in its line, from 1
  std::uint32_t column = 0;
  std::uint32_t distinct = 0;
  std::uint32_t digits = 0;
  std::string text;
  double spread = 0;                ///< the greatest value less the least
  std::optional<double> tolerance;  ///< for `check`, if it varies; NaN if too few runs print it
  std::vector<Value> values;        ///< of the worst that vary
};

/// A variable of an HDF5, NetCDF or npy file over all runs, or a whole binary file.
struct VariedData : Steadiness {
  std::string file;
  std::string variable;  ///< empty for a binary file
  Shape64 shape;
  std::string digest;  ///< of a binary file's bytes
  std::string change;  ///< a difference that has no size, such as "missing in some runs"
  FieldGap gap;

  [[nodiscard]] std::string name() const { return variable.empty() ? file : file + ":" + variable; }
  [[nodiscard]] std::uint32_t digits() const;             ///< that its worst element keeps
  [[nodiscard]] std::uint32_t digits_of_largest() const;  ///< against its largest element
};

void map_value(Mapping& json, VariedData& data);

/// A line that only some runs print, or that changes places with the one before it.
struct ChangingLine {
  std::optional<std::uint64_t> line;  ///< if the first run printed it
  std::string text;
  bool is_noise = false;
  bool is_swapped = false;
};

/// How often the runs print lines that have the words of `text`, where that is not the same in all.
struct LineCount {
  std::string source;
  std::string text;
  std::uint64_t least = 0;
  std::uint64_t greatest = 0;
};

/// A copy of a file of variables, as the first run wrote it, for `check` to compare with.
struct KeptFile {
  std::string file;
  std::string copy;  ///< from the folder of the saved result
  std::string digest;
};

/// A program's outputs, and how far each part of them varies: all that `check` needs.
struct Baseline {
  std::vector<TextSource> sources;
  std::vector<std::string> appended;  ///< the files to which each run adds its lines
  TextLines output;                   ///< the first run's lines
  std::vector<VariedNumber> numbers;
  std::vector<VariedData> data;
  std::vector<ChangingLine> changing_lines;
  std::vector<LineCount> line_counts;
  std::vector<KeptFile> kept_files;
  /// Whether far other results of the reductions changed the outputs, where that had to be tried.
  std::optional<bool> follows_reductions;
  std::optional<double> margin;  ///< a tolerance over its number's spread

  /// `line` counts through all `output`, from 1.
  [[nodiscard]] std::string place_of(std::uint64_t line) const {
    return line_name(sources, line - 1);
  }
};

void map_value(Mapping& json, Baseline& baseline);

struct TriedOrder {
  std::string reducer;
  std::optional<std::uint64_t> seed;
  std::string ending;  ///< empty for success
  bool keeps_one_tree = false;
  RoundingMode rounding = RoundingMode::nearest;
};

struct VaryResult : RerunResult {
  VaryResult() { kind = "vary"; }

  std::vector<TriedOrder> orders;
  Baseline found;
  bool is_interrupted = false;
  bool is_by_test = false;
  bool has_moved = false;
  bool is_blind = false;          ///< nothing but timings was there to compare
  bool has_own_rounding = false;  ///< so --rounding may have had no effect
  bool is_ending_moved = false;
  bool is_ending_noise = false;
  std::optional<std::uint64_t> min_digits;

  /// The fewest among the numbers and variables that vary.
  [[nodiscard]] std::optional<std::uint64_t> digits() const;
};

void map_value(Mapping& json, VaryResult& result);

}  // namespace redscope
