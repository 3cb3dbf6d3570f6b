#pragma once

#include "analysis/observation/ledger.hpp"
#include "reducers/mpi/call.hpp"
#include "reducers/mpi/rows.hpp"

namespace redscope {

/// Counts a call on `ranks` ranks at its site, and returns its number there, from 0.
inline std::uint64_t count_call(Site& site, const Call& call, std::size_t ranks) {
  // An extreme has many orders only if its operands say so.
  if (call.join->kind != JoinKind::integer && call.join->kind != JoinKind::extreme)
    site.has_many_orders |= call.join->has_many_orders(ranks);
  return site.count_call(call.count, ranks);
}

/// The numbers that a call is measured by: two for each element of a complex sum, and else one.
inline std::size_t parts_in(const Call& call) {
  return call.count * (call.join->is_float_sum() && is_complex(call.join->floats->type) ? 2 : 1);
}

/// Whether `receivers` ranks from `first_receiver` on have all the results of a call between them.
inline bool have_all_results(const Call& call, std::size_t ranks, std::size_t first_receiver,
                             std::size_t receivers) {
  return call.collective == Collective::allreduce ||
         (call.collective == Collective::reduce_scatter && receivers == ranks) ||
         (call.collective == Collective::reduce &&
          static_cast<std::size_t>(call.root) - first_receiver < receivers);
}

/// The sum over all ranks for a part whose operands had exact sums behind them, rounded to its
/// type.
struct ExactTotal {
  std::size_t part;
  double total;
};

/// What a sum counts for in a site's histogram, where several ranks measure it. It is kept in whole
/// numbers, since the program may trap on inexact arithmetic.
struct Weight {
  std::size_t part = 1;
  std::size_t whole = 1;
};

/// Compares the results of one call with its exact sums, and records the errors in a site.
class Measurement {
 public:
  /// The call must be a floating-point sum; its buffers are not used. `number` is from
  /// `count_call`.
  Measurement(const Call& call, Site& site, std::uint64_t number, bool rounds_to_nearest)
      : call_(call),
        type_(call.join->floats->type),
        site_(site),
        number_(number),
        rounds_to_nearest_(rounds_to_nearest) {}

  /// Has `add` fill in the traced values too, each a sum over that many parts.
  void trace_values(std::uint64_t parts_per_value);

  /// For a rebuilt program, whose results are exact sums of more than their operands show: they get
  /// no error, and no order moves them. The totals are in the order of their parts.
  void take_as_exact(std::span<const ExactTotal> totals) { exact_totals_ = totals; }

  /// No result is then beyond rounding that a directed mode could have given.
  void allow_any_rounding() { allows_any_rounding_ = true; }

  /// Measures the elements from `first` on. `results` has a row for each rank from `first_receiver`
  /// on, laid out as the operands are; what a rank does not receive is not read.
  void add(const Rows& operands, const Rows& results, std::size_t first_receiver, std::size_t first,
           Weight weight = {});

  /// A digest that all ranks of an allreduce must have alike.
  [[nodiscard]] std::uint64_t shared_digest() const { return traced.fingerprint.results; }

  TracedCall traced;
  bool uses_vectors = true;  ///< false gives the plain twin, which records the same

 private:
  /// What `add` was given. Its columns are parts.
  struct Block {
    const Rows& operands;
    const Rows& results;
    std::size_t first_receiver;
    std::size_t first_position;
    double weight;
  };

  /// Unless the call is a scan, `receiver` is the first rank that has these columns' results.
  void add_columns(const Block& block, std::size_t receiver, std::size_t from, std::size_t end);

  /// A `Part` is a real number, or half of a complex one.
  template <class Part>
  void add_one_by_one(const Block& block, std::size_t receiver, std::size_t from, std::size_t end);

  /// Checks a result against `summands_`. Returns those of the site's kept sums that it replaces,
  /// to be filled in; the others are null.
  std::array<KeptSum*, 2> record_result(double result, double weight);

  /// Of `summands_`, which must hold all operands of that part.
  [[nodiscard]] double total_of(std::size_t part) const;

  const Call& call_;
  ElementType type_;
  Site& site_;
  std::uint64_t number_;
  bool rounds_to_nearest_;
  bool allows_any_rounding_ = false;
  Summands summands_;
  std::optional<std::span<const ExactTotal>> exact_totals_;
};

}  // namespace redscope
