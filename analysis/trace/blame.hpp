#pragma once

#include <set>

#include "analysis/trace/twins.hpp"

// An event is foreign if the other run has none like it, within what rounding does. It takes the
// blame of a foreign operand, and is an origin if it has none. A part of a sum is foreign on any
// other layout, so it passes its terms' blame on and starts none.

namespace redscope::traced {

/// One event at which foreign values start.
struct Source {
  EventId event = 0;
  EventId last = 0;  ///< of its descendants
  std::uint32_t descendants = 0;
  std::uint32_t healed = 0;  ///< the events that used a descendant, and were not foreign
};

struct Blame {
  static constexpr std::uint32_t kNone = 0;
  static constexpr std::uint32_t kPartOfSum = 1U << 31;  ///< with a statement's number

  /// `drift` is the share by which values from before the stretch may differ through rounding.
  /// The events of `wrong`, in rising order, are known to differ by more than rounding.
  Blame(const Flow& run, Twins& other, const Statements& statements, double drift,
        std::span<const EventId> wrong);

  /// Null unless the event is foreign, or an origin.
  [[nodiscard]] const Source* source_of(EventId id) const {
    return is_event(id) && of[id] != kNone && of[id] < kPartOfSum ? &sources[of[id] - 1] : nullptr;
  }
  [[nodiscard]] bool is_part_of_sum(EventId id) const {
    return is_event(id) && of[id] >= kPartOfSum;
  }

  /// A sum stays wrong for good after one wrong term, and that is no spreading.
  [[nodiscard]] bool is_only_kept(EventId id) const;

  const Flow& flow;
  std::vector<std::uint32_t> of;  ///< by event: kNone, a part of a sum, or a source from 1
  std::vector<float> share;       ///< by event: how much of its result rounding may account for
  std::vector<Source> sources;
  std::uint64_t compared = 0;
  std::uint64_t matched = 0;
  /// From here on the runs may go apart by rounding alone: it has decided a test, or grown large.
  EventId first_doubt = kNeverWritten;
  std::set<std::uint32_t> rounding_statements;  ///< at which rounding enters
};

}  // namespace redscope::traced
