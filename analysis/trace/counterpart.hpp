#pragma once

#include "analysis/trace/blame.hpp"

namespace redscope::traced {

/// The two runs, as seen from the one that an origin is in.
struct Sides {
  const Blame& own;
  const Blame& other;
  const Twins& others_events;
};

/// An event at which the runs part, and what the other run did in its place.
struct Parting {
  EventId event = 0;
  std::optional<EventId> counterpart = {};  ///< if one stands out
  std::optional<std::size_t> wrong_operand = {};
};

Parting parting_at(const Sides& sides, EventId origin);

/// The earlier event that the difference comes from, where the sets of events hid that: it read the
/// buffer of an open receive, or it differed too little to be foreign, or it ended a sum that has
/// other terms. Else the same.
Parting traced_back(const Sides& sides, const Parting& parting);

/// How often the process ran the statement; 0 if that is not known.
std::uint64_t visits_in(const RecordedProcess& process, const Statement& statement);

/// The same visit in each rank that runs the statement as often as that of `event` does.
std::vector<EventId> same_visits(const Flow& in, const Flow& from, EventId event);

}  // namespace redscope::traced
