#include "src/pmpi/reductions/non_blocking.hpp"

#include <fmt/core.h>

#include <atomic>
#include <list>

#include "src/pmpi/host/failed_requests.hpp"
#include "src/pmpi/host/program_exception.hpp"
#include "src/pmpi/reductions/background.hpp"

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
bool needs_library_call(const Reduction& reduction) {
  switch (reduction.plan.strategy) {
    case Strategy::library:
    case Strategy::observe: break;
    case Strategy::reducer: return reduction.session.may_choose(Reducer::Kind::native);
    case Strategy::rebuilt_sum: return false;
  }
  return true;
}

class PendingCall {
 public:
  PendingCall(Reduction&& reduction, std::vector<std::byte>* buffer, const StartGather& gather)
      : reduction_(std::make_shared<Reduction>(std::move(reduction))),
        exchange_(reduction_->is_spread ? spread_exchange(reduction_)
                                        : gathering_exchange(reduction_, buffer, gather)) {}

  int start(MPI_Request* request, const StartNative& native) {
    if (needs_library_call(*reduction_)) {
      if (const int code = native(&native_request_); code != MPI_SUCCESS) return code;
    }
    exchange_->start();
    code_ = new int(MPI_SUCCESS);
    program_request_ = start_program_request(code_);
    *request = program_request_;
    return MPI_SUCCESS;
  }

  /// True once the call is complete.
  bool advance() {
    int is_done = 0;
    *code_ = exchange_->test(is_done);
    if (*code_ == MPI_SUCCESS && is_done != 0) *code_ = test_each({&native_request_, 1}, is_done);
    if (*code_ != MPI_SUCCESS) {
      ++failed_requests;
    } else if (is_done == 0) {
      return false;
    } else {
      exchange_->finish();
      reduction_->recorded.note_results();
    }
    reduction_->start_rounding_if_due();
    PMPI_Grequest_complete(program_request_);
    advance_background_tasks();
    return true;
  }

 private:
  std::shared_ptr<Reduction> reduction_;
  std::unique_ptr<Exchange> exchange_;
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
      started.emplace_back(std::move(reduction), buffer, gather).start(request, native);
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
                         [comm = arguments.comm](const RankRecords& records, MPI_Request* own) {
                           return PMPI_Iallgather(MPI_IN_PLACE, 0, MPI_BYTE, records.data,
                                                  static_cast<int>(records.stride), MPI_BYTE, comm,
                                                  own);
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
