#pragma once

#include <array>
#include <optional>

#include "analysis/compare/printout.hpp"

namespace redscope::approx {

/// The error of a program that prints no quality, by all its numbers. Those at one place in lines
/// of the same words form a column, whose error is the sum of |change| over the sum of |plain
/// value|.
class OutputGauge {
 public:
  /// Runs under a short tick, and twice under a long one, tell timings from results.
  OutputGauge(Printout plain, const std::array<Printout, 3>& clocked);

  struct Worst {
    double error = 0;
    std::string line;  ///< the first of the column
  };

  /// The worst column; none if the output has other lines or words.
  [[nodiscard]] std::optional<Worst> worst_of(const Printout& output) const;

  [[nodiscard]] std::size_t results() const;

  /// The lines that hold a timing, each kind of line once.
  [[nodiscard]] std::vector<std::string> timing_lines() const;

 private:
  Printout plain_;
  std::vector<bool> is_timing_;
};

}  // namespace redscope::approx
