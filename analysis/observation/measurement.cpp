#include "analysis/observation/measurement.hpp"

#include "analysis/observation/ordinary_sums.hpp"
#include "reducers/exact/default_float_environment.hpp"
#include "support/digest.hpp"

namespace redscope {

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
  if (check.is_finite) site_.histogram[Site::bin_of(check.ulps)] += weight;
  if (!check.is_finite || !std::isfinite(result)) site_.raise(site_.has_non_finite, true);
  site_.condition = std::max(site_.condition, check.condition);
  const bool is_most_movable = check.order_ulps > site_.order_ulps;
  site_.order_ulps = std::max(site_.order_ulps, check.order_ulps);
  const auto badness = [](const SumCheck& c) {
    return std::tuple(c.is_beyond, c.ulps, c.order_ulps);
  };
  const bool is_worst = !site_.worst || badness(check) > badness(site_.worst->check);
  const auto keep = [&](std::optional<KeptSum>& place) {
    site_.is_logged = false;
    const double exact = exact_totals_ ? result : summands_.total();
    return &place.emplace(KeptSum{number_, 0, type_, false, result, exact, check, {}});
  };
  return {is_worst ? keep(site_.worst) : nullptr,
          is_most_movable ? keep(site_.most_movable) : nullptr};
}

template <class Part>
[[gnu::noinline]] void Measurement::add_one_by_one(const Block& block, std::size_t receiver,
                                                   std::size_t from, std::size_t end) {
  const Rows& operands = block.operands;
  const Rows& results = block.results;
  const std::size_t first_receiver = block.first_receiver;
  const double weight = block.weight;
  const std::size_t parts = is_complex(type_) ? 2 : 1;
  Fingerprint& fingerprint = traced.fingerprint;
  for (std::size_t column = from; column < end; ++column) {
    const std::size_t position = block.first_position + column;
    const auto result_on = [&](std::size_t rank) -> double {
      return results.row<Part>(rank - first_receiver)[column];
    };
    const auto check_on = [&](std::size_t holder, std::size_t contributors, double fraction) {
      if (holder - first_receiver >= results.count) return;
      const double result = result_on(holder);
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
        site_.raise(site_.ranks_differ, true);
        ++fingerprint.disagreements;
        check_on(rank, operands.count, 0);
      }
    }
  }
}

void Measurement::add_columns(const Block& block, std::size_t receiver, std::size_t from,
                              std::size_t end) {
  const auto one_by_one =
      is_double(type_) ? &Measurement::add_one_by_one<double> : &Measurement::add_one_by_one<float>;
  const Rows& results = block.results;
  const std::size_t row = receiver - block.first_receiver;
  if (uses_vectors && !call_.is_scan() && !exact_totals_ && row < results.count) {
    const std::size_t copies = call_.collective == Collective::allreduce ? results.count : 1;
    const SumColumns sums{
        block.operands,       {results.row<std::byte>(row), results.stride, copies, results.width},
        is_double(type_),     rounds_to_nearest_,
        block.first_position, block.weight};
    // The vector kernel stops at a sum that it cannot measure, such as a NaN. Each time that it
    // gets nowhere, twice as many sums are measured one by one before it is tried again.
    for (std::size_t plain = 0; end - from >= kMostSumLanes;) {
      const std::size_t stop = record_ordinary_sums(sums, from, end, site_, traced);
      plain = stop == from ? 2 * plain + kMostSumLanes : kMostSumLanes;
      from = std::min(stop + plain, end);
      (this->*one_by_one)(block, receiver, stop, from);
    }
  }
  (this->*one_by_one)(block, receiver, from, end);
}

[[gnu::noinline]] static double fraction_of(const Weight& weight) {
  return static_cast<double>(weight.part) / static_cast<double>(weight.whole);
}

void Measurement::add(const Rows& operands, const Rows& results, std::size_t first_receiver,
                      std::size_t first, Weight weight) {
  const DefaultFloatEnvironment environment;
  const std::size_t parts = is_complex(type_) ? 2 : 1;
  const Block block{operands, results, first_receiver, first * parts, fraction_of(weight)};
  traced.knows_results = have_all_results(call_, operands.count, first_receiver, results.count);
  if (call_.collective != Collective::reduce_scatter) {
    const bool has_root = call_.collective == Collective::reduce;
    return add_columns(block, has_root ? static_cast<std::size_t>(call_.root) : first_receiver, 0,
                       operands.width * parts);
  }
  const auto column_of = [&](std::size_t element) {
    return (std::clamp(element, first, first + operands.width) - first) * parts;
  };
  for (std::size_t rank = 0, start = 0; rank < call_.shares.size(); ++rank) {
    const std::size_t from = column_of(start);
    start += static_cast<std::size_t>(call_.shares[rank]);
    if (column_of(start) > from) add_columns(block, rank, from, column_of(start));
  }
}

}  // namespace redscope
