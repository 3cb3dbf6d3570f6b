#include "src/pmpi/reduction.hpp"

#include <atomic>
#include <climits>
#include <numeric>
#include <utility>

#include "analysis/observation/measurement.hpp"
#include "reducers/ops/datatypes.hpp"
#include "src/pmpi/conditions.hpp"
#include "src/pmpi/written_bytes.hpp"
#include "support/user_error.hpp"

namespace redscope::pmpi {
namespace {

/// A non-blocking call gets one exchange only, so each rank holds the operands of all. This is a
/// chosen limit on that memory.
constexpr std::size_t kMostBytesNonBlocking = std::size_t{1} << 28;

/// That exchange has a size before any rank knows of the others' sums. This is a chosen limit on
/// what they add to a rank's record: 8 KB, for about 100 sums, or 11 of the widest.
constexpr std::size_t kMostPackedWordsNonBlocking = 1024;

bool is_integer(MPI_Datatype type) {
  const std::array integers{MPI_INT,
                            MPI_LONG,
                            MPI_LONG_LONG,
                            MPI_SHORT,
                            MPI_SIGNED_CHAR,
                            MPI_UNSIGNED,
                            MPI_UNSIGNED_LONG,
                            MPI_UNSIGNED_LONG_LONG,
                            MPI_UNSIGNED_SHORT,
                            MPI_UNSIGNED_CHAR,
                            MPI_INT8_T,
                            MPI_INT16_T,
                            MPI_INT32_T,
                            MPI_INT64_T,
                            MPI_CHAR,
                            MPI_UINT8_T,
                            MPI_UINT16_T,
                            MPI_UINT32_T,
                            MPI_UINT64_T,
                            MPI_BYTE,
                            MPI_INTEGER,
                            MPI_INTEGER1,
                            MPI_INTEGER2,
                            MPI_INTEGER4,
                            MPI_INTEGER8,
                            MPI_AINT,
                            MPI_OFFSET,
                            MPI_COUNT};
  return std::ranges::count(integers, type) > 0;
}

/// The one place that decides which ops and datatypes are covered. Null for the others. The
/// datatype says nothing about a user's op: some programs send double-doubles as complex numbers.
const Join* join_for(MPI_Op op, MPI_Datatype datatype) {
  const std::optional<ElementType> type = element_type_of(datatype);
  if (!type || (op != MPI_SUM && op != MPI_PROD)) return nullptr;
  return &float_join(*type, op == MPI_SUM ? Operation::sum : Operation::product);
}

Reason why_not_covered(MPI_Op op, MPI_Datatype type) {
  const std::array never_rounding{MPI_MIN,  MPI_MAX, MPI_MINLOC, MPI_MAXLOC, MPI_LAND,
                                  MPI_BAND, MPI_LOR, MPI_BOR,    MPI_LXOR,   MPI_BXOR};
  if (std::ranges::count(never_rounding, op) > 0)
    return {"a minimum, maximum or logical op", false};
  if (op != MPI_SUM && op != MPI_PROD) return {"a user-defined op"};
  return is_integer(type) ? Reason{"an integer type", false}
                          : Reason{"another type than float or double"};
}

void set_call(Reduction& reduction, const Arguments& given, const Join* join) {
  auto count = static_cast<std::size_t>(given.count);
  if (given.collective == Collective::reduce_scatter) {
    std::vector<int>& shares = reduction.shares;
    shares.resize(reduction.group().size());
    for (std::size_t i = 0; i < shares.size(); ++i) shares[i] = static_cast<int>(given.share(i));
    count =
        static_cast<std::size_t>(std::accumulate(shares.begin(), shares.end(), std::int64_t{0}));
  }
  reduction.call = {given.collective,
                    join,
                    given.operands(),
                    count,
                    static_cast<std::byte*>(given.out),
                    count,
                    given.root,
                    reduction.shares};
}

std::optional<Reason> why_not_covered(const Reduction& reduction, const Arguments& given) {
  const std::size_t ranks = reduction.group().size();
  // The library has the better message for these.
  if (argument_error(reduction.call, reduction.group().rank(), ranks) != nullptr)
    return Reason{"a bad argument"};
  if (!given.is_blocking && reduction.call.bytes() > kMostBytesNonBlocking / ranks) {
    return Reason{"non-blocking, with over 256 MB on all ranks together"};
  }
  if (reduction.is_rebuilt_sum()) return std::nullopt;
  for (const ReducerChoice choice : {ReducerChoice::chosen, ReducerChoice::elsewhere}) {
    const Reducer& reducer = reduction.session.reducer(choice);
    try {
      if (reducer.is_replay()) static_cast<void>(reducer.segment_at(reduction.shape(), 0));
    } catch (const UserError&) {
      return Reason{"the revealed trees are for another count or other ranks"};
    }
  }
  return std::nullopt;
}

/// A rank that has a result, where there is one.
std::size_t tracing_rank(const Call& call, std::size_t ranks) {
  return call.is_scan() ? ranks - 1 : static_cast<std::size_t>(call.root);
}

/// The runtime finds sums by the address of the program's own buffer, so this precedes any copy.
void read_sums_behind(Reduction& reduction, const Arguments& given) {
  Session& session = reduction.session;
  if (!reduction.is_rebuilt_sum()) return session.count_inexact(given.name, "a product");
  RebuiltOperands& operands = reduction.rebuilt = {session.runtime, reduction.call};
  if (operands.lacks_a_sum) session.count_inexact(given.name, kNoSumBehind);
  if (!given.is_blocking && !operands.fit_in(reduction.room_for_sums))
    session.count_inexact(given.name, "more exact sums than a non-blocking call can carry");
  if (!operands.rounded.empty()) reduction.call.input = operands.rounded.data();
}

/// Gives the address from which this start of a call reads its operands. All later steps use this
/// address. So a copy can be put in its place here: one with a flipped bit, or a host copy of
/// device memory.
const std::byte* read_operands(const Reduction& reduction) {
  return reduction.choice == ReducerChoice::chosen
             ? reduction.session.soft_error.maybe_flipped_operands(reduction.call)
             : reduction.call.input;
}

void enter_in_ledger(Reduction& reduction, const Arguments& given) {
  Session& session = reduction.session;
  const Group& group = reduction.group();
  if (session.is_rebuilt) read_sums_behind(reduction, given);
  const ReturnAddresses stack(session.stack_depth);
  const std::lock_guard lock(session.mutex);
  Site& site = session.sites.find(given.name, stack.addresses());
  reduction.site = &site;
  reduction.number_at_site = count_call(site, reduction.call, group.size());
  reduction.choice = session.choice_for(site.id);
  if (reduction.is_measured()) reduction.clock = ++session.clock;
  // A one-rank call is traced only in a one-rank job, which `diff` may compare with a larger job.
  const bool is_traced = reduction.is_measured() && (group.size() > 1 || session.world.size() == 1);
  const std::size_t tracer = given.is_blocking ? 0 : tracing_rank(reduction.call, group.size());
  if (is_traced && group.rank() == tracer) reduction.number_in_trace = session.ledger.trace.start();
  const std::byte* const unflipped = std::exchange(reduction.call.input, read_operands(reduction));
  if (reduction.call.input != unflipped) reduction.rebuilt.drop_changed(reduction.call);
}

}  // namespace

std::optional<Reduction> Reduction::prepare(Session& session, const Arguments& given) {
  const auto uncovered = [&](Reason reason) {
    session.count_uncovered(given.name, reason);
    return std::nullopt;
  };
  const Join* const join = join_for(given.op, given.type);
  if (join == nullptr) return uncovered(why_not_covered(given.op, given.type));
  if (session.is_observing() && !join->is_float_sum())
    return uncovered({"a product, which has no exact sum"});
  if (given.comm == MPI_COMM_NULL) return uncovered({"a bad argument"});
  if (given.collective == Collective::reduce_scatter && given.count > INT_MAX)
    return uncovered({"a share past 2^31"});

  std::optional<Reduction> reduction(std::in_place, session,
                                     session.communicators.find(given.comm));
  if (!reduction->communicator) return uncovered({"an intercommunicator"});
  const std::span large_shares(given.large_shares,
                               given.large_shares != nullptr ? reduction->group().size() : 0);
  if (std::ranges::any_of(large_shares, [](MPI_Count share) { return share > INT_MAX; }))
    return uncovered({"a share past 2^31"});
  set_call(*reduction, given, join);
  if (reduction->call.count == 0) return std::nullopt;
  if (const auto reason = why_not_covered(*reduction, given)) return uncovered(*reason);
  if (reduction->is_rebuilt_sum() && !given.is_blocking) {
    reduction->room_for_sums =
        std::min(parts_in(reduction->call) * kMostPackedWords, kMostPackedWordsNonBlocking);
  }

  // All ranks must pick the same tree, so it may depend on neither an address nor the site.
  Communicator& communicator = *reduction->communicator;
  reduction->trial = {session.settings.seed ^ communicator.identity,
                      session.settings.keeps_one_tree ? 0 : communicator.calls++};
  return reduction;
}

std::optional<Reduction> Reduction::enter(Session& session, const Arguments& given) {
  note_conditions(session, given);
  std::optional<Reduction> reduction = prepare(session, given);
  if (reduction) enter_in_ledger(*reduction, given);
  if (session.runtime != nullptr) session.forget_sums(written_bytes(given));
  return reduction;
}

Reduction Reduction::start(const Arguments& given, std::uint64_t number) const {
  note_conditions(session, given);
  Reduction started(session, communicator);
  started.call = call;
  started.room_for_sums = room_for_sums;
  started.call.shares = started.shares = shares;
  started.trial = session.settings.keeps_one_tree
                      ? trial
                      : Trial{Digest().add(trial.seed, trial.index).value(), number};
  enter_in_ledger(started, given);
  return started;
}

Collectives& Reduction::collectives(ReducerChoice chosen) const {
  std::optional<Collectives>& kept = communicator->collectives[static_cast<std::size_t>(chosen)];
  if (!kept) {
    kept.emplace(group().communicator(), session.reducer(chosen))
        .set_node_leaders(communicator->node_leaders);
  }
  return *kept;
}

void Reduction::finish_replaced() const {
  if (choice == ReducerChoice::chosen) {
    session.soft_error.maybe_flip_results(call, ReceivedPart(call, group().rank(), group().size()));
  }
  // A rebuilt sum has not taken the order that was asked for, unless that is the exact one.
  if (is_rebuilt_sum() && session.reducer(ReducerChoice::chosen).kind() != Reducer::Kind::exact)
    return;
  std::atomic_ref(site->changed_calls).fetch_add(1, std::memory_order_relaxed);
}

}  // namespace redscope::pmpi
