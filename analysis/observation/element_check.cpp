#include "analysis/observation/element_check.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/observation/packed_element.hpp"
#include "reducers/exact/default_float_environment.hpp"

namespace redscope {

void ElementCheck::trace_values(std::uint64_t parts_per_value) {
  traced.is_single = join_.fields.front().scalar == Scalar::f32;
  traced.parts_per_value = parts_per_value;
  traced.values.resize((call_.count + parts_per_value - 1) / parts_per_value);
}

void ElementCheck::add(const Rows& operands, const Rows& results, std::size_t first_receiver,
                       std::size_t first, Weight /*weight*/) {
  traced.knows_results = have_all_results(call_, operands.count, first_receiver, results.count);
  const std::optional<SiteChecks> before = site_.checks;
  if (!site_.checks) site_.checks.emplace();
  const bool has_raw_bytes = join_.kind == JoinKind::user &&
                             std::ranges::count(join_.fields, Scalar::opaque, &Field::scalar) > 0;
  site_.checks->has_raw_bytes |= has_raw_bytes;
  traced.may_be_incidental = has_raw_bytes || join_.kind == JoinKind::extreme;
  if (operands.width == 0) return;
  const DefaultFloatEnvironment environment;
  add_operands(operands, first);
  const std::size_t bytes = operands.width * join_.element_bytes;
  ResultDigests of_first;
  for (std::size_t row = 0; row < results.count; ++row) {
    const std::byte* const own = results.row<std::byte>(row);
    const bool is_copy = call_.collective == Collective::allreduce && row > 0;
    if (is_copy && std::equal(own, own + bytes, results.data)) continue;
    const ResultDigests digests =
        check_results(operands, own, first_receiver + row, first, !is_copy);
    if (row == 0) of_first = digests;
    if (is_copy && digests.shared == of_first.shared) continue;
    traced.fingerprint.results += digests.whole;
    if (!is_copy) continue;
    site_.checks->ranks_agree = false;
    ++traced.fingerprint.disagreements;
  }
  shared_digest_ += of_first.shared;
  if (site_.checks != before) site_.is_logged = false;
}

[[gnu::noinline]] void ElementCheck::add_operands(const Rows& operands, std::size_t first) {
  const std::size_t size = join_.element_bytes;
  std::vector<std::byte> totals(operands.width * size);
  reduce_in_fixed_order(join_, operands, totals.data());
  for (std::size_t column = 0; column < operands.width; ++column) {
    const std::size_t position = first + column;
    TracedValue* const value =
        traced.values.empty() ? nullptr : &traced.values[position / traced.parts_per_value];
    Digest of_operands;
    for (std::size_t rank = 0; rank < operands.count; ++rank) {
      const std::byte* const operand = operands.row<std::byte>(rank) + column * size;
      digest_element(of_operands, join_, operand);
      if (value != nullptr) value->size.add(std::abs(leading_value(join_, operand)));
    }
    Digest of_total;
    digest_element(of_total, join_, &totals[column * size]);
    traced.fingerprint.operands += of_operands.add(position).value();
    traced.fingerprint.totals += of_total.add(position).value();
    if (position == 0) traced.total = leading_value(join_, totals.data());
    if (value != nullptr) value->total.add(leading_value(join_, &totals[column * size]));
  }
}

[[gnu::noinline]] ElementCheck::ResultDigests ElementCheck::check_results(const Rows& operands,
                                                                          const std::byte* results,
                                                                          std::size_t rank,
                                                                          std::size_t first,
                                                                          bool is_traced) {
  const ReceivedPart received(call_, rank, operands.count);
  const std::size_t end = std::min(first + operands.width, received.first + received.count);
  ResultDigests digests;
  for (std::size_t position = std::max(first, received.first); position < end; ++position) {
    const std::size_t offset = (position - first) * join_.element_bytes;
    const Rows column{operands.data + offset, operands.stride, received.contributors, 1};
    const std::byte* const result = results + offset;
    const Legality legality = join_.check != nullptr
                                  ? join_.check(join_.context, column, result, rounds_to_nearest_)
                                  : Legality{true, join_.has_many_orders(column.count)};
    site_.checks->can_move |= legality.can_move;
    site_.checks->max_ulps = std::max(site_.checks->max_ulps, legality.ulps);
    if (!legality.is_legal) note_wrong(column, result);
    Digest whole;
    digest_element(whole, join_, result);
    digests.whole += whole.add(position).value();
    // MPI does not say which zero is the greater, nor what a NaN does.
    if (join_.kind != JoinKind::extreme || !legality.can_move)
      digests.shared += shared_digest_of(column, result, position);
    if (!is_traced) continue;
    if (position == 0) traced.result = leading_value(join_, result);
    if (traced.knows_results && !traced.values.empty())
      traced.values[position / traced.parts_per_value].result.add(leading_value(join_, result));
  }
  return digests;
}

/// A struct that is sent as bytes may have padding, which each rank gets from some operand.
std::uint64_t ElementCheck::shared_digest_of(const Rows& column, const std::byte* result,
                                             std::size_t position) const {
  Digest digest;
  for_each_scalar(join_, [&](Scalar scalar, std::size_t offset) {
    for (std::size_t rank = 0; scalar == Scalar::opaque && rank < column.count; ++rank) {
      if (column.row<std::byte>(rank)[offset] == result[offset]) return;
    }
    digest_scalar(digest, scalar, result + offset);
  });
  return digest.add(position).value();
}

void ElementCheck::note_wrong(const Rows& column, const std::byte* result) {
  ++traced.fingerprint.beyond;
  site_.checks->beyond_rounding = true;
  if (join_.kind != JoinKind::wide) site_.checks->max_ulps = HUGE_VAL;
  if (site_.first_wrong) return;
  std::vector<std::byte> expected(join_.element_bytes);
  reduce_in_fixed_order(join_, column, expected.data());
  const bool in_full =
      element_text(join_, result, false) == element_text(join_, expected.data(), false);
  site_.first_wrong = WrongResult{{},
                                  number_,
                                  element_text(join_, result, in_full),
                                  element_text(join_, expected.data(), in_full)};
}

}  // namespace redscope
