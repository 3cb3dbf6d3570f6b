#include "src/pmpi/reductions/reduction.hpp"

#include <atomic>
#include <climits>
#include <numeric>
#include <utility>

#include "analysis/observation/measurement.hpp"
#include "reducers/exact/default_float_environment.hpp"
#include "src/pmpi/process/conditions.hpp"
#include "src/pmpi/reductions/written_bytes.hpp"
#include "support/user_error.hpp"

namespace redscope::pmpi {
namespace {

/// A non-blocking call gets one exchange only, so unless it can be spread, each rank holds the
/// operands of all. This is a chosen limit on that memory.
constexpr std::size_t kMostBytesNonBlocking = std::size_t{1} << 28;

// From here on, spreading a call moves fewer bytes than gathering it.
constexpr std::size_t kLeastRanksSpread = 8;
constexpr std::size_t kLeastBytesSpread = 128;           // on each rank
constexpr std::size_t kLeastBytesSpreadInAll = 1 << 18;  // fewer do not pay for the extra calls

/// That exchange has a size before any rank knows of the others' sums. This is a chosen limit on
/// what they add to a rank's record: 8 KB, for about 100 sums, or 11 of the widest.
constexpr std::size_t kMostPackedWordsNonBlocking = 1024;

void set_call(Reduction& reduction, const Arguments& given) {
  auto count = static_cast<std::size_t>(given.count);
  if (given.collective == Collective::reduce_scatter) {
    std::vector<int>& shares = reduction.shares;
    shares.resize(reduction.group().size());
    for (std::size_t i = 0; i < shares.size(); ++i) shares[i] = static_cast<int>(given.share(i));
    count =
        static_cast<std::size_t>(std::accumulate(shares.begin(), shares.end(), std::int64_t{0}));
  }
  reduction.call = {given.collective,
                    reduction.join.get(),
                    given.operands(),
                    count,
                    static_cast<std::byte*>(given.out),
                    count,
                    given.root,
                    reduction.shares};
}

/// Addresses are checked only for packed elements. Others may interleave, or start at MPI_BOTTOM.
bool has_bad_argument(const Reduction& reduction, const DatatypeLayout& layout) {
  const auto is_bad = [&](const Call& call) {
    return argument_error(call, reduction.group().rank(), reduction.group().size()) != nullptr;
  };
  if (layout.is_packed()) return is_bad(reduction.call);
  Call call = reduction.call;
  std::byte anywhere{};
  call.input = call.output = &anywhere;
  return is_bad(call);
}

/// Collective, since ranks may differ in where their buffers are.
[[gnu::noinline]] bool can_all_access(const Reduction& reduction, const DatatypeLayout& layout) {
  const Call& call = reduction.call;
  const bool has_cuda = has_cuda_driver();
  const bool can = ProgramBuffer(call.input, layout, has_cuda).is_accessible() &&
                   (reduction.received().count == 0 ||
                    ProgramBuffer(call.output, layout, has_cuda).is_accessible());
  return reduction.group().greatest(can ? 0 : 1) == 0;
}

/// A reducer that replays the trees of `redscope reveal` has them only for some shapes of call.
bool fits_revealed_trees(const Reduction& reduction) {
  const bool has_no_tree =
      reduction.plan.strategy == Strategy::rebuilt_sum || reduction.join->kind == JoinKind::integer;
  if (has_no_tree) return true;
  for (const ReducerChoice choice : {ReducerChoice::chosen, ReducerChoice::elsewhere}) {
    const Reducer& reducer = reduction.session.reducer(choice);
    try {
      if (reducer.is_replay()) static_cast<void>(reducer.segment_at(reduction.shape(), 0));
    } catch (const UserError&) {
      return false;
    }
  }
  return true;
}

bool is_too_long_to_gather(const Reduction& reduction) {
  return reduction.call.bytes() > kMostBytesNonBlocking / reduction.group().size();
}

/// A tree needs all operands in one place, and a user's op cannot be run after its call.
[[gnu::noinline]] bool should_spread(const Reduction& reduction, const Arguments& given) {
  const Call& call = reduction.call;
  const std::size_t ranks = reduction.group().size();
  const Strategy strategy = reduction.plan.strategy;
  if (given.is_persistent || call.join->kind == JoinKind::user || parts_in(call) > INT_MAX ||
      call.bytes() / ranks > INT_MAX / 2 ||
      (strategy == Strategy::reducer && reduction.session.may_choose_a_tree()) ||
      (reduction.may_be_exact() && !call.join->is_float_sum()))
    return false;
  if (is_too_long_to_gather(reduction)) return true;
  if (strategy == Strategy::rebuilt_sum) return false;  // only a record has room for its sums
  // A gathered call's digest has only one rank's results. Saved runs must still compare with it.
  const bool has_same_digest = !reduction.is_measured() || call.collective == Collective::reduce ||
                               call.collective == Collective::allreduce;
  return has_same_digest && ranks >= kLeastRanksSpread && call.bytes() >= kLeastBytesSpread &&
         call.bytes() * ranks >= kLeastBytesSpreadInAll;
}

std::optional<Reason> why_not_covered(const Reduction& reduction, const Arguments& given) {
  // The library has the better message for these.
  const DatatypeLayout& layout = *reduction.layout;
  if (has_bad_argument(reduction, layout)) return Reason{"a bad argument"};
  if (reduction.session.has_other_gpus) {
    if (!given.is_blocking) return Reason{"non-blocking, beside a GPU runtime other than CUDA"};
    if (!can_all_access(reduction, layout)) return Reason{"GPU memory other than CUDA's"};
  }
  if (!given.is_blocking && is_too_long_to_gather(reduction) && !should_spread(reduction, given))
    return Reason{"non-blocking, with over 256 MB on all ranks together"};
  if (!fits_revealed_trees(reduction))
    return Reason{"the revealed trees are for another count or other ranks"};
  return std::nullopt;
}

/// The runtime finds sums by the address of the program's own buffer, so a staged one has none.
[[gnu::noinline]] void read_sums_behind(Reduction& reduction, const Arguments& given) {
  Session& session = reduction.session;
  session.has_reduced_floats.store(true, std::memory_order_relaxed);
  reduction.rebuilt = RebuiltOperands(session.runtime, reduction.call);
  RebuiltOperands& operands = reduction.rebuilt;
  if (operands.lacks_a_sum) session.count_inexact(given.name, kNoSumBehind);
  if (!given.is_blocking && !operands.fit_in(reduction.room_for_sums))
    session.count_inexact(given.name, "more exact sums than a non-blocking call can carry");
  if (!operands.rounded.empty()) reduction.call.input = operands.rounded.data();
}

[[gnu::noinline]] void stage(Reduction& reduction) {
  Call& call = reduction.call;
  const DatatypeLayout& layout = *reduction.layout;
  const bool has_cuda = has_cuda_driver();
  reduction.staging.emplace(ProgramBuffer(call.input, layout, has_cuda),
                            ProgramBuffer(call.output, layout, has_cuda),
                            reduction.received().count, call);
}

bool may_need_staging(const Reduction& reduction) {
  const Call& call = reduction.call;
  return !reduction.layout->is_packed() || !is_ordinary_memory(call.input) ||
         (call.output != nullptr && !is_ordinary_memory(call.output));
}

bool can_flip(const Reduction& reduction) {
  return !reduction.session.settings.flip.empty() && reduction.choice == ReducerChoice::chosen &&
         reduction.join->floats;
}

[[gnu::noinline]] void maybe_flip_operand(Reduction& reduction) {
  Call& call = reduction.call;
  const std::byte* const operands = reduction.session.soft_error.maybe_flipped_operands(call);
  if (operands == call.input) return;
  call.input = operands;
  reduction.rebuilt.drop_changed(call);
}

/// With a NaN or a -0, a minimum or a maximum depends on the order. The session must be locked.
void note_unordered(const Reduction& reduction) {
  const DefaultFloatEnvironment environment;
  const auto [has_nan, has_minus_zero] =
      reduction.join->find_unordered(reduction.call.input, reduction.call.count);
  if (!has_nan && !has_minus_zero) return;
  reduction.site->has_many_orders |= reduction.group().size() > 1;
  RunConditions& conditions = reduction.session.ledger.conditions;
  conditions.has_order_dependent_extreme = true;
  conditions.has_nan_in_extreme |= has_nan;
}

/// All ranks count the blocking calls over all ranks alike, so those need no message to agree on a
/// time. Each leaves room for a million other calls before it. The session must be locked.
std::uint64_t advance_clock(const Reduction& reduction, const Arguments& given) {
  Session& session = reduction.session;
  ++session.clock;
  if (given.is_blocking && reduction.group().size() == session.world.size())
    session.clock = std::max(session.clock, ++session.epoch << 20);
  return session.clock &= kDigestMask;
}

void enter_in_ledger(Reduction& reduction, const Arguments& given, bool rounds_to_nearest) {
  Session& session = reduction.session;
  const Group& group = reduction.group();
  reduction.rounds_to_nearest = rounds_to_nearest;
  if (may_need_staging(reduction)) stage(reduction);
  if (reduction.plan.strategy == Strategy::rebuilt_sum) read_sums_behind(reduction, given);
  if (reduction.plan.why_inexact != nullptr)
    session.count_inexact(given.name, reduction.plan.why_inexact);
  const ReturnAddresses stack(session.stack_depth);
  const std::lock_guard lock(session.mutex);
  Site& site = session.sites.find(given.name, stack, reduction.join->kind);
  reduction.site = &site;
  reduction.is_at_unsaved_site = !site.is_logged;
  session.ledger.last_site = &site;
  reduction.number_at_site = count_call(site, reduction.call, group.size());
  if (reduction.join->kind == JoinKind::extreme) note_unordered(reduction);
  reduction.choice = session.choice_for(site.id);
  if (reduction.is_measured()) reduction.clock = advance_clock(reduction, given);
  // A one-rank call is traced only in a one-rank job, which `diff` may compare with a larger job.
  const bool is_traced = reduction.is_measured() && (group.size() > 1 || session.world.size() == 1);
  const std::size_t tracer = given.is_blocking ? 0 : tracing_rank(reduction.call, group.size());
  if (is_traced && group.rank() == tracer) reduction.number_in_trace = session.ledger.trace.start();
  if (session.calls_until_rounding > 0 && group.size() == session.world.size())
    reduction.is_last_before_rounding = --session.calls_until_rounding == 0;
  if (can_flip(reduction)) maybe_flip_operand(reduction);
}

[[gnu::noinline]] void count_uncovered(Session& session, const Arguments& given, const Join& join,
                                       Reason reason) {
  if (join.kind == JoinKind::integer) reason.can_round = false;
  session.count_uncovered(given.name, reason);
}

/// All ranks must pick the same tree, so it may depend on neither an address nor the site.
Trial next_trial(const Reduction& reduction) {
  const InterposerSettings& settings = reduction.session.settings;
  Communicator& communicator = *reduction.communicator;
  const std::uint64_t seed = settings.seed ^ communicator.identity;
  // Integers are not counted: only a measured run sees them, and it must pick the same trees as a
  // run that is not measured.
  if (settings.keeps_one_tree || reduction.join->kind == JoinKind::integer) return {seed, 0};
  std::uint64_t& calls =
      is_usual_float_join(reduction.join) ? communicator.calls : communicator.other_calls;
  return {seed, calls++};
}

/// Fills in a reduction that has its communicator, join and plan. Returns false if the call is
/// empty or not covered.
bool set_up(Reduction& reduction, const Arguments& given) {
  const auto uncovered = [&](Reason reason) {
    count_uncovered(reduction.session, given, *reduction.join, reason);
    return false;
  };
  if (!reduction.communicator) return uncovered({"an intercommunicator"});
  // The other job may have other settings, or no interposer.
  if (reduction.communicator->spans_jobs) return uncovered({"ranks of several jobs"});
  const std::span large_shares(given.large_shares,
                               given.large_shares != nullptr ? reduction.group().size() : 0);
  if (std::ranges::any_of(large_shares, [](MPI_Count share) { return share > INT_MAX; }))
    return uncovered({"a share past 2^31"});

  if (is_usual_float_join(reduction.join)) {
    reduction.layout.emplace(given.type, reduction.join->element_bytes);
  } else {
    reduction.layout.emplace(given.type);
  }
  set_call(reduction, given);
  if (reduction.call.count == 0 || reduction.call.element_bytes() == 0) return false;
  if (const auto reason = why_not_covered(reduction, given)) return uncovered(*reason);
  reduction.is_spread = !given.is_blocking && should_spread(reduction, given);
  if (reduction.plan.strategy == Strategy::rebuilt_sum && !given.is_blocking &&
      !reduction.is_spread) {
    reduction.room_for_sums =
        std::min(parts_in(reduction.call) * kMostPackedWords, kMostPackedWordsNonBlocking);
  }
  reduction.trial = next_trial(reduction);
  return true;
}

/// It has a single `return`, so that the large Reduction is built in place and not moved.
std::optional<Reduction> make_reduction(Session& session, const Arguments& given,
                                        const SharedJoin& join, Plan plan) {
  const std::shared_ptr<Communicator>& communicator = session.communicators.find(given.comm);
  std::optional<Reduction> reduction(std::in_place, session, communicator.get());
  if (!given.is_blocking) reduction->held = communicator;
  reduction->join = join;
  reduction->plan = plan;
  if (!set_up(*reduction, given)) reduction.reset();
  return reduction;
}

}  // namespace

std::optional<Reduction> Reduction::prepare(Session& session, const Arguments& given) {
  const std::variant<SharedJoin, Reason> found = join_for(given.op, given.type);
  if (const Reason* const reason = std::get_if<Reason>(&found)) {
    session.count_uncovered(given.name, *reason);
    return std::nullopt;
  }
  const auto& join = std::get<SharedJoin>(found);
  const Plan plan = plan_for(session, *join);
  if (plan.strategy == Strategy::library) return std::nullopt;
  if (given.comm == MPI_COMM_NULL) {
    count_uncovered(session, given, *join, {"a bad argument"});
    return std::nullopt;
  }
  if (given.collective == Collective::reduce_scatter && given.count > INT_MAX) {
    count_uncovered(session, given, *join, {"a share past 2^31"});
    return std::nullopt;
  }
  return make_reduction(session, given, join, plan);
}

/// Flattened, since small calls and copies would take half of its time, and each frame of ours
/// slows the unwinding of the stack.
[[gnu::flatten]] std::optional<Reduction> Reduction::enter(Session& session,
                                                           const Arguments& given) {
  const bool is_nearest = note_conditions(session);
  std::optional<Reduction> reduction = prepare(session, given);
  if (reduction) enter_in_ledger(*reduction, given, is_nearest);
  if (session.runtime != nullptr) session.forget_sums(written_bytes(given));
  return reduction;
}

Reduction Reduction::start(const Arguments& given, std::uint64_t number) const {
  Reduction started(session, communicator);
  started.held = held;
  started.join = join;
  started.plan = plan;
  started.layout = layout;
  started.call = call;
  started.room_for_sums = room_for_sums;
  started.shares = shares;
  started.call.shares = started.shares;
  started.trial = session.settings.keeps_one_tree
                      ? trial
                      : Trial{Digest().add(trial.seed, trial.index).value(), number};
  enter_in_ledger(started, given, note_conditions(session));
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

void Reduction::deliver_results() const {
  if (can_flip(*this)) session.soft_error.maybe_flip_results(call, received());
  if (staging) staging->write_results();
}

void Reduction::count_as_changed() const {
  std::atomic_ref(site->changed_calls).fetch_add(1, std::memory_order_relaxed);
}

}  // namespace redscope::pmpi
