#pragma once

#include <functional>
#include <span>

#include "analysis/observation/measurement.hpp"

namespace redscope {

/// The head of one rank's record of a short blocking call. The operands follow, and then a row with
/// a place for each result. All ranks' records of a call are equally long. A killed run leaves such
/// records in files, so the layout never changes.
struct ShortCall {
  static constexpr std::uint64_t kUntraced = UINT64_MAX;

  std::uint32_t bytes = 0;  ///< of the whole record
  std::uint32_t count = 0;
  std::uint32_t join = 0;           ///< from `code_of`
  std::uint32_t root_or_share = 0;  ///< a reduce-scatter has this rank's share here
  std::uint16_t kept_values = 0;    ///< how many TracedValues the trace wants of the call
  std::uint16_t parts_per_value = 0;
  std::uint8_t collective = 0;
  std::uint8_t rounds_to_nearest = 1;
  std::uint16_t has_exact_totals = 0;  ///< of a rebuilt program; they follow the results
  SiteId site = 0;
  std::uint64_t number_at_site = 0;
  std::uint64_t number_in_trace = kUntraced;
  std::uint64_t clock = 0;

  /// Where the parts of a record start, and where it ends.
  struct Layout {
    std::size_t results;
    std::size_t totals;
    std::size_t end;

    Layout(const Call& call, bool has_exact_totals)
        : results(sizeof(ShortCall) + (call.bytes() + 7) / 8 * 8),
          totals(2 * results - sizeof(ShortCall)),
          end(totals + (has_exact_totals ? 8 + parts_in(call) * sizeof(ExactTotal) : 0)) {}
  };

  static const ShortCall& at(const std::byte* record) {
    return *reinterpret_cast<const ShortCall*>(record);
  }

  /// Fills in what the tracing rank knows by itself.
  void describe(TracedCall& traced, std::size_t ranks) const;
};

static_assert(sizeof(ShortCall) == 56 && std::has_unique_object_representations_v<ShortCall>);

/// Writes them at a record's Layout::totals.
void store_exact_totals(std::span<const ExactTotal> totals, std::byte* place);

/// Holds short calls against their operands, and notes the errors at the sites of all their ranks.
class ShortCallChecker {
 public:
  /// It must give a site for any id.
  using FindSite = std::function<Site&(SiteId)>;

  /// A call of a user's op is taken to have `users_join`.
  explicit ShortCallChecker(FindSite find_site, const Join* users_join = nullptr)
      : find_site_(std::move(find_site)), users_join_(users_join) {}

  /// Takes each rank's record of one call, which `was_counted` if the histograms may have it
  /// already. Throws a UserError if the records do not fit together.
  TracedCall check(const Rows& records, bool was_counted = false);

 private:
  const Join& join_of(const ShortCall& head);

  FindSite find_site_;
  const Join* users_join_;
  const Join* last_join_ = nullptr;
  std::uint32_t last_code_ = 0;
  std::vector<int> shares_;
};

}  // namespace redscope
