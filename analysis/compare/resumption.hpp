#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>

// Where a run that goes on from a checkpoint joins the unbroken one. Reductions and lines are
// both known here by their kind: a call's site, or a line's words.

namespace redscope {

/// Which of two runs is the restart.
struct Restart {
  enum class Side { none, other, reference };

  Side side = Side::none;
  double share = 0;  ///< of the unbroken run's reductions, that come before it; 0 if unknown

  explicit operator bool() const { return side != Side::none; }
};

/// The first places of the steps that the two share.
struct Resumption {
  std::size_t in_unbroken = 0;
  std::size_t in_restart = 0;
  double share = 0;  ///< of the unbroken run's steps, that come before
  double gain = 0;   ///< the digits by which the restart fits better there than at the start

  /// No run that starts at the beginning fits so well by chance.
  [[nodiscard]] bool is_evident() const { return gain > 3; }
  [[nodiscard]] bool is_likely() const { return gain > 0.3; }
};

struct Steps {
  std::span<const std::uint64_t> unbroken;
  std::span<const std::uint64_t> restart;  ///< only from its last launch on
  std::function<bool(std::size_t in_unbroken)> has_value;
  /// The digits that two of one kind have in common.
  std::function<double(std::size_t in_unbroken, std::size_t in_restart)> digits;
};

/// Empty if the restart has as many steps, or fits best at the start.
std::optional<Resumption> find_resumption(const Steps& steps);

/// From 0 to 16, with fractions.
double shared_digits(double a, double b);

}  // namespace redscope
