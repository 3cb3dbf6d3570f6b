#include "src/pmpi/messages/carried_calls.hpp"

namespace redscope::pmpi {
namespace {

int class_of_error(int code) {
  if (code != MPI_SUCCESS) PMPI_Error_class(code, &code);
  return code;
}

/// A receive that is too short has still taken its message.
void note_outcome(WatchedReceive& watched, const MPI_Status& status, int code) {
  watched.has_failed = code != MPI_SUCCESS;
  if (!watched.has_failed || class_of_error(code) == MPI_ERR_TRUNCATE) watched.status = &status;
}

/// Settles the receives even if the program's error handler throws.
template <class Call>
int call_and_settle(Transport& transport, std::span<WatchedReceive> watched, Call call) {
  int code = MPI_SUCCESS;
  try {
    code = call();
  } catch (...) {
    transport.settle(watched);
    throw;
  }
  transport.settle(watched);
  return code;
}

void note_outcomes(const CompletingCall& call, const MPI_Status* statuses, int code,
                   std::span<WatchedReceive> watched) {
  const bool has_several = call.form == CompletingCall::all || call.form == CompletingCall::some;
  const int error = class_of_error(code);
  if (error != MPI_SUCCESS && error != (has_several ? MPI_ERR_IN_STATUS : MPI_ERR_TRUNCATE)) return;
  if (error == MPI_SUCCESS && call.flag != nullptr && *call.flag == 0) return;
  const auto note = [&](WatchedReceive& receive, const MPI_Status& status) {
    note_outcome(receive, status, error == MPI_ERR_IN_STATUS ? status.MPI_ERROR : code);
  };
  if (call.indices == nullptr) {
    for (WatchedReceive& receive : watched) note(receive, statuses[receive.index]);
    return;
  }
  const int done = call.done == nullptr ? 1 : *call.done == MPI_UNDEFINED ? 0 : *call.done;
  for (int i = 0; i < done; ++i) {
    const auto found =
        std::ranges::lower_bound(watched, call.indices[i], {}, &WatchedReceive::index);
    if (found != watched.end() && found->index == call.indices[i]) note(*found, statuses[i]);
  }
}

}  // namespace

int run_receive(Transport& transport, std::shared_ptr<OpenReceive> receive, MPI_Status* status,
                const StatusCall& library) {
  if (!receive) return library(status);
  MPI_Status own{};
  if (status == MPI_STATUS_IGNORE) status = &own;
  WatchedReceive watched{std::move(receive)};
  return call_and_settle(transport, {&watched, 1}, [&] {
    const int code = library(status);
    note_outcome(watched, *status, code);
    return code;
  });
}

int run_completing(Transport& transport, const CompletingCall& call, const StatusCall& library) {
  if (call.count <= 0 || call.requests == nullptr) return library(call.statuses);
  const auto count = static_cast<std::size_t>(call.count);
  std::vector<WatchedReceive> watched = transport.watch({call.requests, count});
  if (watched.empty()) return library(call.statuses);
  MPI_Status one{};
  std::vector<MPI_Status> several;
  MPI_Status* statuses = call.statuses;
  if (call.form == CompletingCall::one || call.form == CompletingCall::any) {
    if (statuses == MPI_STATUS_IGNORE) statuses = &one;
  } else if (statuses == MPI_STATUSES_IGNORE) {
    several.resize(count);
    statuses = several.data();
  }
  return call_and_settle(transport, watched, [&] {
    const int code = library(statuses);
    note_outcomes(call, statuses, code, watched);
    return code;
  });
}

}  // namespace redscope::pmpi
