#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "analysis/observation/conditions.hpp"
#include "analysis/observation/trace.hpp"
#include "reducers/numbers/join_kind.hpp"
#include "support/mapping.hpp"

// What the interposer saw, in the form that is merged over ranks and saved.
namespace redscope {

/// The names are empty, and the line 0, until `name_frames` finds them.
struct Frame {
  std::string module;
  std::uint64_t offset = 0;  ///< of the return address, as the module's own file counts
  std::string function = {};
  std::string file = {};
  std::uint64_t line = 0;
};

/// One of a site's sums in full, for `redscope sample`.
struct WorstSum {
  std::uint64_t call = 0;  ///< counts the site's calls from 0
  std::uint64_t element = 0;
  std::string type;
  double result = 0;
  double exact = 0;
  std::vector<double> operands;
  std::string part;       ///< "real" or "imaginary" in a complex sum
  double order_ulps = 0;  ///< as in SumCheck; it breaks ties until the ranks are merged
};

/// How a site's results stand to the exact sums.
struct SiteErrors {
  double max_ulps = 0;
  double condition = 0;
  double movable_digits = 0;
  bool ranks_agree = true;
  bool beyond_rounding = false;
  bool not_finite = false;
  WorstSum worst;                        ///< the one with the largest error
  std::optional<WorstSum> most_movable;  ///< the one behind `movable_digits`, unless that is 0
  std::vector<std::uint64_t>
      histogram;  ///< sums with no error, then with up to 1/2, 1, 2, ... ulps
  /// The histogram until it is finished: k ranks that measure one sum each count 1/k of it.
  std::vector<double> histogram_shares;
};

/// What is known of the results of a site's calls that are no sums of floats.
struct SiteChecks {
  double max_ulps = 0;  ///< 0 if there is no exact result to compare with
  bool can_move = false;
  bool ranks_agree = true;
  bool beyond_rounding = false;
  bool has_raw_bytes = false;  ///< a user's op got bytes, some of which may be padding

  bool operator==(const SiteChecks&) const = default;
};

/// The calls that were made from one stack.
struct SiteSummary {
  std::string id;
  std::string call;
  std::uint64_t calls = 0;
  std::optional<std::uint64_t> changed_calls;
  std::uint64_t ranks = 0;  ///< of its largest communicator
  bool has_many_orders = false;
  std::uint64_t min_count = 0;
  std::uint64_t max_count = 0;
  std::vector<Frame> stack;
  std::optional<SiteErrors> errors;  ///< if sums of floats were observed there
  JoinKind kind = JoinKind::floats;
  std::optional<SiteChecks> checks = {};  ///< if any other calls were

  /// Counts a call that the summary may lack, given its number at the site and its elements.
  void count_late_call(std::uint64_t number, std::uint64_t count);

  /// Whether it has only the errors that one rank found in other ranks' calls.
  [[nodiscard]] bool is_stub() const { return call.empty(); }

  [[nodiscard]] bool can_round() const {
    return kind != JoinKind::integer && kind != JoinKind::extreme;
  }
  [[nodiscard]] bool is_wrong() const {
    return (errors && errors->beyond_rounding) || (checks && checks->beyond_rounding);
  }
  [[nodiscard]] bool do_ranks_differ() const {
    return (errors && !errors->ranks_agree) || (checks && !checks->ranks_agree);
  }
};

/// Calls that went to the library untouched.
struct UncoveredCalls {
  std::string call;
  std::string reason;
  bool can_round = true;
  std::uint64_t calls = 0;
};

/// The ranks of a non-blocking allreduce cannot compare their results when they get them, so they
/// compare digests at the end.
struct DeferredCheck {
  std::string site;
  std::uint64_t communicator = 0;
  std::uint64_t digest = 0;
  bool ranks_agree = true;
};

/// A call that takes whichever message or request is ready first, such as MPI_Waitany.
struct ArrivalSite {
  SiteSummary site;
  std::uint64_t digest = 0;  ///< of the order of sources or indices; those of the ranks add up
};

/// A site's first result that no order gives, other than a sum of floats.
struct WrongResult {
  SiteSummary site;
  std::uint64_t call = 0;  ///< counts the site's calls from 0
  std::string got;
  std::string expected;
};

/// The calls from one stack of a rebuilt program whose results may depend on the rank count. With
/// no `call`, it is a doubt about a line of the program, or about the whole run.
struct InexactCalls {
  std::string site;
  std::string call;
  std::string reason;
  std::uint64_t calls = 0;
  std::vector<Frame> stack;
  std::string where = {};  ///< FILE:LINE, of a doubt about a line

  [[nodiscard]] bool is_doubt() const { return call.empty(); }
};

inline constexpr const char* kNoSumBehind = "an operand had no exact sum behind it";

struct Observations {
  std::vector<SiteSummary> sites;
  std::vector<UncoveredCalls> uncovered;
  std::vector<RankTrace> traces;
  std::vector<DeferredCheck> deferred;  ///< none once it is finished
  std::optional<RunConditions> conditions = {};
  std::vector<ArrivalSite> arrivals = {};
  std::vector<WrongResult> wrong_results = {};
  bool is_rebuilt = false;  ///< by `redscope compile`, so that its sums across ranks were exact
  std::vector<InexactCalls> inexact = {};
  std::string last_site = {};  ///< in an unfinished run: that of the last call that it saved
  /// Of a script that launched several jobs: the first `clock` of each but the first.
  std::vector<std::uint64_t> later_launches = {};

  /// Adds what another rank, or another run, saw.
  void merge(const Observations& other);

  /// Puts the worst sites first, and settles what had to wait for all ranks.
  void finish();

  [[nodiscard]] std::uint64_t covered_calls() const;
  [[nodiscard]] bool has_site_of(JoinKind kind) const;

  /// Whether order was at stake on three ranks or more. Two say little about more.
  [[nodiscard]] bool has_many_orders() const;
};

/// Of the sums, the arrivals, the wrong results and the inexact calls.
void for_each_stack(Observations& seen, const std::function<void(std::vector<Frame>&)>& visit);

bool can_any_round(const std::vector<UncoveredCalls>& uncovered);

void map_value(Mapping& json, Frame& frame);
void map_value(Mapping& json, SiteSummary& site);
void map_value(Mapping& json, UncoveredCalls& calls);
void map_value(Mapping& json, RunConditions& conditions);
void map_value(Mapping& json, ArrivalSite& arrival);
void map_value(Mapping& json, WrongResult& wrong);
void map_value(Mapping& json, InexactCalls& calls);
void map_value(Mapping& json, Observations& seen);

}  // namespace redscope
