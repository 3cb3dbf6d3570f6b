#pragma once

#include "analysis/observation/ledger.hpp"
#include "reducers/mpi/call.hpp"
#include "reducers/mpi/rows.hpp"

namespace redscope {

/// Counts a call on `ranks` ranks at its site, and returns its number there, from 0.
inline std::uint64_t count_call(Site& site, const Call& call, std::size_t ranks) {
  site.has_many_orders |= call.join->has_many_orders(ranks);
  return site.count_call(call.count, ranks);
}

/// The real numbers in a floating-point call: two for each complex element.
inline std::size_t parts_in(const Call& call) {
  return call.count * (is_complex(call.join->floats->type) ? 2 : 1);
}

/// The sum over all ranks for a part whose operands had exact sums behind them, rounded to its
/// type.
struct ExactTotal {
  std::size_t part;
  double total;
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

  /// Measures the elements from `first` on. `results` has a row for each rank from `first_receiver`
  /// on, laid out as the operands are; what a rank does not receive is not read. If several
  /// `measuring_ranks` measure the same sums, each adds its fraction to the histogram.
  void add(const Rows& operands, const Rows& results, std::size_t first_receiver, std::size_t first,
           std::size_t measuring_ranks);

  TracedCall traced;

 private:
  /// A `Part` is a real number, or half of a complex one.
  template <class Part>
  void add_parts(const Rows& operands, const Rows& results, std::size_t first_receiver,
                 std::size_t first, std::size_t measuring_ranks);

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
  Summands summands_;
  std::optional<std::span<const ExactTotal>> exact_totals_;
};

}  // namespace redscope
