// The vector twin of Summands and of Measurement::add_one_by_one. It takes the same steps in the
// same order, so its figures have the same bits.

#include "analysis/observation/ordinary_sums.hpp"

#include <cmath>
#include <numeric>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "analysis/observation/ordinary_sums.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "reducers/numbers/two_sum-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace redscope::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using RealTag = hn::CappedTag<double, kMostSumLanes>;
using WordTag = hn::RebindToUnsigned<RealTag>;
using Reals = hn::Vec<RealTag>;
using Words = hn::Vec<WordTag>;

/// The columns that go through each step together. A step's short loop overlaps its turns, which
/// one long chain of all steps would not.
constexpr std::size_t kBatch = 128;

struct Batch {
  std::size_t first = 0;
  std::size_t size = 0;
  HWY_ALIGN std::array<double, kBatch> totals;
  HWY_ALIGN std::array<double, kBatch> results;
  HWY_ALIGN std::array<double, kBatch> sizes;
  HWY_ALIGN std::array<double, kBatch> ulps;
};

HWY_INLINE Reals reals(double value) { return hn::Set(RealTag(), value); }
HWY_INLINE Words words(std::uint64_t value) { return hn::Set(WordTag(), value); }
HWY_INLINE Words bits_of(Reals values) { return hn::BitCast(WordTag(), values); }
HWY_INLINE Reals load(const double* parts) { return hn::LoadU(RealTag(), parts); }
HWY_INLINE Reals load(const float* parts) {
  return hn::PromoteTo(RealTag(), hn::LoadU(hn::Rebind<float, RealTag>(), parts));
}

/// The greatest power of two that is no greater, for a normal size.
HWY_INLINE Reals binade_of(Reals size) { return hn::And(size, reals(HUGE_VAL)); }

/// What the lowest bit that is set is worth.
HWY_INLINE Reals lowest_bit_of(Reals size) {
  const Reals rest =
      hn::BitCast(RealTag(), hn::And(bits_of(size), hn::Sub(bits_of(size), words(1))));
  return hn::IfThenElse(hn::Eq(size, binade_of(size)), size, hn::Sub(size, rest));
}

