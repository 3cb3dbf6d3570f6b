#include "src/pmpi/reductions/persistent.hpp"

#include <fmt/core.h>

#include <atomic>
#include <map>

#include "src/pmpi/host/other_tools.hpp"
#include "src/pmpi/host/program_exception.hpp"
#include "src/pmpi/reductions/non_blocking.hpp"
#include "src/pmpi/reductions/written_bytes.hpp"

namespace redscope::pmpi {
namespace {

struct PersistentCall {
  Arguments arguments;
  std::optional<Reduction> prepared;  ///< empty if the call is kept only for its output
  std::span<const std::byte> output;
  RecordedCall recorded;
  std::vector<std::byte> records = {};
  MPI_Request gather = MPI_REQUEST_NULL;
  MPI_Request active_start = MPI_REQUEST_NULL;  ///< null unless it is started
  std::uint64_t starts = 0;
};

std::mutex table_mutex;
auto& table = *new std::map<MPI_Request, PersistentCall>;  // outlives exit handlers
std::atomic<std::size_t> table_size = 0;

/// MPI lets one thread at a time use a request, so only the table needs the lock.
PersistentCall* find_persistent(MPI_Request request) {
  if (table_size == 0) return nullptr;
  const std::lock_guard lock(table_mutex);
  const auto found = table.find(request);
  return found == table.end() ? nullptr : &found->second;
}

}  // namespace

int adopt_persistent(int code, Arguments arguments, const MPI_Request* request,
                     MakeGather make_gather) {
  Session* const session = Session::current();
  if (code != MPI_SUCCESS || session == nullptr) return code;
  arguments.is_blocking = false;
  arguments.is_persistent = true;
  const ReentryGuard guard;
  try {
    std::optional<Reduction> prepared = Reduction::prepare(*session, arguments);
    if (!prepared && session->runtime == nullptr && session->tracing == nullptr) return code;
    PersistentCall call{arguments, std::move(prepared), written_bytes(arguments),
                        RecordedCall(*session, arguments)};
    if (call.prepared) {
      const std::size_t stride =
          RankRecords::stride_for(call.prepared->call, call.prepared->room_for_sums);
      call.records.resize(stride * call.prepared->group().size());
      check_mpi(
          make_gather(call.records.data(), static_cast<int>(stride), arguments.comm, &call.gather));
    }
    const std::lock_guard lock(table_mutex);
    table.emplace(*request, std::move(call));
    table_size = table.size();
    return code;
  } catch (const std::exception& error) {
    abort_job(fmt::format("{}: {}", arguments.name, error.what()));
  }
}

bool has_persistent_calls() { return table_size > 0; }

int handle_start(MPI_Request* request) {
  PersistentCall* const call = request == nullptr ? nullptr : find_persistent(*request);
  const Session* const session = Session::current();
  if (call == nullptr || session == nullptr) return NEXT(MPI_Start)(request);
  call->recorded.note_operands();
  if (!call->prepared) {
    call->recorded.forget_results();
    session->forget_sums(call->output);
    return NEXT(MPI_Start)(request);
  }
  const auto start = NEXT(MPI_Start);
  const ReentryGuard guard;
  ProgramException thrown;
  int code = MPI_SUCCESS;
  try {
    Reduction started = call->prepared->start(call->arguments, call->starts++);
    started.recorded = call->recorded;
    session->forget_sums(call->output);
    const auto start_native = [&](MPI_Request* own) {
      *own = *request;
      return thrown.catch_from(start, own);
    };
    const auto start_gather = [call](const RankRecords&, MPI_Request* own) {
      *own = call->gather;
      return PMPI_Start(own);
    };
    code = start_pending(std::move(started), &call->records, &call->active_start, start_native,
                         start_gather);
  } catch (const std::exception& error) {
    abort_job(fmt::format("{}: {}", call->arguments.name, error.what()));
  }
  return thrown.pass_on(code);
}

int handle_start_all(int count, MPI_Request* requests) {
  if (table_size == 0) return NEXT(MPI_Startall)(count, requests);
  for (int i = 0; i < count; ++i) {
    if (const int code = handle_start(&requests[i]); code != MPI_SUCCESS) return code;
  }
  return MPI_SUCCESS;
}

int handle_request_free(MPI_Request* request) {
  if (PersistentCall* const call = request == nullptr ? nullptr : find_persistent(*request)) {
    if (call->prepared) PMPI_Request_free(&call->gather);
    const std::lock_guard lock(table_mutex);
    table.erase(*request);
    table_size = table.size();
  }
  return NEXT(MPI_Request_free)(request);
}

PersistentRequestSwap::PersistentRequestSwap(int count, MPI_Request* requests) {
  if (table_size == 0 || requests == nullptr) return;
  for (int i = 0; i < count; ++i) {
    const PersistentCall* const call = find_persistent(requests[i]);
    if (call == nullptr || !call->prepared) continue;
    replaced_.emplace_back(&requests[i], std::exchange(requests[i], call->active_start));
  }
}

PersistentRequestSwap::~PersistentRequestSwap() {
  for (const auto& [place, request] : replaced_)
    find_persistent(request)->active_start = std::exchange(*place, request);
}

}  // namespace redscope::pmpi
