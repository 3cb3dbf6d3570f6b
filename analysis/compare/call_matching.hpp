#pragma once

#include <deque>

#include "analysis/observation/interposed_run.hpp"

namespace redscope {

/// A traced call, as a report names it.
struct DescribedCall {
  std::uint64_t number = 0;  ///< among the calls that its rank traced
  std::string site;
  std::string call;
  std::uint64_t count = 0;
  double total = 0;  ///< the exact sum of `element`
  double result = 0;
  std::vector<Frame> stack;
  std::string element = "0";  ///< such as "3", or "64 to 127" for a sum over those
};

void map_value(Mapping& json, DescribedCall& call);

struct SequencedCall {
  const TraceRow* row = nullptr;
  const SiteSummary* site = nullptr;
  std::uint64_t rank = 0;
  std::uint64_t number = 0;
  std::size_t groups = 0;  ///< if the row is the sum over groups of ranks: how many

  /// With the `value`-th of the values that the row keeps.
  [[nodiscard]] DescribedCall describe(std::size_t value = 0) const;
};

/// The calls of a run that were kept in full, from all ranks, in the order in which they were made.
struct CallSequence {
  /// Other rank counts split the data otherwise, so that only sums over all ranks mean the same.
  CallSequence(const InterposedRun& run, bool only_over_all_ranks);

  /// Adds the calls on fewer ranks after all, each as the sum over the groups that make it. That
  /// sum often means the same on another rank count, as the halves of a coupled model do.
  void add_groups(const InterposedRun& run);

  std::vector<SequencedCall> calls;
  std::deque<TraceRow> group_rows;
  std::uint64_t left_out = 0;  ///< calls on fewer ranks, or past the window
  bool tells_ranks_apart;      ///< whether its calls are matched only with those of the same rank
};

/// Holds the k-th call of each site against its k-th in another run. Once the runs part ways, as
/// when a solver takes one step more, that no longer holds for the sites of the loop.
struct CallPartners {
  CallPartners(const CallSequence& ours, const CallSequence& theirs);

  std::vector<const SequencedCall*> of;  ///< by our calls; null where there is none
  std::optional<std::size_t> branch;     ///< our first call after a loop of another length
};

/// The exact totals that a row keeps; only the first in a document of the first release.
std::vector<double> totals_of(const TraceRow& row);

/// The call's results where the row has them, and else its totals.
std::vector<double> values_of(const TraceRow& row);

}  // namespace redscope