/// Fills the batch with up to `most` columns, and ends it at a vector that may not be ordinary.
template <class Part>
HWY_INLINE void check_batch(const SumColumns& sums, std::size_t most, Site& site, Batch& batch) {
  constexpr FloatType kType = sizeof(Part) == 8 ? FloatType::f64 : FloatType::f32;
  const RealTag tag;
  const Reals zero = hn::Zero(tag);
  const Reals one = reals(1);
  const Reals infinity = reals(HUGE_VAL);
  const Reals margin = reals(sums.rounds_to_nearest ? 1.0001 : 2.1);
  const SumCheck worst = site.worst->check;
  const Reals worst_ulps = reals(worst.is_beyond ? HUGE_VAL : worst.ulps);
  const Reals worst_order = reals(worst.is_beyond ? HUGE_VAL : worst.order_ulps);
  const Reals most_order = reals(site.order_ulps);
  const Rows operands = sums.operands;
  const Rows results = sums.results;
  Reals condition = reals(site.condition);
  std::size_t at = 0;
  for (; at + hn::Lanes(tag) <= most; at += hn::Lanes(tag)) {
    const std::size_t column = batch.first + at;
    Reals high = load(operands.row<Part>(0) + column);
    Reals low = zero;
    Reals lost = zero;
    Reals size = zero;
    Reals nonzero = zero;
    Reals lowest_bit = infinity;
    const auto note_size = [&](Reals term) HWY_ATTR {
      const auto is_zero = hn::Eq(term, zero);
      size = hn::Add(size, hn::Abs(term));
      nonzero = hn::Add(nonzero, hn::IfThenZeroElse(is_zero, one));
      lowest_bit =
          hn::Min(lowest_bit, hn::IfThenElse(is_zero, infinity, lowest_bit_of(hn::Abs(term))));
    };
    note_size(high);
    for (std::size_t rank = 1; rank < operands.count; ++rank) {
      const Reals term = load(operands.row<Part>(rank) + column);
      const Reals error = add_with_error(high, term);
      if (rank == 1) low = error;
      if (rank > 1) lost = hn::Or(lost, add_with_error(low, error));
      note_size(term);
    }
    const Reals result = load(results.row<Part>(0) + column);
    Words differences = words(0);
    for (std::size_t rank = 1; rank < results.count; ++rank) {
      const Reals other = load(results.row<Part>(rank) + column);
      differences = hn::Or(differences, bits_of(hn::Xor(result, other)));
    }

    Reals rounded = high;
    const Reals rest = add_with_error(rounded, low);
    const Reals exact = hn::IfThenElse(hn::Eq(low, zero), high, rounded);
    const Reals error = hn::Abs(hn::Sub(hn::Sub(result, exact), rest));
    const Reals terms = hn::Max(nonzero, one);
    const auto never_rounds = hn::Lt(size, hn::Mul(lowest_bit, reals(1 / unit_roundoff(kType))));
    const Reals unit = hn::Mul(hn::Sub(terms, one), reals(unit_roundoff(kType)));
    const Reals bound = hn::IfThenZeroElse(never_rounds, hn::Mul(hn::Mul(unit, size), margin));
    const Reals flushed = hn::Mul(terms, reals(2 * smallest_normal(kType)));

    // A zero sum gets a last place of 0, and so any error in it is infinite.
    const Reals binade = hn::Max(binade_of(exact), reals(smallest_normal(kType)));
    const Reals last_place =
        hn::Mul(hn::IfThenZeroElse(hn::Eq(exact, zero), binade), reals(2 * unit_roundoff(kType)));
    const Reals ulps = hn::IfThenZeroElse(hn::Eq(error, zero), hn::Div(error, last_place));
    Reals order = zero;
    if (operands.count > 2) {
      const auto has_one_order = hn::Or(hn::Le(nonzero, reals(2)), hn::Eq(bound, zero));
      order = hn::IfThenZeroElse(has_one_order, hn::Div(bound, last_place));
    }

    // Each test fails for a NaN. The margin below overflow covers the bound and the exact sum.
    const auto is_plain =
        hn::And(hn::Eq(lost, zero), hn::Le(hn::Add(size, bound), reals(largest_finite(kType) / 2)));
    const auto is_legal = hn::And(hn::Le(error, hn::Add(bound, flushed)),
                                  hn::RebindMask(tag, hn::Eq(differences, words(0))));
    const auto is_no_worse = hn::Or(hn::Lt(ulps, worst_ulps),
                                    hn::And(hn::Eq(ulps, worst_ulps), hn::Le(order, worst_order)));
    const auto sets_no_record = hn::And(is_no_worse, hn::Le(order, most_order));
    if (!hn::AllTrue(tag, hn::And(hn::And(is_plain, is_legal), sets_no_record))) break;

    condition =
        hn::Max(condition, hn::IfThenElse(hn::Eq(size, zero), one, hn::Div(size, hn::Abs(exact))));
    hn::StoreU(exact, tag, &batch.totals[at]);
    hn::StoreU(result, tag, &batch.results[at]);
    hn::StoreU(size, tag, &batch.sizes[at]);
    hn::StoreU(ulps, tag, &batch.ulps[at]);
  }
  batch.size = at;
  site.condition = hn::GetLane(hn::MaxOfLanes(tag, condition));
}

HWY_INLINE void add_to_histogram(const Batch& batch, double weight, Site& site) {
  const RealTag tag;
  std::size_t exact = 0;
  std::size_t within_half = 0;
  for (std::size_t at = 0; at < batch.size; at += hn::Lanes(tag)) {
    const Reals ulps = load(&batch.ulps[at]);
    exact += hn::CountTrue(tag, hn::Eq(ulps, hn::Zero(tag)));
    within_half += hn::CountTrue(tag, hn::Le(ulps, reals(0.5)));
  }
  site.histogram[0] += static_cast<double>(exact) * weight;
  site.histogram[1] += static_cast<double>(within_half - exact) * weight;
  if (within_half == batch.size) return;
  std::array<std::uint8_t, Site::kBins> counts{};
  static_assert(kBatch <= UINT8_MAX);
  for (std::size_t at = 0; at < batch.size; ++at) ++counts[Site::bin_of(batch.ulps[at])];
  for (std::size_t bin = 2; bin < Site::kBins; ++bin) site.histogram[bin] += counts[bin] * weight;
}

/// Digest::add, in each lane.
HWY_INLINE Words mixed(Words state, Words number) {
  state = hn::Mul(hn::Xor(state, number), words(0x9e3779b97f4a7c15));
  state = hn::Mul(hn::Xor(state, hn::ShiftRight<32>(state)), words(0xd6e8feb86659fd93));
  return hn::Xor(state, hn::ShiftRight<29>(state));
}

/// It wraps around. With GCC and AVX-512, SumOfLanes would overflow a signed integer.
HWY_INLINE std::uint64_t sum_of(Words lanes) {
  std::array<std::uint64_t, hn::MaxLanes(WordTag())> each{};
  hn::StoreU(lanes, WordTag(), each.data());
  return std::accumulate(each.begin(), each.end(), std::uint64_t{0});
}

