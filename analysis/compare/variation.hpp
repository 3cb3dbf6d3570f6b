#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "analysis/compare/printout.hpp"

namespace redscope {

/// What one run of a program gave.
struct RunOutcome {
  std::string output;
  std::string ending;  ///< empty for success, and else such as "exit status 1"
};

/// Something that may differ between a run and the reference.
struct Spot {
  enum class Kind { number, missing_line, extra_line, ending };

  Kind kind = Kind::ending;
  std::uint64_t line = 0;  ///< of the reference, from 0; for an extra line, its skeleton
  std::size_t index = 0;   ///< of a number in its line

  auto operator<=>(const Spot&) const = default;
};

/// What a run has wherever it differs from the reference.
using Reading = std::map<Spot, std::string>;

/// The part of the output that the user asked about.
struct Focus {
  std::string match;                ///< lines that hold this text
  std::optional<Spot> number = {};  ///< or this number alone
  bool is_ending_only = false;
};

/// Tells what the order of reductions moves in a program's output from what moves anyway. Each
/// order is run twice: what differs between the two is noise, however it differs between orders.
class Variation {
 public:
  /// Throws a UserError if the focus is on nothing.
  Variation(const RunOutcome& reference, Focus focus);

  [[nodiscard]] const Printout& reference() const { return reference_; }
  [[nodiscard]] bool is_in_focus(Spot spot) const;

  Reading read(const RunOutcome& outcome);

  /// The library's own order may not repeat, which says nothing of the program. Where the reference
  /// did not, it is left out.
  void add_repeat_of_reference(const RunOutcome& outcome);

  /// `repeat` is a second run of the same order.
  void add_order(Reading reading, const std::optional<Reading>& repeat);

  /// A timer with few digits can repeat by chance. This runs orders again, `most` times at most,
  /// until each value of such a number has come often enough. The orders count as they were added.
  static constexpr std::size_t kReferenceOrder = SIZE_MAX;
  void settle_doubts(const std::function<RunOutcome(std::size_t order)>& run_again,
                     std::size_t most);

  [[nodiscard]] bool is_noise(Spot spot) const { return noise_.contains(spot); }

  /// Whether the focus holds nothing that repeats, so that no effect of order could show.
  [[nodiscard]] bool is_blind() const;

  /// The spots that differ between orders and are not noise.
  [[nodiscard]] std::set<Spot> moved() const;

  /// What each order has there, where its run has the line at all.
  [[nodiscard]] std::vector<std::string> values_at(Spot spot) const;
  [[nodiscard]] std::string value_in(const Reading& reading, Spot spot) const;

  /// An example of an extra line.
  [[nodiscard]] const std::string& extra_text(Spot spot) const {
    return extra_texts_.at(spot.line);
  }

 private:
  void note_noise(const Reading& a, const Reading& b);
  [[nodiscard]] bool is_coarse(Spot spot) const;
  [[nodiscard]] std::optional<std::size_t> doubtful_order() const;

  Printout reference_;
  std::string ending_;
  Focus focus_;
  Reading unsteady_in_reference_;
  std::vector<Reading> orders_;
  std::map<std::size_t, std::size_t> repeats_;  // by order
  std::set<Spot> noise_;
  std::map<std::uint64_t, std::string> extra_texts_;
};

/// The significant digits on which printed numbers agree; 0 if any is not finite.
int common_digits(const std::vector<std::string>& numbers);

}  // namespace redscope
