#include "analysis/observation/short_call.hpp"

#include <cstring>
#include <map>

#include "analysis/observation/element_check.hpp"
#include "reducers/joins/predefined_join.hpp"
#include "support/user_error.hpp"

namespace redscope {
namespace {

void require_fit(bool fits) {
  if (!fits) throw UserError("the ranks differ in the count, type or root of a reduction");
}

/// The records of one call, and what they say together.
struct GatheredCall {
  const Rows& records;
  const Call& call;
  ShortCall::Layout layout;
  bool rounds_to_nearest;

  [[nodiscard]] std::span<const ExactTotal> exact_totals() const {
    const std::byte* const place = records.data + layout.totals;
    const auto count = std::min<std::size_t>(load_scalar<std::uint64_t>(place), parts_in(call));
    return {reinterpret_cast<const ExactTotal*>(place + 8), count};
  }

  template <class Meter>
  TracedCall measure_with(Site& site, const ShortCall& head, Weight weight) const {
    Meter meter(call, site, head.number_at_site, rounds_to_nearest);
    if (head.kept_values > 0) meter.trace_values(head.parts_per_value);
    if constexpr (std::is_same_v<Meter, Measurement>) {
      if (layout.end > layout.totals) meter.take_as_exact(exact_totals());
    }
    const auto rows_at = [&](std::size_t offset) {
      return Rows{records.data + offset, records.stride, records.count, call.count};
    };
    meter.add(rows_at(sizeof(ShortCall)), rows_at(layout.results), 0, 0, weight);
    return std::move(meter.traced);
  }

  TracedCall measure(Site& site, const ShortCall& head, Weight weight) const {
    return call.join->is_float_sum() ? measure_with<Measurement>(site, head, weight)
                                     : measure_with<ElementCheck>(site, head, weight);
  }
};

/// The ranks that made a call at one site.
struct RanksAtSite {
  const ShortCall* first = nullptr;
  std::size_t count = 0;
};

}  // namespace

void ShortCall::describe(TracedCall& traced, std::size_t ranks) const {
  traced.site = site;
  traced.clock = clock;
  traced.count = count;
  traced.ranks = ranks;
  if (kept_values > 0) traced.parts_per_value = parts_per_value;
}

void store_exact_totals(std::span<const ExactTotal> totals, std::byte* place) {
  store_scalar<std::uint64_t>(place, totals.size());
  std::ranges::copy(std::as_bytes(totals), place + 8);
}

const Join& ShortCallChecker::join_of(const ShortCall& head) {
  if (last_join_ == nullptr || head.join != last_code_) {
    last_code_ = head.join;
    last_join_ = head.join == kUsersJoin ? users_join_ : join_with_code(head.join);
    require_fit(last_join_ != nullptr);
  }
  return *last_join_;
}

TracedCall ShortCallChecker::check(const Rows& records, bool was_counted) {
  const ShortCall& first = ShortCall::at(records.data);
  require_fit(first.collective <= static_cast<int>(Collective::exscan));
  Call call{static_cast<Collective>(first.collective), &join_of(first), nullptr, first.count};
  const bool is_scattered = call.collective == Collective::reduce_scatter;
  GatheredCall gathered{records, call, {call, first.has_exact_totals != 0}, true};
  std::map<SiteId, RanksAtSite> elsewhere;
  std::size_t ranks_with_first = records.count;
  shares_.clear();
  for (std::size_t rank = 0; rank < records.count; ++rank) {
    const ShortCall& head = ShortCall::at(records.row<std::byte>(rank));
    require_fit(head.bytes == gathered.layout.end);
    gathered.rounds_to_nearest &= head.rounds_to_nearest != 0;
    if (is_scattered) shares_.push_back(static_cast<int>(head.root_or_share));
    if (head.site == first.site) continue;
    ++elsewhere.try_emplace(head.site, RanksAtSite{&head}).first->second.count;
    --ranks_with_first;
  }
  require_fit(is_scattered ? total_of_shares(shares_) == call.count
                           : first.root_or_share < records.count);
  call.shares = shares_;
  call.root = is_scattered ? 0 : static_cast<int>(first.root_or_share);

  const auto measure = [&](const ShortCall& head, std::size_t ranks) {
    return gathered.measure(find_site_(head.site), head, {was_counted ? 0 : ranks, records.count});
  };
  for (const auto& [site, there] : elsewhere) measure(*there.first, there.count);
  return measure(first, ranks_with_first);
}

}  // namespace redscope