template <class Part>
HWY_INLINE void add_to_fingerprint(const SumColumns& sums, const Batch& batch,
                                   Fingerprint& fingerprint) {
  const WordTag tag;
  const std::size_t size = batch.size;
  const Words start = words(1);
  const Words first = hn::Add(hn::Iota(tag, 0), words(sums.first_position + batch.first));
  HWY_ALIGN std::array<std::uint64_t, kBatch> states;
  for (std::size_t rank = 0; rank < sums.operands.count; ++rank) {
    const Part* const row = sums.operands.row<Part>(rank) + batch.first;
    for (std::size_t at = 0; at < size; at += hn::Lanes(tag)) {
      const Words state = rank == 0 ? start : hn::LoadU(tag, &states[at]);
      hn::StoreU(mixed(state, bits_of(load(row + at))), tag, &states[at]);
    }
  }
  Words operands = words(0);
  for (std::size_t at = 0; at < size; at += hn::Lanes(tag)) {
    const Words positions = hn::Add(first, words(at));
    operands = hn::Add(operands, mixed(hn::LoadU(tag, &states[at]), positions));
    hn::StoreU(mixed(start, positions), tag, &states[at]);
  }
  fingerprint.operands += sum_of(operands);

  Words totals = words(0);
  Words differences = words(0);
  for (std::size_t at = 0; at < size; at += hn::Lanes(tag)) {
    const Words total = bits_of(hn::Add(load(&batch.totals[at]), reals(0)));
    totals = hn::Add(totals, mixed(hn::LoadU(tag, &states[at]), total));
    differences = hn::Or(differences, hn::Xor(total, bits_of(load(&batch.results[at]))));
  }
  fingerprint.totals += sum_of(totals);
  const bool are_alike = hn::AllTrue(tag, hn::Eq(differences, words(0)));
  Words results = are_alike ? totals : words(0);
  for (std::size_t at = 0; !are_alike && at < size; at += hn::Lanes(tag)) {
    const Words result = bits_of(load(&batch.results[at]));
    results = hn::Add(results, mixed(hn::LoadU(tag, &states[at]), result));
  }
  fingerprint.results += sum_of(results);
}

/// The order of a BlockSum's terms shows in its bits, so here the lanes are a value's three sums.
HWY_INLINE void add_to_values(const Batch& batch, std::size_t position, TracedCall& traced) {
  using Three = double __attribute__((vector_size(32)));
  std::size_t index = position / traced.parts_per_value;
  for (std::size_t at = 0; at < batch.size; ++index) {
    auto& [total, result, size] = traced.values[index];
    const std::size_t end = std::min(batch.size, (index + 1) * traced.parts_per_value - position);
    Three high{total.high, result.high, size.high, 0};
    Three low{total.low, result.low, size.low, 0};
    for (; at < end; ++at) {
      const Three term{batch.totals[at], batch.results[at], batch.sizes[at], 0};
      const Three sum = high + term;
      const Three taken = sum - high;
      low += (high - (sum - taken)) + (term - taken);
      high = sum;
    }
    total = {high[0], low[0]};
    if (traced.knows_results) result = {high[1], low[1]};
    size = {high[2], low[2]};
  }
}

template <class Part>
std::size_t record_batches(const SumColumns& sums, std::size_t first, std::size_t end, Site& site,
                           TracedCall& traced) {
  Batch batch;
  for (batch.first = first;; batch.first += kBatch) {
    check_batch<Part>(sums, std::min(kBatch, end - batch.first), site, batch);
    if (batch.size == 0) return batch.first;
    add_to_histogram(batch, sums.weight, site);
    add_to_fingerprint<Part>(sums, batch, traced.fingerprint);
    const std::size_t position = sums.first_position + batch.first;
    if (!traced.values.empty()) add_to_values(batch, position, traced);
    if (position == 0) {
      traced.total = batch.totals[0];
      traced.result = batch.results[0];
    }
    if (batch.size < kBatch) return batch.first + batch.size;
  }
}

std::size_t record_in_vectors(const SumColumns& sums, std::size_t first, std::size_t end,
                              Site& site, TracedCall& traced) {
  return sums.is_double ? record_batches<double>(sums, first, end, site, traced)
                        : record_batches<float>(sums, first, end, site, traced);
}

}  // namespace redscope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace redscope {

HWY_EXPORT(record_in_vectors);

std::size_t record_ordinary_sums(const SumColumns& sums, std::size_t first, std::size_t end,
                                 Site& site, TracedCall& traced) {
  if (!site.worst) return first;
  return HWY_DYNAMIC_DISPATCH(record_in_vectors)(sums, first, end, site, traced);
}

}  // namespace redscope
#endif
