#pragma once

#include <set>

#include "analysis/compare/reference_run.hpp"

namespace redscope {

/// Tells the printed lines and numbers that describe how a run was launched or split up, and so are
/// meant to differ between settings.
class DecompositionWords {
 public:
  /// `settings` are the values of --over, and the runs' counts of ranks and threads.
  explicit DecompositionWords(std::set<std::string> settings) : settings_(std::move(settings)) {}

  [[nodiscard]] bool is_setting(double count) const;

  /// For a line that only one run prints, or prints more often.
  [[nodiscard]] bool excuse_line(std::string_view line) const;

  /// For a number of `text` that another run prints as `other`.
  [[nodiscard]] bool excuse_number(const Printout& text, std::size_t id,
                                   std::string_view other) const;

 private:
  std::set<std::string> settings_;
};

}  // namespace redscope
