#include "src/pmpi/reductions/non_blocking.hpp"

#include <fmt/core.h>

#include <atomic>
#include <list>

#include "src/pmpi/host/failed_requests.hpp"
#include "src/pmpi/host/program_exception.hpp"
#include "src/pmpi/reductions/observer.hpp"
#include "src/pmpi/reductions/program_rounding.hpp"
#include "src/pmpi/reductions/rebuilt_sums.hpp"

namespace redscope::pmpi {
namespace {

/// The request that the program holds. Its state is the error code, which outlives the call.
MPI_Request start_program_request(int* code) {
  const auto query = [](void* state, MPI_Status* status) {
    PMPI_Status_set_elements(status, MPI_BYTE, 0);
    PMPI_Status_set_cancelled(status, 0);
    status->MPI_SOURCE = MPI_ANY_SOURCE;
    status->MPI_TAG = MPI_ANY_TAG;
    return *static_cast<int*>(state);
  };
  const auto release = [](void* state) {
    if (*static_cast<int*>(state) != MPI_SUCCESS) --failed_requests;
    delete static_cast<int*>(state);
    return MPI_SUCCESS;
  };
  MPI_Request request = MPI_REQUEST_NULL;
  check_mpi(PMPI_Grequest_start(
      query, release, [](void*, int) { return MPI_SUCCESS; }, code, &request));
  return request;
}

/// The ranks' votes arrive with the operands, too late to start the library's call. So it has to
/// start at once if any vote could choose it.
bool may_vote_for_library(const Session& session) {
  const auto is_native = [&](ReducerChoice choice) {
    return session.reducer(choice).kind() == Reducer::Kind::native;
  };
  return is_native(ReducerChoice::chosen) ||
         (!session.settings.sites.empty() && is_native(ReducerChoice::elsewhere));
}

bool needs_library_call(const Reduction& reduction) {
  switch (reduction.plan.strategy) {
    case Strategy::library:
    case Strategy::observe: break;
    case Strategy::reducer: return may_vote_for_library(reduction.session);
    case Strategy::rebuilt_sum: return false;
  }
  return true;
}

class PendingCall {
 public:
  /// A persistent call brings its own `buffer`.
  PendingCall(Reduction&& reduction, std::vector<std::byte>* buffer)
      : reduction_(std::move(reduction)),
        records_(reduction_, 1, buffer != nullptr ? *buffer : buffer_, reduction_.room_for_sums) {}

  int start(MPI_Request* request, const StartNative& native, const StartGather& gather) {
    if (needs_library_call(reduction_)) {
      if (const int code = native(&native_request_); code != MPI_SUCCESS) return code;
    }
    check_mpi(gather(records_, &gather_request_));
    code_ = new int(MPI_SUCCESS);
    program_request_ = start_program_request(code_);
    *request = program_request_;
    return MPI_SUCCESS;
  }

  /// True once the call is complete.
  bool advance() {
    // Not by Testall, which in MPICH 5.0 fails on a persistent collective.
    for (MPI_Request* const request : {&gather_request_, &native_request_}) {
      int is_done = 0;
      *code_ = PMPI_Test(request, &is_done, MPI_STATUS_IGNORE);
      if (*code_ != MPI_SUCCESS) break;
      if (is_done == 0) return false;
    }
    if (*code_ == MPI_SUCCESS) {
      finish();
    } else {
      ++failed_requests;
    }
    reduction_.start_rounding_if_due();
    PMPI_Grequest_complete(program_request_);
    return true;
  }

 private:
  void finish() {
    switch (reduction_.plan.strategy) {
      case Strategy::library:
      case Strategy::observe: break;  // the library has written the results
      case Strategy::reducer: run_reducer_keeping_operands(); break;
      case Strategy::rebuilt_sum: combine_rebuilt_sums(reduction_, records_); break;
    }
    if (reduction_.is_measured()) observe_gathered(reduction_, records_);
    reduction_.recorded.note_results();
  }

  /// A reducer may overwrite the gathered operands, which the observer still needs.
  void run_reducer_keeping_operands() {
    std::vector<std::byte> kept;
    if (reduction_.is_measured())
      kept.assign(records_.data, records_.data + records_.ranks * records_.stride);
    run_reducer();
    std::ranges::copy(kept, records_.data);
  }

  void run_reducer() {
    ReducerChoice choice = ReducerChoice::elsewhere;
    for (std::size_t rank = 0; rank < records_.ranks; ++rank)
      choice = std::min(choice, records_.header(rank).choice);
    const Reducer& reducer = reduction_.session.reducer(choice);
    if (reducer.kind() == Reducer::Kind::native) return;
    const InProgramRounding rounded(reduction_.call, reducer);
    const Call& call = rounded.call();
    const CallShape shape = reduction_.shape();
    Combiner combiner(reducer, shape, *call.join);
    combine_received(call, ReceivedPart(call, reduction_.group().rank(), records_.ranks), combiner,
                     records_.operands(), records_.stride);
    reduction_.deliver_results();
    reduction_.count_as_changed();
  }

