#pragma once

#include "analysis/trace/blame.hpp"

namespace redscope::traced {

/// The two runs, as seen from the one that an origin is in.
struct Sides {
  const Blame& own;
  const Blame& other;
  const Twins& others_events;
};

/// What the other run did in place of an origin.
struct Counterpart {
  Counterpart(const Sides& sides, EventId origin);

  std::optional<EventId> event;  ///< if one stands out
  std::optional<std::size_t> wrong_operand;
};

/// How often the process ran the statement; 0 if that is not known.
std::uint64_t visits_in(const RecordedProcess& process, const Statement& statement);

/// The same visit in each rank that runs the statement as often as that of `event` does.
std::vector<EventId> same_visits(const Flow& in, const Flow& from, EventId event);

}  // namespace redscope::traced
