#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "analysis/observation/measurement.hpp"
#include "src/pmpi/host/session.hpp"
#include "src/pmpi/memory/staging.hpp"
#include "src/pmpi/process/rounding.hpp"
#include "src/pmpi/reductions/arguments.hpp"
#include "src/pmpi/reductions/program_join.hpp"
#include "src/pmpi/reductions/rebuilt_operands.hpp"
#include "src/pmpi/reductions/recorded_call.hpp"
#include "src/pmpi/reductions/strategy.hpp"

namespace redscope::pmpi {

/// The rank that traces a non-blocking call: one that has a result, where there is one.
inline std::size_t tracing_rank(const Call& call, std::size_t ranks) {
  return call.is_scan() ? ranks - 1 : static_cast<std::size_t>(call.root);
}

/// A call that the interposer handles, so its strategy is never Strategy::library.
struct Reduction {
  /// Enters the call in the ledger, and returns nothing if it is left to the library. All ranks of
  /// a legal call decide alike.
  static std::optional<Reduction> enter(Session& session, const Arguments& given);

  /// The same without the ledger, for a persistent call as it is made.
  static std::optional<Reduction> prepare(Session& session, const Arguments& given);

  /// Enters one start of a prepared call. Its trees depend on no other call's starts, which may
  /// come in another order on another rank.
  [[nodiscard]] Reduction start(const Arguments& given, std::uint64_t number) const;

  Reduction(Session& owner, Communicator* among) : session(owner), communicator(among) {}
  Reduction(Reduction&&) = default;  // `call` points into `shares`, so it has no copy

  [[nodiscard]] const Group& group() const { return communicator->group; }
  [[nodiscard]] CallShape shape() const {
    return call.shape(group().size(), communicator->node_leaders, trial);
  }

  [[nodiscard]] bool is_measured() const { return session.is_measuring(); }

  /// Whether the ranks' votes could choose `exact`.
  [[nodiscard]] bool may_be_exact() const {
    return plan.strategy == Strategy::reducer && session.may_choose(Reducer::Kind::exact);
  }

  [[nodiscard]] ReceivedPart received() const { return {call, group().rank(), group().size()}; }

  /// The parts in each of the call's traced values; 0 unless this rank keeps them.
  [[nodiscard]] std::uint64_t parts_per_kept_value() const {
    if (!number_in_trace || !session.ledger.trace.keeps(*number_in_trace)) return 0;
    return parts_per_value(parts_in(call), number_at_site);
  }

  /// What this rank has received, packed and in host memory.
  [[nodiscard]] const std::byte* results() const {
    return staging ? staging->results() : call.output;
  }

  /// Copies that to its place in a row of all the call's results.
  void copy_results(std::byte* row) const {
    const ReceivedPart part = received();
    std::copy_n(results(), part.count * call.element_bytes(),
                row + part.first * call.element_bytes());
  }

  [[nodiscard]] Collectives& collectives(ReducerChoice chosen) const;

  /// Hands the program the results that the interposer has computed in the library's place.
  void deliver_results() const;

  /// Notes at the site that the call has taken the order that the user asked for.
  void count_as_changed() const;

  /// When the call is complete: starts a late rounding mode, if that waited for this call.
  void start_rounding_if_due() const {
    if (is_last_before_rounding) impose_rounding_on_team(session.settings.rounding);
  }

  Session& session;
  Communicator* communicator;
  std::shared_ptr<Communicator>
      held;  ///< the same, which may be freed before a non-blocking call ends
  SharedJoin join;
  Plan plan;
  std::optional<DatatypeLayout> layout;
  Call call;
  std::optional<Staging> staging;  ///< from the call's start on, unless its buffers are plain
  std::vector<int> shares;
  Trial trial;
  Site* site = nullptr;
  std::uint64_t number_at_site = 0;
  std::optional<std::uint64_t> number_in_trace;  ///< on the one rank that traces the call
  std::uint64_t clock = 0;                       ///< the session's, when the call started
  ReducerChoice choice = ReducerChoice::chosen;  ///< this rank's vote
  bool is_last_before_rounding = false;
  bool is_at_unsaved_site = false;
  bool rounds_to_nearest = true;  ///< when the call started

  // For a non-blocking call.
  RecordedCall recorded;
  bool is_spread = false;  ///< rather than have every rank gather all operands

  // For Strategy::rebuilt_sum.
  RebuiltOperands rebuilt;
  std::size_t room_for_sums = 0;  ///< words of PackedSums in a non-blocking call's record
  std::vector<ExactTotal> exact_totals;
};

}  // namespace redscope::pmpi
