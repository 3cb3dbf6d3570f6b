#pragma once

#include "analysis/trace/flow.hpp"

namespace redscope::traced {

/// What an event of the other run must be like to be the same work. Two values are near if they are
/// within the tolerance, which is infinite for an operand that may be anything.
struct Likeness {
  const Event& event;
  std::span<const double> tolerances;  ///< of its operands
  double value = 0;                    ///< its result, or its term
  double tolerance = 0;
};

struct Match {
  enum class Kind {
    none,
    by_chance,  ///< so many have such a value that this says nothing
    near,
    same_value,
  };

  Kind kind = Kind::none;
  EventId event = kNeverWritten;
};

/// The events of a run as a set, which does not care where, when or how often a statement ran.
class Twins {
 public:
  Twins(const Flow& run, const Statements& statements);

  static std::uint64_t hash_of(const Event& event);
  void prefetch(std::uint64_t hash) const { __builtin_prefetch(&table_[hash & mask_]); }

  /// An event of the same statement on the same operands, bit for bit; or kNeverWritten.
  [[nodiscard]] EventId twin_of(const Event& event, std::uint64_t hash) const;

  Match by_result(const Likeness& likeness);

  /// For a running sum or extreme: by what it takes in.
  Match by_term(const Likeness& likeness);

  /// One for each set of operands, in their order.
  [[nodiscard]] const std::vector<EventId>& events_of(const Statement& statement) const {
    return distinct_[statement.number];
  }

  /// If it has no event of that statement: those that it computes on the same line. Another build
  /// may keep a variable in memory, or fold a formula otherwise.
  const std::vector<const Statement*>& other_forms_of(const Statement& statement) const;

  const Flow& flow;

 private:
  struct Slot {
    std::uint32_t tag = 0;
    EventId event = kNeverWritten;
  };
  using Sorted = std::vector<std::pair<double, EventId>>;

  [[nodiscard]] std::size_t slot_for(const Event& event, std::uint64_t hash) const;
  template <class Value>
  Match search(Sorted& sorted, const Likeness& likeness, Value value_of_event);
  template <class Value>
  Match search_all_forms(std::vector<Sorted>& sorted, const Likeness& likeness,
                         Value value_of_event);

  std::vector<Slot> table_;
  std::size_t mask_;
  // By statement. The sorted ones are made when they are first needed.
  std::vector<std::vector<EventId>> distinct_;
  std::vector<Sorted> by_result_;
  std::vector<Sorted> by_term_;
  mutable std::vector<std::optional<std::vector<const Statement*>>> other_forms_;
};

/// What the statement would give if its running sum were zero, or had no bearing on its extreme.
double neutral_for(const Statement& statement);

}  // namespace redscope::traced
