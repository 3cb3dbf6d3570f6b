#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <vector>

#include "analysis/observation/traced_values.hpp"
#include "support/mapping.hpp"

namespace redscope {

/// One call in a few words. Those of its elements add up, so ranks can share the work.
struct Fingerprint {
  std::uint64_t operands = 0;
  std::uint64_t results = 0;
  std::uint64_t totals = 0;  ///< the exact sums, which mean the same on any number of ranks
  std::uint64_t disagreements = 0;
  std::uint64_t beyond = 0;  ///< results that no tree gives

  Fingerprint& operator+=(const Fingerprint& other) {
    operands += other.operands;
    results += other.results;
    totals += other.totals;
    disagreements += other.disagreements;
    beyond += other.beyond;
    return *this;
  }
};

struct TracedCall {
  std::uint64_t site = 0;
  std::uint64_t clock = 0;  ///< Lamport's, to order the calls that different ranks trace
  std::size_t count = 0;
  Fingerprint fingerprint;
  double total = 0;  ///< of the first element
  double result = 0;

  std::size_t ranks = 0;
  bool is_single = false;
  bool knows_results = false;
  std::uint64_t parts_per_value = 1;
  std::vector<TracedValue> values = {};
  bool is_float_sum = true;

  /// Equal runs often differ in such a call's operands, as in timings or a struct's padding. It
  /// stays out of the blocks, so that they still tell where the other calls differ.
  bool may_be_incidental = false;
};

/// A call as it is saved. The operands, results and totals are digests.
struct TraceRow {
  std::string site;
  std::uint64_t clock = 0;
  std::uint64_t count = 0;
  std::uint64_t operands = 0;
  std::uint64_t results = 0;
  std::uint64_t totals = 0;
  bool ranks_disagree = false;
  bool is_beyond_rounding = false;
  double total = 0;
  double result = 0;

  // The call's values, unless `ranks` is 0. A complex element is two parts.
  std::uint64_t ranks = 0;                   ///< of its communicator
  bool is_single = false;                    ///< float, not double
  std::vector<double> totals_by_part = {};   ///< exact over the ranks, then rounded to double
  std::vector<double> results_by_part = {};  ///< empty unless the tracing rank knows them all
  std::vector<double> sizes_by_part = {};    ///< the sums of the operands' absolute values
  std::uint64_t parts_per_value = 1;         ///< a long call keeps sums over blocks of this length

  /// If not, a part is an element's first number, and a total is what `fix` would give.
  bool is_float_sum = true;
};

/// Needs the default floating-point environment.
TraceRow row_of(const TracedCall& call);

/// One rank's Trace as it is saved.
struct RankTrace {
  std::uint64_t rank = 0;
  std::uint64_t calls = 0;
  std::uint64_t block_length = 0;
  std::vector<std::uint64_t> blocks = {};
  std::uint64_t first = 0;  ///< the number of the window's first call
  std::vector<TraceRow> window = {};
  std::uint64_t incidental = 0;  ///< a digest of the calls that the blocks leave out
  /// In an unfinished run, the blocks are sure to hold only the calls before this one.
  std::optional<std::uint64_t> digested = {};
  /// If they hold later ones too: the first of each run of those, and the call after its last.
  std::vector<std::uint64_t> also_digested = {};
};

void map_value(Mapping& json, RankTrace& trace);

/// The sequence of calls that `redscope diff` compares, in bounded memory: a window of them in
/// full, and all of them as digests of ever longer blocks.
class Trace {
 public:
  Trace() = default;
  Trace(std::uint64_t first, std::size_t window) : first_(first), window_(window) {}

  /// Goes on from an `outline`, with no window.
  explicit Trace(const RankTrace& outline);

  [[nodiscard]] std::uint64_t calls() const { return calls_; }

  /// Calls are numbered as they start, and may finish in another order.
  std::uint64_t start() { return calls_++; }
  void finish(std::uint64_t number, TracedCall&& call);
  [[nodiscard]] bool has_finished(std::uint64_t number) const;

  /// Whether a call that has yet to start may be in the window.
  [[nodiscard]] bool has_room() const { return calls_ < first_ || keeps(calls_); }

  /// Whether a call is in the window. It needs no lock.
  [[nodiscard]] bool keeps(std::uint64_t number) const {
    return number >= first_ && number - first_ < window_;
  }

  /// Needs the default floating-point environment.
  [[nodiscard]] RankTrace saved(std::uint64_t rank) const;

  /// Of a run that is still going, and without the window.
  [[nodiscard]] RankTrace outline(std::uint64_t rank) const;

 private:
  void note_finished(std::uint64_t number);

  std::uint64_t first_ = 0;
  std::size_t window_ = 0;
  std::uint64_t calls_ = 0;
  std::uint64_t frontier_ = 0;  ///< no call from this one on has finished
  /// The runs of earlier calls that have not: the first of each, by the call after its last.
  std::map<std::uint64_t, std::uint64_t> gaps_;
  std::deque<TracedCall> kept_;
  std::uint64_t block_length_ = 1;
  std::vector<std::uint64_t> blocks_;
  std::uint64_t incidental_ = 0;
};

/// Sums of digests are kept to as many bits as JSON's numbers hold.
inline constexpr std::uint64_t kDigestMask = (std::uint64_t{1} << 52) - 1;

/// Adds neighbours up, which gives the digests of blocks twice as long.
void double_blocks(std::vector<std::uint64_t>& blocks);

}  // namespace redscope