  Reduction reduction_;
  std::vector<std::byte> buffer_;
  RankRecords records_;
  MPI_Request gather_request_ = MPI_REQUEST_NULL;
  MPI_Request native_request_ = MPI_REQUEST_NULL;
  MPI_Request program_request_ = MPI_REQUEST_NULL;
  int* code_ = nullptr;  // owned by `program_request_`
};

std::mutex pending_mutex;
std::list<PendingCall>& pending_calls = *new std::list<PendingCall>;  // outlives exit handlers
std::atomic<std::size_t> pending_count = 0;
auto next_in_turn = pending_calls.end();

constexpr std::size_t kStartsPerPoll = 16;  // about as many messages as a test takes in
std::size_t starts_until_poll = kStartsPerPoll;

using PendingIterator = std::list<PendingCall>::iterator;

/// Completes and drops the calls from `call` on, until one is not ready. Returns the call after
/// that one, or the end.
PendingIterator complete_from(PendingIterator call) {
  while (call != pending_calls.end()) {
    if (!call->advance()) return std::next(call);
    if (next_in_turn == call) ++next_in_turn;
    call = pending_calls.erase(call);
    --pending_count;
  }
  return call;
}

/// Each test has the library go through all its requests, so testing every call would take
/// quadratic time. Calls mostly complete in order: this tests the oldest until one is not ready.
/// The others take turns, so that none depends on an earlier one.
bool advance_some() {
  // Whoever has the lock is advancing our calls too.
  const std::unique_lock lock(pending_mutex, std::try_to_lock);
  if (!lock) return true;
  const ReentryGuard guard;
  try {
    const auto second = complete_from(pending_calls.begin());
    if (next_in_turn == pending_calls.end() || next_in_turn == pending_calls.begin())
      next_in_turn = second;
    next_in_turn = complete_from(next_in_turn);
  } catch (const std::exception& error) {
    abort_job(error.what());
  }
  return pending_count > 0;
}

}  // namespace

int start_pending(Reduction&& reduction, std::vector<std::byte>* buffer, MPI_Request* request,
                  const StartNative& native, const StartGather& gather) {
  std::list<PendingCall> started;
  const int code =
      started.emplace_back(std::move(reduction), buffer).start(request, native, gather);
  if (code != MPI_SUCCESS) return code;
  std::unique_lock lock(pending_mutex);
  pending_calls.splice(pending_calls.end(), started);
  ++pending_count;
  if (--starts_until_poll > 0) return MPI_SUCCESS;
  // The library's time grows as the square of its open requests, and we add one to each of the
  // program's. So a long run of starts finishes calls as it goes.
  starts_until_poll = std::max(kStartsPerPoll, pending_count / 8);
  lock.unlock();
  while (pending_count >= kStartsPerPoll) {
    const std::size_t before = pending_count;
    advance_some();
    if (pending_count >= before) break;
  }
  return MPI_SUCCESS;
}

static int start_or_abort(Session& session, const Arguments& arguments, MPI_Request* request,
                          const StartNative& native) {
  const ReentryGuard guard;
  try {
    RecordedCall recorded(session, arguments);
    recorded.note_operands();
    std::optional<Reduction> reduction = Reduction::enter(session, arguments);
    if (!reduction) {
      recorded.forget_results();
      return native(request);
    }
    reduction->recorded = recorded;
    return start_pending(std::move(*reduction), nullptr, request, native,
                         [&](const RankRecords& records, MPI_Request* own) {
                           return PMPI_Iallgather(MPI_IN_PLACE, 0, MPI_BYTE, records.data,
                                                  static_cast<int>(records.stride), MPI_BYTE,
                                                  arguments.comm, own);
                         });
  } catch (const std::exception& error) {
    abort_job(fmt::format("{}: {}", arguments.name, error.what()));
  }
}

int start_non_blocking(Session& session, const Arguments& arguments, MPI_Request* request,
                       const StartNative& native) {
  ProgramException thrown;
  const auto start = [&](MPI_Request* own) { return thrown.catch_from(native, own); };
  return thrown.pass_on(start_or_abort(session, arguments, request, std::ref(start)));
}

bool advance_pending_calls() {
  return pending_count > 0 && Session::current() != nullptr && advance_some();
}

void finish_pending_calls() {
  while (pending_count > 0) advance_some();
}

}  // namespace redscope::pmpi
