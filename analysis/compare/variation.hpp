#pragma once

#include <functional>
#include <set>

#include "analysis/compare/clock_effects.hpp"

namespace redscope {

/// What the runs show of one spot.
struct Behaviour {
  bool is_moved = false;   ///< the order of reductions changes it, by more than its noise
  bool is_noise = false;   ///< it differs between two runs of one order
  bool is_timing = false;  ///< the clock alone changes it, so it is not judged
  double noise = 0;        ///< of a number: the largest difference between two runs of one order
};

/// Tells what the order of reductions moves in a program's outputs from what moves anyway, by
/// running each order twice. Order 0 is the reference run's.
class Variation {
 public:
  explicit Variation(const ReferenceRun& reference) : reference_(reference), orders_(1) {}

  [[nodiscard]] const ReferenceRun& reference() const { return reference_; }
  [[nodiscard]] std::size_t orders() const { return orders_.size(); }
  [[nodiscard]] const Reading& reading(std::size_t order) const { return orders_[order].first; }

  void set_clock_effects(ClockEffects effects) { clock_ = std::move(effects); }

  /// Returns the order's number.
  std::size_t add_order(Reading reading);

  /// The library's own order need not repeat, so what differs in order 0 alone counts as moved.
  void add_repeat(std::size_t order, const Reading& repeat);

  /// A short number can repeat by chance. This runs orders again, `most`
  /// times at most, until each of its values has come often enough to put it down to the order.
  void settle_doubts(const std::function<Reading(std::size_t order)>& run_again, std::size_t most);
  [[nodiscard]] bool is_short(Spot spot) const;

  /// The spots at which any run differs from the reference.
  [[nodiscard]] std::vector<Spot> differing() const;

  [[nodiscard]] Behaviour behaviour(Spot spot) const;

  /// What each order has there, if its run got so far. Then what repeats had in its place.
  [[nodiscard]] std::vector<std::string_view> texts_at(Spot spot, bool with_repeats = true) const;

  /// Over all runs.
  [[nodiscard]] FieldGap field_gap(std::uint64_t key) const;

  [[nodiscard]] const ExtraOutput& extra(Spot spot) const { return extras_.at(spot.key); }

  /// The fewest and the most lines of a skeleton that a run has, where some lacks or adds one.
  [[nodiscard]] std::map<std::uint64_t, std::pair<std::uint64_t, std::uint64_t>> line_counts()
      const;

  /// The spots at which two orders differ by more than timings and noise do.
  [[nodiscard]] std::vector<Spot> changes(std::size_t a, std::size_t b) const;

  /// Among those, over the larger of a number's two sizes; 1 for a change of another kind.
  [[nodiscard]] double largest_change(std::size_t a, std::size_t b) const;

  /// Whether all runs are the same, but for timings and for the places of lines that ranks race to
  /// print.
  [[nodiscard]] bool is_steady() const;

  /// The place of the first other thing that differs even under one order; empty if there is none.
  [[nodiscard]] std::string noise() const;

  /// Whether nothing was compared that could show an effect of order.
  [[nodiscard]] bool is_blind() const;

 private:
  struct Order {
    Reading first;
    std::size_t repeats = 0;
    std::vector<Reading> changes;  // of each repeat that differed: where it did
  };

  void note_lines(const Reading& reading);
  [[nodiscard]] bool reaches(const Reading& reading, Spot spot) const;
  [[nodiscard]] std::uint64_t skeleton_at(std::uint64_t line) const;
  [[nodiscard]] std::optional<std::size_t> doubtful_order() const;
  [[nodiscard]] double spread_at(Spot spot) const;

  const ReferenceRun& reference_;
  std::vector<Order> orders_;
  std::map<std::uint64_t, ExtraOutput> extras_;
  std::vector<std::map<std::uint64_t, std::uint64_t>> line_counts_;  // of each run, where changed
  std::set<std::uint64_t> racing_lines_;  // the skeletons of lines that ranks race to print
  ClockEffects clock_;
};

/// A change counts as the order's if it is this many times the largest noise. Noise that nine pairs
/// of runs keep below d hardly spreads them over 10 d.
inline constexpr double kAboveNoise = 10;

}  // namespace redscope
