#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/observation/observations.hpp"
#include "analysis/observation/summands.hpp"
#include "analysis/observation/trace.hpp"
#include "reducers/numbers/elements.hpp"

namespace redscope {

/// Twelve hexadecimal digits.
using SiteId = std::uint64_t;
std::string site_id_text(SiteId id);

/// One sum in full, for `redscope sample`.
struct KeptSum {
  std::uint64_t call = 0;  ///< counts the site's calls from 0
  std::size_t element = 0;
  ElementType type = ElementType::f64;
  bool is_imaginary = false;
  double result = 0;
  double exact = 0;
  SumCheck check;
  std::vector<double> operands;
};

/// What one rank has seen of the calls from one stack. Its size does not grow with their number.
struct Site {
  /// Bin 0 is for no error, bin k for up to 2^(k - 2) ulps, and the last for all that is more.
  static constexpr std::size_t kBins = 58;

  static std::size_t bin_of(double ulps) {
    if (ulps <= 0.5) return ulps == 0 ? 0 : 1;
    // The bin is ceil(log2(ulps)) + 2. The double just below `ulps` has the exponent
    // ceil(log2) - 1, stored with a bias of 1023.
    const std::uint64_t binade = (std::bit_cast<std::uint64_t>(ulps) - 1) >> 52;
    return std::min<std::size_t>(binade - 1020, kBins - 1);
  }

  SiteId id = 0;
  const char* call = "";  ///< empty if this rank has only checked other ranks' calls there
  std::vector<Frame> stack = {};
  JoinKind kind = JoinKind::floats;

  std::uint64_t calls = 0;
  std::uint64_t changed_calls = 0;
  std::size_t most_ranks = 0;
  bool has_many_orders = false;
  std::size_t least_count = SIZE_MAX;
  std::size_t most_count = 0;

  std::optional<KeptSum> worst = {};
  std::optional<KeptSum> most_movable = {};  ///< the one behind `order_ulps`
  double condition = 0;
  double order_ulps = 0;
  bool ranks_differ = false;
  bool has_non_finite = false;
  std::array<double, kBins> histogram = {};

  // Of the calls that are no sums of floats.
  std::optional<SiteChecks> checks = {};
  std::optional<WrongResult> first_wrong = {};  ///< without its site

  /// False until the site is in the log of a run that is still going, and again once it is worse.
  bool is_logged = false;

  /// For one of the site's own figures.
  template <class T>
  void raise(T& figure, T least) {
    if (figure >= least) return;
    figure = least;
    is_logged = false;
  }

  /// Returns the call's number at this site, from 0.
  std::uint64_t count_call(std::size_t count, std::size_t ranks) {
    most_ranks = std::max(most_ranks, ranks);
    least_count = std::min(least_count, count);
    most_count = std::max(most_count, count);
    return calls++;
  }
};

/// Why a reduction went to the library untouched.
struct Reason {
  std::string_view text;
  bool can_round = true;

  auto operator<=>(const Reason&) const = default;
};

/// All that one rank has seen.
struct Ledger {
  std::deque<Site> sites;
  std::map<std::pair<std::string_view, Reason>, std::uint64_t> uncovered;  ///< by call and reason
  Trace trace;
  const Site* last_site = nullptr;  ///< of the latest call to start
  RunConditions conditions;
  bool is_rebuilt = false;
  std::deque<Site> inexact_sites;  ///< only their stacks are kept
  std::map<std::pair<const Site*, std::string_view>, std::uint64_t> inexact_calls;  ///< by reason
  std::set<std::pair<std::string, std::string>> doubts;  ///< where, and why

  /// The ranks of a non-blocking allreduce cannot compare their results when they get them. Each
  /// keeps a digest for the first rank's site and the set of ranks, to be compared at the end.
  std::map<std::pair<SiteId, std::uint64_t>, std::uint64_t> deferred_results;
};

SiteSummary summary_of_site(const Site& site);

Observations observations_in(const Ledger& ledger, std::uint64_t rank);

/// Of a run that is still going: without the trace's window, and without the digests that can be
/// compared only when all ranks have made the same calls.
Observations observations_so_far(const Ledger& ledger, std::uint64_t rank);

}  // namespace redscope
