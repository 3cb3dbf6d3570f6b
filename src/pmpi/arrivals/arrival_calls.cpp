#include "src/pmpi/arrivals/arrival_calls.hpp"

#include <algorithm>

#include "src/pmpi/arrivals/waiting.hpp"

namespace redscope::pmpi {
namespace {

/// Waits for the recorded arrival, and returns false if the replay was given up instead. The wait
/// times out only while another arrival is ready, or in a poll, which has to return in any case.
bool await_recorded(Arrivals& arrivals, bool is_poll, const std::function<bool()>& is_ready,
                    const std::function<bool()>& has_other) {
  ReplayTimeout timeout;
  while (arrivals.is_replaying() && !is_ready()) {
    if (timeout.has_expired([&] { return is_poll || has_other(); })) arrivals.give_up();
  }
  return arrivals.is_replaying();
}

/// A call that fails on a message, as one that is too long, has still taken it.
bool has_failed_to_choose(int code) {
  if (code == MPI_SUCCESS) return false;
  PMPI_Error_class(code, &code);
  return code != MPI_ERR_TRUNCATE && code != MPI_ERR_IN_STATUS;
}

int recorded_source(Arrivals& arrivals, const WildcardCall& call) {
  const std::vector<int> recorded = arrivals.expected(call.name).value_or(std::vector<int>{});
  if (recorded.empty() || !is_source(recorded[0], call.comm)) return MPI_ANY_SOURCE;
  const bool has_come = await_recorded(
      arrivals, call.flag != nullptr, [&] { return has_message(recorded[0], call.tag, call.comm); },
      [&] { return has_message(MPI_ANY_SOURCE, call.tag, call.comm); });
  return has_come ? recorded[0] : MPI_ANY_SOURCE;
}

bool is_live(MPI_Request request) { return request != MPI_REQUEST_NULL; }

bool is_complete(MPI_Request request) {
  int flag = 0;
  const auto peek = [&] { return PMPI_Request_get_status(request, &flag, MPI_STATUS_IGNORE); };
  return is_live(request) && (handle_test(1, &request, peek) != MPI_SUCCESS || flag != 0);
}

/// The indices that the recorded run took, once they are complete. Empty if they cannot be had.
std::vector<int> recorded_indices(Arrivals& arrivals, const ChoosingCall& call,
                                  std::span<MPI_Request> requests) {
  std::vector<int> recorded = arrivals.expected(call.name).value_or(std::vector<int>{});
  const auto exists = [&](int index) {
    return index < call.count && is_live(call.requests[index]);
  };
  const auto are_complete = [&] {
    return std::ranges::all_of(recorded, is_complete, [&](int i) { return call.requests[i]; });
  };
  const auto has_other = [&] { return std::ranges::any_of(requests, is_complete); };
  if (recorded.empty() || !std::ranges::all_of(recorded, exists)) return {};
  if (!await_recorded(arrivals, call.is_poll, are_complete, has_other)) return {};
  return recorded;
}

/// Makes the call with all requests hidden but those at `indices`.
int call_with_only(const std::vector<int>& indices, std::span<MPI_Request> requests,
                   const std::function<int()>& library) {
  std::vector<MPI_Request> all(requests.begin(), requests.end());
  std::ranges::fill(requests, MPI_REQUEST_NULL);
  for (const int index : indices) requests.begin()[index] = all.begin()[index];
  const int code = library();
  for (const int index : indices) all.begin()[index] = requests.begin()[index];
  std::ranges::copy(all, requests.begin());
  return code;
}

/// The argument that a poll sets to 0 if it finds nothing.
int& poll_result(const ChoosingCall& call) {
  return call.done != nullptr ? *call.done : *call.flag;
}

std::span<const int> taken_indices(const ChoosingCall& call) {
  if (call.done == nullptr) return {call.indices, *call.indices == MPI_UNDEFINED ? 0U : 1U};
  return {call.indices, *call.done == MPI_UNDEFINED ? 0 : static_cast<std::size_t>(*call.done)};
}

/// Makes the call so that it takes what the recorded run took, if that is possible.
int call_as_recorded(Arrivals& arrivals, const ChoosingCall& call, std::span<MPI_Request> requests,
                     const std::function<int()>& library) {
  const std::vector<int> recorded = recorded_indices(arrivals, call, requests);
  if (recorded.empty()) return library();
  const int code = call_with_only(recorded, requests, library);
  // A persistent request that is not started looks complete, but cannot be taken.
  if (code == MPI_SUCCESS && taken_indices(call).empty()) return library();
  return code;
}

}  // namespace

int run_wildcard(Arrivals& arrivals, const WildcardCall& call,
                 const std::function<int(int, MPI_Status*)>& library) {
  const bool is_poll = call.flag != nullptr;
  if (is_poll) arrivals.note_choosing_poll();
  if (is_poll && arrivals.must_miss()) {
    *call.flag = 0;
    arrivals.note_miss();
    return MPI_SUCCESS;
  }
  MPI_Status own;
  MPI_Status* const status = call.status == MPI_STATUS_IGNORE ? &own : call.status;
  const int code = library(recorded_source(arrivals, call), status);
  if (has_failed_to_choose(code)) {
    arrivals.give_up();
  } else if (is_poll && *call.flag == 0) {
    arrivals.note_miss();
  } else {
    arrivals.note(call.name, {&status->MPI_SOURCE, 1});
  }
  return code;
}

int run_choosing(Arrivals& arrivals, const ChoosingCall& call,
                 const std::function<int()>& library) {
  if (call.count <= 0 || call.requests == nullptr) return library();
  const std::span requests(call.requests, static_cast<std::size_t>(call.count));
  if (std::ranges::none_of(requests, is_live)) return library();
  if (call.is_poll) arrivals.note_choosing_poll();
  if (call.is_poll && arrivals.must_miss()) {
    *call.indices = MPI_UNDEFINED;
    poll_result(call) = 0;
    arrivals.note_miss();
    return MPI_SUCCESS;
  }
  const int code = call_as_recorded(arrivals, call, requests, library);
  if (has_failed_to_choose(code)) {
    arrivals.give_up();
  } else if (call.is_poll && poll_result(call) == 0) {
    arrivals.note_miss();
  } else if (!taken_indices(call).empty()) {
    arrivals.note(call.name, taken_indices(call));
  }
  return code;
}

}  // namespace redscope::pmpi
