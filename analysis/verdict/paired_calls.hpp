#pragma once

#include "analysis/compare/call_matching.hpp"
#include "analysis/verdict/value.hpp"

namespace redscope {

/// The first run's reductions, and their partners in each other run.
class PairedCalls {
 public:
  /// Calls whose id, name or stack holds an `ignored` pattern are left out.
  PairedCalls(const Experiments& experiments, const std::vector<std::string>& ignored);

  [[nodiscard]] const CallSequence& sequence() const { return sequence_; }
  [[nodiscard]] const CallPartners& partners_in(const JudgedRun& run) const;
  [[nodiscard]] const CallSequence& sequence_of(const JudgedRun& run) const;
  [[nodiscard]] std::optional<double> value_in(const JudgedRun& run, std::size_t call,
                                               std::size_t part) const;

  /// The first call after a loop that has another length in an ordinary run.
  [[nodiscard]] std::optional<std::size_t> branch() const;

  /// The first call that differs in this run, if its exact totals do not.
  [[nodiscard]] bool starts_with_order(const JudgedRun& run, const Values& values) const;

  /// Each element of each call that has a partner, with its gap and its movements.
  void add_values(Values& values) const;

 private:
  struct Paired {
    CallSequence sequence;
    std::optional<CallPartners> partners;
  };

  [[nodiscard]] CallSequence calls_of(const JudgedRun& run) const;
  [[nodiscard]] const Paired& paired(const JudgedRun& run) const;
  [[nodiscard]] bool is_timed(std::size_t call, std::size_t part) const;

  const Experiments& experiments_;
  Patterns ignored_;
  CallSequence sequence_;
  mutable std::map<const JudgedRun*, Paired> paired_;
};

/// Whether a number is whole, or is the mean of whole numbers over some setting's ranks or threads.
/// It is known to within `error`.
bool is_count(double number, double error, const Experiments& experiments);

}  // namespace redscope
