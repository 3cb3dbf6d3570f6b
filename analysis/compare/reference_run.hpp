#pragma once

#include <memory>
#include <unordered_map>

#include "analysis/compare/printout.hpp"
#include "analysis/compare/reading.hpp"
#include "analysis/compare/selection.hpp"

namespace redscope {

/// A file that is not text.
struct DataFile {
  std::string name;
  std::vector<std::string> paths;  ///< one, or one for each rank
  /// For a file of variables. Any other is compared by its bytes.
  std::function<std::unique_ptr<FieldFile>(const std::vector<std::string>& paths)> open = nullptr;
  std::string digest = {};  ///< of the bytes
};

/// What one run of a program gave.
struct Outputs {
  std::string ending;  ///< empty for success, and else such as "exit status 1"
  Printout text = {};
  std::vector<DataFile> data = {};
  Restart restart = {};  ///< against the reference
};

/// A variable of a file, or a whole binary file.
struct DataItem {
  std::size_t file = 0;
  std::optional<FieldVariable> variable = {};
  std::size_t index = 0;  ///< of the variable in its file
};

/// The texts of spots that hold no value.
inline constexpr std::string_view kMissing = "missing";
inline constexpr std::string_view kCutShort = "cut short";  ///< a failed run never got there

/// The run that others are held against. This is the one place where `vary`, `blame`, `check` and
/// `explain` compare outputs. Its data files must stay as they are.
class ReferenceRun {
 public:
  /// Throws a UserError if the selection names a line or a number that is not there.
  ReferenceRun(Outputs outputs, Selection selection);

  /// Says whether an element of the variable with this key may be off by so much.
  using Allowance = std::function<bool(std::size_t key, const ElementGap&)>;

  [[nodiscard]] Reading read(const Outputs& other, const Allowance& allows = {}) const;

  [[nodiscard]] const Outputs& outputs() const { return outputs_; }
  [[nodiscard]] const Printout& text() const { return outputs_.text; }
  [[nodiscard]] const Selection& selection() const { return selection_; }
  [[nodiscard]] const std::vector<DataItem>& items() const { return items_; }

  /// The variables that the selection ignores, as "file:variable".
  [[nodiscard]] const std::vector<std::string>& left_out() const { return left_out_; }

  /// "file:variable", or "file".
  [[nodiscard]] std::string name_of(const DataItem& item) const;

  /// Whether --match or --number takes in this number or line.
  [[nodiscard]] bool selects_number(std::size_t id) const;
  [[nodiscard]] bool selects_line(std::size_t line) const { return is_selected_[line]; }

  /// What a run has at a spot, be it the reference's own.
  [[nodiscard]] std::string_view text_in(const Reading& reading, Spot spot) const;

  /// Empty if the run lacks that line.
  [[nodiscard]] std::optional<std::string_view> number_in(const Reading& reading,
                                                          std::size_t id) const;

  /// The spots at which two runs differ.
  [[nodiscard]] std::vector<Spot> differences(const Reading& a, const Reading& b) const;

  /// Of a run under another rounding mode: without the last digits that printing under it has
  /// tipped.
  [[nodiscard]] Reading without_printing(const Reading& reading) const;

  /// How many lines of a skeleton a run has, for each of which it lacks or adds one.
  [[nodiscard]] std::map<std::uint64_t, std::uint64_t> changed_line_counts(
      const Reading& reading) const;
  [[nodiscard]] std::uint64_t line_count(std::uint64_t skeleton) const;

  /// Such as "line 3, number 2" or "out.h5:p". Not for what the reference lacks.
  [[nodiscard]] std::string place_of(Spot spot) const;

  [[nodiscard]] std::uint64_t digest() const;

 private:
  [[nodiscard]] bool selects_text(std::string_view text) const;
  [[nodiscard]] bool selects_words(std::string_view line) const;
  void list_items();
  void read_text(const Printout& other, bool has_failed, Reading& reading) const;
  void read_data(const std::vector<DataFile>& files, const Allowance& allows,
                 Reading& reading) const;

  Outputs outputs_;
  Selection selection_;
  Patterns ignored_;
  std::optional<std::size_t> only_number_;
  std::vector<bool> is_selected_;                                 // by line
  std::unordered_map<std::uint64_t, std::uint64_t> line_counts_;  // of selected lines, by skeleton
  std::vector<DataItem> items_;
  std::vector<std::string> left_out_;
};

}  // namespace redscope
