#include "src/pmpi/reductions/short_calls.hpp"

#include <set>

#include "reducers/joins/predefined_join.hpp"
#include "src/pmpi/process/conditions.hpp"
#include "src/pmpi/reductions/background.hpp"
#include "src/pmpi/reductions/ledger_entry.hpp"
#include "src/pmpi/reductions/leftovers.hpp"
#include "src/pmpi/saving/progress_saver.hpp"

namespace redscope::pmpi {
namespace {

// The session's mutex guards these.
auto& open_communicators = *new std::set<ShortCalls*>;  // outlives exit handlers
std::uint64_t next_serial = 0;

bool has_exact_totals(const Reduction& reduction) {
  return reduction.plan.strategy == Strategy::rebuilt_sum;
}

ShortCall head_of(const Reduction& reduction, std::size_t bytes, std::uint64_t clock) {
  const Call& call = reduction.call;
  const bool is_scattered = call.collective == Collective::reduce_scatter;
  ShortCall head{.bytes = static_cast<std::uint32_t>(bytes),
                 .count = static_cast<std::uint32_t>(call.count),
                 .join = code_of(*call.join),
                 .root_or_share = static_cast<std::uint32_t>(
                     is_scattered ? call.shares[reduction.group().rank()] : call.root),
                 .collective = static_cast<std::uint8_t>(call.collective),
                 .rounds_to_nearest = reduction.rounds_to_nearest,
                 .has_exact_totals = has_exact_totals(reduction),
                 .site = reduction.site->id,
                 .number_at_site = reduction.number_at_site,
                 .number_in_trace = reduction.number_in_trace.value_or(ShortCall::kUntraced),
                 .clock = clock};
  if (const std::uint64_t parts = reduction.parts_per_kept_value(); parts > 0) {
    head.parts_per_value = static_cast<std::uint16_t>(parts);
    head.kept_values = static_cast<std::uint16_t>((parts_in(call) + parts - 1) / parts);
  }
  return head;
}

}  // namespace

ShortCalls::ShortCalls(Session& session, const Communicator& communicator)
    : session_(session), communicator_(communicator), batch_(communicator.group.size()) {
  const std::lock_guard lock(session.mutex);
  open_communicators.insert(this);
  notice_.serial = next_serial++;
}

ShortCalls::~ShortCalls() {
  const ReentryGuard guard;
  try {
    close();
    advance_background_tasks();
  } catch (const std::exception& error) {
    abort_job(error.what());
  }
}

void ShortCalls::close() {
  {
    const std::lock_guard lock(session_.mutex);
    if (open_communicators.erase(this) == 0) return;
    if (file_) ProgressSaver::current()->take_back(std::move(file_));
  }
  if (batch_.records().empty()) return;
  check_leftovers(session_, communicator_.members, notice_.serial, batch_.records());
}

void ShortCalls::close_all() {
  while (!open_communicators.empty()) (*open_communicators.begin())->close();
}

/// The ranks of a smaller communicator have to agree on the time, but only for a trace's window.
std::uint64_t ShortCalls::agreed_clock(const Reduction& reduction) const {
  const Group& group = communicator_.group;
  if (group.size() == session_.world.size() || group.size() == 1 || notice_.may_keep_calls == 0)
    return reduction.clock;
  std::uint64_t clock = reduction.clock;
#ifdef MPICH  // a blocking call would make it change its algorithms earlier
  MPI_Request request = MPI_REQUEST_NULL;
  check_mpi(PMPI_Iallreduce(MPI_IN_PLACE, &clock, 1, MPI_UINT64_T, MPI_MAX, group.communicator(),
                            &request));
  check_mpi(PMPI_Wait(&request, MPI_STATUS_IGNORE));
#else
  check_mpi(PMPI_Allreduce(MPI_IN_PLACE, &clock, 1, MPI_UINT64_T, MPI_MAX, group.communicator()));
#endif
  const std::lock_guard lock(session_.mutex);
  session_.clock = std::max(session_.clock, clock);
  return clock;
}

void ShortCalls::note_operands(const Reduction& reduction) {
  const Call& call = reduction.call;
  const ShortCall::Layout layout(call, has_exact_totals(reduction));
  record_ = batch_.room_for(layout.end);
  new (record_) ShortCall(head_of(reduction, layout.end, agreed_clock(reduction)));
  std::memcpy(record_ + sizeof(ShortCall), call.input, call.bytes());
  // A user's op may depend on the program's state, so it cannot be run later.
  is_last_in_batch_ = batch_.is_full_with(layout.end) || call.join->kind == JoinKind::user;
  if (is_last_in_batch_) return;
  if (!has_asked_for_file_) start_file();
  save(PendingPiece::operands, {record_, layout.results});
}

void ShortCalls::note_results(const Reduction& reduction) {
  const Call& call = reduction.call;
  const ShortCall::Layout layout(call, has_exact_totals(reduction));
  reduction.copy_results(record_ + layout.results);
  if (has_exact_totals(reduction))
    store_exact_totals(reduction.exact_totals, record_ + layout.totals);
  if (communicator_.group.size() == 1) {
    LedgerEntry(session_, 1, 0, call.join).enter_all({record_, layout.end, 1});
    return;
  }
  batch_.add(layout.end);
  if (is_last_in_batch_) return check_batch(*call.join);
  if (reduction.is_at_unsaved_site && reduction.number_in_trace) {
    const std::lock_guard lock(session_.mutex);
    save_site(*reduction.site);
  }
  save(PendingPiece::results, {record_ + layout.results, layout.end - layout.results});
}

[[gnu::noinline]] void ShortCalls::check_batch(const Join& last_join) {
  LedgerEntry entry(session_, communicator_.group.size(), notice_.serial, &last_join);
  notice_ = batch_.check(communicator_.group, entry);
  if (file_) start_file();
  advance_background_tasks();
}

void ShortCalls::start_file() {
  ProgressSaver* const saver = ProgressSaver::current();
  if (!std::exchange(has_asked_for_file_, true) && saver != nullptr) {
    const std::lock_guard lock(session_.mutex);
    file_ = saver->lend_pending_file();
  }
  if (!file_) return;
  const Group& group = communicator_.group;
  const PendingHead head{static_cast<std::uint64_t>(communicator_.members[0]), notice_.serial,
                         batch_.first_call(), group.size(), group.rank()};
  file_->rewind();
  save(PendingPiece::head, std::as_bytes(std::span(&head, 1)));
}

void ShortCalls::save(PendingPiece kind, std::span<const std::byte> piece) try {
  // Two system calls for each reduction are worth it only within the window.
  if (!file_ || (!file_->is_mapped() && notice_.may_keep_calls == 0)) return;
  file_->append(seal_.next(kind, piece), piece);
} catch (const std::exception& error) {
  file_.reset();
  ProgressSaver::current()->fail(error);
}

}  // namespace redscope::pmpi
