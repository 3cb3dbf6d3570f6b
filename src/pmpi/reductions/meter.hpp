#pragma once

#include "analysis/observation/element_check.hpp"
#include "src/pmpi/reductions/reduction.hpp"

namespace redscope::pmpi {

/// Calls `use` with a Measurement for a sum of floats, and with an ElementCheck for any other call.
/// `parts_per_value` is 0 if the trace keeps no values of it.
template <class Use>
auto with_meter(const Reduction& reduction, std::uint64_t parts_per_value,
                bool all_round_to_nearest, Use use) {
  const auto run = [&]<class Meter>(std::type_identity<Meter>) {
    Meter meter(reduction.call, *reduction.site, reduction.number_at_site, all_round_to_nearest);
    if (parts_per_value > 0) meter.trace_values(parts_per_value);
    if constexpr (std::is_same_v<Meter, Measurement>) {
      if (reduction.plan.strategy == Strategy::rebuilt_sum)
        meter.take_as_exact(reduction.exact_totals);
    }
    return use(meter);
  };
  return reduction.join->is_float_sum() ? run(std::type_identity<Measurement>())
                                        : run(std::type_identity<ElementCheck>());
}

}  // namespace redscope::pmpi
