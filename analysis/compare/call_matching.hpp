#pragma once

#include <deque>

#include "analysis/compare/resumption.hpp"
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
  CallSequence(const Observations& seen, int all_ranks, bool only_over_all_ranks);
  CallSequence(const InterposedRun& run, bool only_over_all_ranks)
      : CallSequence(run.seen, run.run.ranks, only_over_all_ranks) {}

  /// Adds the calls on fewer ranks after all, each as the sum over the groups that make it. That
  /// sum often means the same on another rank count, as the halves of a coupled model do.
  void add_groups(const InterposedRun& run);

  std::vector<SequencedCall> calls;
  std::deque<TraceRow> group_rows;
  std::vector<std::uint64_t> later_launches;  ///< as in Observations
  std::uint64_t left_out = 0;                 ///< calls on fewer ranks, or past the window
  bool tells_ranks_apart;  ///< whether its calls are matched only with those of the same rank
};

/// Holds the k-th call of each site against its k-th in another run. Once the runs part ways, as
/// when a solver takes one step more, that no longer holds for the sites of the loop.
struct CallPartners {
  /// The calls before and after a restart are paired apart. `ours` is the reference.
  CallPartners(const CallSequence& ours, const CallSequence& theirs, const Restart& restart = {});

  std::vector<const SequencedCall*> of;  ///< by our calls; null where there is none
  std::optional<std::size_t> branch;     ///< our first call after a loop of another length
  /// The first calls, ours and theirs, of the steps that a restart shares with the unbroken run.
  std::array<std::size_t, 2> shared_from{};
};

/// Where the last launch of a restart joins the unbroken run, if that is not at its start.
std::optional<Resumption> resumption_in(const CallSequence& unbroken, const CallSequence& restart);

/// As far as the reductions alone show it.
Restart evident_restart(const CallSequence& reference, const CallSequence& other);

/// The exact totals that a row keeps; only the first in a document of the first release.
std::vector<double> totals_of(const TraceRow& row);

/// The call's results where the row has them, and else its totals.
std::vector<double> values_of(const TraceRow& row);

}  // namespace redscope
