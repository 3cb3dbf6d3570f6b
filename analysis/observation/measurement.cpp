#include "analysis/observation/measurement.hpp"

#include "reducers/exact/default_float_environment.hpp"
#include "support/digest.hpp"

namespace redscope {
namespace {

std::size_t bin_of(double ulps) {
  if (ulps <= 0.5) return ulps == 0 ? 0 : 1;
  // The bin is ceil(log2(ulps)) + 2. The double just below `ulps` has the exponent ceil(log2) - 1,
  // stored with a bias of 1023.
  const std::uint64_t binade = (std::bit_cast<std::uint64_t>(ulps) - 1) >> 52;
  return std::min<std::size_t>(binade - 1020, Site::kBins - 1);
}

/// The rank that receives an element of a reduce-scatter. Elements must be asked for in order.
class ScatterReceivers {
 public:
  explicit ScatterReceivers(std::span<const int> shares) : shares_(shares) {}

  std::size_t of(std::size_t element) {
    while (element >= end_) end_ += static_cast<std::size_t>(shares_[next_++]);
    return next_ - 1;
  }

 private:
  std::span<const int> shares_;
  std::size_t next_ = 0;
  std::size_t end_ = 0;
};

}  // namespace

void Measurement::trace_values(std::uint64_t parts_per_value) {
  traced.is_single = !is_double(type_);
  traced.parts_per_value = parts_per_value;
  traced.values.resize((parts_in(call_) + parts_per_value - 1) / parts_per_value);
}

double Measurement::total_of(std::size_t part) const {
  if (!exact_totals_) return summands_.total();
  const auto known = std::ranges::lower_bound(*exact_totals_, part, {}, &ExactTotal::part);
  if (known != exact_totals_->end() && known->part == part) return known->total;
  return is_double(type_) ? summands_.total() : static_cast<float>(summands_.total());
}

std::array<KeptSum*, 2> Measurement::record_result(double result, double weight) {
  const FloatType type = is_double(type_) ? FloatType::f64 : FloatType::f32;
  SumCheck check = summands_.check(result, type, rounds_to_nearest_);
  if (check.is_beyond && allows_any_rounding_)
    check.is_beyond = summands_.check(result, type, false).is_beyond;
  if (exact_totals_) check = {.is_finite = check.is_finite, .condition = check.condition};
  if (check.is_beyond) ++traced.fingerprint.beyond;
  if (check.is_finite) site_.histogram[bin_of(check.ulps)] += weight;
  site_.has_non_finite = site_.has_non_finite || !check.is_finite || !std::isfinite(result);
  site_.condition = std::max(site_.condition, check.condition);
  const bool is_most_movable = check.order_ulps > site_.order_ulps;
  site_.order_ulps = std::max(site_.order_ulps, check.order_ulps);
  const auto badness = [](const SumCheck& c) {
    return std::tuple(c.is_beyond, c.ulps, c.order_ulps);
  };
  const bool is_worst = !site_.worst || badness(check) > badness(site_.worst->check);
  const auto keep = [&](std::optional<KeptSum>& place) {
    const double exact = exact_totals_ ? result : summands_.total();
    return &place.emplace(KeptSum{number_, 0, type_, false, result, exact, check, {}});
  };
  return {is_worst ? keep(site_.worst) : nullptr,
          is_most_movable ? keep(site_.most_movable) : nullptr};
}

template <class Part>
[[gnu::noinline]] void Measurement::add_parts(const Rows& operands, const Rows& results,
                                              std::size_t first_receiver, std::size_t first,
                                              std::size_t measuring_ranks) {
  const double weight = 1 / static_cast<double>(measuring_ranks);
  const std::size_t parts = is_complex(type_) ? 2 : 1;
  Fingerprint& fingerprint = traced.fingerprint;
  ScatterReceivers receivers(call_.shares);
  traced.knows_results = have_all_results(call_, operands.count, first_receiver, results.count);
  for (std::size_t column = 0; column < operands.width * parts; ++column) {
    const std::size_t position = first * parts + column;
    const auto result_on = [&](std::size_t rank) -> double {
      return results.row<Part>(rank - first_receiver)[column];
    };
    const auto check_on = [&](std::size_t receiver, std::size_t contributors, double fraction) {
      if (receiver - first_receiver >= results.count) return;
      const double result = result_on(receiver);
      fingerprint.results += Digest().add(position, bits(result)).value();
      if (position == 0) traced.result = result;
      for (KeptSum* const kept : record_result(result, fraction)) {
        if (kept == nullptr) continue;
        kept->element = position / parts;
        kept->is_imaginary = position % parts == 1;
        for (std::size_t rank = 0; rank < contributors; ++rank)
          kept->operands.push_back(operands.row<Part>(rank)[column]);
      }
    };

    summands_.clear();
    Digest column_digest;
    for (std::size_t rank = 0; rank < operands.count; ++rank) {
      if (call_.collective == Collective::exscan && rank > 0) check_on(rank, rank, weight);
      const double operand = operands.row<Part>(rank)[column];
      summands_.add(operand);
      column_digest.add(bits(operand));
      if (call_.collective == Collective::scan) check_on(rank, rank + 1, weight);
    }
    const double total = total_of(position);
    if (exact_totals_) column_digest.add(bits(total));  // stands for the sums behind the operands
    fingerprint.operands += column_digest.add(position).value();
    fingerprint.totals += Digest().add(position, bits(total + 0.0)).value();
    if (position == 0) traced.total = total;

    const std::size_t receiver =
        call_.collective == Collective::reduce           ? static_cast<std::size_t>(call_.root)
        : call_.collective == Collective::reduce_scatter ? receivers.of(position / parts)
                                                         : first_receiver;
    if (!traced.values.empty()) {
      TracedValue& value = traced.values[position / traced.parts_per_value];
      value.total.add(total);
      value.size.add(summands_.absolute_sum());
      if (traced.knows_results) value.result.add(result_on(receiver));
    }
    if (!call_.is_scan()) check_on(receiver, operands.count, weight);
    if (call_.collective == Collective::allreduce) {
      for (std::size_t rank = first_receiver + 1; rank < first_receiver + results.count; ++rank) {
        if (bits(result_on(rank)) == bits(result_on(first_receiver))) continue;
        site_.ranks_agree = false;
        ++fingerprint.disagreements;
        check_on(rank, operands.count, 0);
      }
    }
  }
}

void Measurement::add(const Rows& operands, const Rows& results, std::size_t first_receiver,
                      std::size_t first, std::size_t measuring_ranks) {
  const DefaultFloatEnvironment environment;
  if (is_double(type_)) {
    add_parts<double>(operands, results, first_receiver, first, measuring_ranks);
  } else {
    add_parts<float>(operands, results, first_receiver, first, measuring_ranks);
  }
}

}  // namespace redscope
