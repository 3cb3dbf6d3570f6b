#include "analysis/observation/measurement.hpp"

#include "reducers/exact/default_float_environment.hpp"
#include "support/digest.hpp"

namespace redscope {
namespace {

std::size_t bin_of(double ulps) {
  if (ulps <= 0.5) return ulps == 0 ? 0 : 1;
  // Just below the number, its exponent is one less than the logarithm rounded up.
  const std::uint64_t binade = (std::bit_cast<std::uint64_t>(ulps) - 1) >> 52;
  return std::min<std::size_t>(binade - 1020, Site::kBins - 1);
}

/// The rank that receives an element of a reduce-scatter. Elements must be asked for in order.
class Owners {
 public:
  explicit Owners(std::span<const int> shares) : shares_(shares) {}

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

KeptSum* Measurement::enter(double result, double weight) {
  const FloatType type = is_double(call_.input.type) ? FloatType::f64 : FloatType::f32;
  const SumCheck check = summands_.check(result, type, rounds_to_nearest_);
  if (check.is_beyond) ++traced.fingerprint.beyond;
  if (check.is_finite) site_.histogram[bin_of(check.ulps)] += weight;
  site_.has_non_finite = site_.has_non_finite || !check.is_finite || !std::isfinite(result);
  site_.condition = std::max(site_.condition, check.condition);
  site_.order_ulps = std::max(site_.order_ulps, check.order_ulps);
  const auto badness = [](const SumCheck& c) {
    return std::tuple(c.is_beyond, c.ulps, c.order_ulps);
  };
  if (site_.worst && badness(check) <= badness(site_.worst->check)) return nullptr;
  return &site_.worst.emplace(
      KeptSum{number_, 0, call_.input.type, false, result, summands_.total(), check, {}});
}

template <class Part>
[[gnu::noinline]] void Measurement::add_parts(const Rows& operands, const Rows& results,
                                              std::size_t first_receiver, std::size_t first,
                                              std::size_t sharers) {
  const double weight = 1 / static_cast<double>(sharers);
  const std::size_t parts = is_complex(call_.input.type) ? 2 : 1;
  const bool is_scan =
      call_.collective == Collective::scan || call_.collective == Collective::exscan;
  Fingerprint& print = traced.fingerprint;
  Owners owners(call_.shares);
  for (std::size_t column = 0; column < operands.width * parts; ++column) {
    const std::size_t position = first * parts + column;
    const auto result_on = [&](std::size_t rank) -> double {
      return results.row<Part>(rank - first_receiver)[column];
    };
    const auto judge = [&](std::size_t receiver, std::size_t contributors, double share) {
      if (receiver - first_receiver >= results.count) return;
      const double result = result_on(receiver);
      print.results += Digest().add(position, bits(result)).value();
      if (position == 0) traced.result = result;
      KeptSum* const kept = enter(result, share);
      if (kept == nullptr) return;
      kept->element = position / parts;
      kept->is_imaginary = position % parts == 1;
      for (std::size_t rank = 0; rank < contributors; ++rank)
        kept->operands.push_back(operands.row<Part>(rank)[column]);
    };

    summands_.clear();
    Digest column_digest;
    for (std::size_t rank = 0; rank < operands.count; ++rank) {
      if (call_.collective == Collective::exscan && rank > 0) judge(rank, rank, weight);
      const double operand = operands.row<Part>(rank)[column];
      summands_.add(operand);
      column_digest.add(bits(operand));
      if (call_.collective == Collective::scan) judge(rank, rank + 1, weight);
    }
    print.operands += column_digest.add(position).value();
    print.totals += Digest().add(position, bits(summands_.total() + 0.0)).value();
    if (position == 0) traced.total = summands_.total();

    if (call_.collective == Collective::allreduce) {
      judge(first_receiver, operands.count, weight);
      for (std::size_t rank = first_receiver + 1; rank < first_receiver + results.count; ++rank) {
        if (bits(result_on(rank)) == bits(result_on(first_receiver))) continue;
        site_.ranks_agree = false;
        ++print.disagreements;
        judge(rank, operands.count, 0);
      }
    } else if (!is_scan) {
      judge(call_.collective == Collective::reduce ? static_cast<std::size_t>(call_.root)
                                                   : owners.of(position / parts),
            operands.count, weight);
    }
  }
}

void Measurement::add(const Rows& operands, const Rows& results, std::size_t first_receiver,
                      std::size_t first, std::size_t sharers) {
  const DefaultFloatEnvironment environment;
  if (is_double(call_.input.type)) {
    add_parts<double>(operands, results, first_receiver, first, sharers);
  } else {
    add_parts<float>(operands, results, first_receiver, first, sharers);
  }
}

}  // namespace redscope
