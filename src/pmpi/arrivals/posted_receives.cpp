#include "src/pmpi/arrivals/posted_receives.hpp"

#include <cstdlib>
#include <memory>
#include <utility>

#include "src/pmpi/host/failed_requests.hpp"
#include "src/pmpi/host/program_exception.hpp"
#include "src/pmpi/saving/report.hpp"

namespace redscope::pmpi {
namespace {

/// In place of a source, for a receive that got no message in the recorded run.
constexpr int kNoSender = MPI_PROC_NULL;

/// A communicator on which nothing is ever sent.
MPI_Comm silent_communicator() {
  static const MPI_Comm silent = [] {
    MPI_Comm own = MPI_COMM_NULL;
    PMPI_Comm_split(MPI_COMM_SELF, 0, 0, &own);
    return own;
  }();
  return silent;
}

struct PostedReceive {
  Arrivals& arrivals;
  Arrivals::Ticket ticket;
  ReceiveArguments arguments;
  int source = MPI_ANY_SOURCE;  ///< or the recorded one, and then `arguments.type` is our own copy
  MPI_Request library_request = MPI_REQUEST_NULL;
  MPI_Request program_request = MPI_REQUEST_NULL;
  bool is_cancelled_by_program = false;
  bool is_withdrawn = false;  ///< cancelled by us, to be posted again
  bool is_overtaken = false;  ///< a later receive got a message that could have been this one's
  bool has_failed = false;
  ReplayTimeout timeout = {};
  MPI_Status status = {};

  int post(int from) {
    const auto& [buffer, count, type, tag, comm] = arguments;
    if (from == kNoSender)
      return PMPI_Irecv(buffer, count, type, 0, tag, silent_communicator(), &library_request);
    return PMPI_Irecv(buffer, count, type, from, tag, comm, &library_request);
  }
};

/// Held by the list below and by the program's request, either of which may go first.
using SharedReceive = std::shared_ptr<PostedReceive>;

std::mutex posted_mutex;
auto& posted_receives = *new std::vector<SharedReceive>;  // outlives exit handlers
std::atomic<std::size_t> posted_count = 0;
std::uint64_t advances = 0;  // how often the receives were looked after

void start_receive_request(const SharedReceive& receive) {
  const auto query = [](void* state, MPI_Status* status) {
    *status = (*static_cast<SharedReceive*>(state))->status;
    return status->MPI_ERROR;
  };
  const auto release = [](void* state) {
    if ((*static_cast<SharedReceive*>(state))->has_failed) --failed_requests;
    delete static_cast<SharedReceive*>(state);
    return MPI_SUCCESS;
  };
  const auto cancel = [](void* state, int) {
    const std::lock_guard lock(posted_mutex);
    PostedReceive& cancelled = **static_cast<SharedReceive*>(state);
    cancelled.is_cancelled_by_program = true;
    const bool is_open = cancelled.library_request != MPI_REQUEST_NULL && !cancelled.is_withdrawn;
    return is_open ? PMPI_Cancel(&cancelled.library_request) : MPI_SUCCESS;
  };
  PMPI_Grequest_start(query, release, cancel, new SharedReceive(receive),
                      &receive->program_request);
}

void mark_overtaken_by(const PostedReceive& later) {
  for (const SharedReceive& earlier : posted_receives) {
    if (earlier.get() == &later) return;
    const int tag = earlier->arguments.tag;
    earlier->is_overtaken |= earlier->source != MPI_ANY_SOURCE &&
                             earlier->arguments.comm == later.arguments.comm &&
                             (tag == MPI_ANY_TAG || tag == later.status.MPI_TAG);
  }
}

void withdraw_if_timed_out(PostedReceive& receive) {
  if (receive.is_withdrawn || receive.is_cancelled_by_program) return;
  if (receive.source == MPI_ANY_SOURCE) {
    if (!receive.is_overtaken || !receive.timeout.has_expired([] { return true; })) return;
    report_early_end();
    abort_job("the replay gave an MPI_Irecv's message to a later one, and no other has come");
  }
  const auto has_other = [&] {
    return receive.is_overtaken ||
           has_message(MPI_ANY_SOURCE, receive.arguments.tag, receive.arguments.comm);
  };
  if (receive.timeout.has_expired(has_other)) receive.arrivals.give_up();
  if (receive.arrivals.is_replaying()) return;
  receive.is_withdrawn = true;
  receive.timeout = {};
  PMPI_Cancel(&receive.library_request);
}

void complete_or_post_again(PostedReceive& receive) {
  int is_cancelled = 0;
  PMPI_Test_cancelled(&receive.status, &is_cancelled);
  const bool is_posted_again =
      is_cancelled != 0 && receive.is_withdrawn && !receive.is_cancelled_by_program;
  if (is_posted_again) receive.post(MPI_ANY_SOURCE);
  if (receive.source != MPI_ANY_SOURCE) PMPI_Type_free(&receive.arguments.type);
  receive.source = MPI_ANY_SOURCE;
  receive.is_withdrawn = false;
  if (is_posted_again) return;
  if (is_cancelled == 0) mark_overtaken_by(receive);
  receive.arrivals.close(receive.ticket, {&receive.status.MPI_SOURCE, is_cancelled != 0 ? 0U : 1U});
  receive.has_failed = receive.status.MPI_ERROR != MPI_SUCCESS;
  if (receive.has_failed) ++failed_requests;
  PMPI_Grequest_complete(receive.program_request);
}

/// MPI_Testsome, with each error raised on the communicator of its own receive.
int test_receives(int count, MPI_Request* requests, int* done, int* indices, MPI_Status* statuses) {
#ifdef OPEN_MPI
  return PMPI_Testsome(count, requests, done, indices, statuses);
#else  // MPICH does that only for a single request
  for (int i = 0; i < count; ++i) {
    // It counts as failed at first, since the request is gone if the program's handler throws.
    MPI_Status& status = statuses[*done];
    status.MPI_ERROR = MPI_ERR_OTHER;
    indices[(*done)++] = i;
    int flag = 0;
    status.MPI_ERROR = PMPI_Test(&requests[i], &flag, &status);
    if (flag == 0 && status.MPI_ERROR == MPI_SUCCESS) --*done;
  }
  return MPI_ERR_IN_STATUS;
#endif
}

/// The caller holds `posted_mutex`. A receive that fails also passes its error to its request.
void advance_locked_receives(ProgramException& thrown) {
  if (posted_receives.empty()) return;
  ++advances;
  const ReentryGuard guard;
  std::vector<MPI_Request> requests;
  for (const SharedReceive& receive : posted_receives) {
    withdraw_if_timed_out(*receive);
    requests.push_back(receive->library_request);
  }
  std::vector<int> indices(requests.size());
  std::vector<MPI_Status> statuses(requests.size());
  int done = 0;
  const int code = thrown.catch_from(test_receives, static_cast<int>(requests.size()),
                                     requests.data(), &done, indices.data(), statuses.data());
  for (std::size_t i = 0; std::cmp_less(i, done); ++i) {
    PostedReceive& receive = *posted_receives[static_cast<std::size_t>(indices[i])];
    receive.library_request = MPI_REQUEST_NULL;
    receive.status = statuses[i];
    if (code == MPI_SUCCESS) receive.status.MPI_ERROR = MPI_SUCCESS;
    complete_or_post_again(receive);
  }
  std::erase_if(posted_receives, [](const SharedReceive& receive) {
    return receive->library_request == MPI_REQUEST_NULL;
  });
  posted_count = posted_receives.size();
}

[[noreturn]] void watch_receives() {
  for (;;) {
    std::this_thread::sleep_for(ReplayTimeout::kCheckInterval);
    const std::lock_guard lock(posted_mutex);
    ProgramException ignored;
    advance_locked_receives(ignored);
  }
}

/// For a thread that may not call MPI, and so cannot post a receive again.
[[noreturn]] void end_job_if_stuck(std::chrono::milliseconds recorded_length) {
  // A chosen limit: a sound replay spends less in one call than the recorded run did in all.
  const auto limit = std::chrono::seconds(3) + 4 * recorded_length;
  std::uint64_t known_advances = 0;
  for (std::chrono::milliseconds waited{}; waited < limit;
       waited += ReplayTimeout::kCheckInterval) {
    std::this_thread::sleep_for(ReplayTimeout::kCheckInterval);
    const std::lock_guard lock(posted_mutex);
    const bool has_moved = std::exchange(known_advances, advances) != advances;
    if (has_moved || posted_receives.empty()) waited = {};
  }
  say("the replay is stuck: an MPI_Irecv waits for the recorded sender, and the program has gone "
      "another way");
  std::_Exit(2);
}

/// False if a replay that goes wrong could hang.
bool start_watching_receives(const Arrivals& arrivals) {
  int level = MPI_THREAD_SINGLE;
  PMPI_Query_thread(&level);
  if (level == MPI_THREAD_MULTIPLE) {
    std::thread(watch_receives).detach();
    return true;
  }
  const std::optional<std::chrono::milliseconds> length = arrivals.recorded_length();
  if (length) std::thread(end_job_if_stuck, *length).detach();
  return length.has_value();
}

int source_to_post_for(Arrivals& arrivals, MPI_Comm comm) {
  const std::optional<std::vector<int>> recorded = arrivals.expected("MPI_Irecv");
  if (!recorded || (!recorded->empty() && !is_source(recorded->front(), comm)))
    return MPI_ANY_SOURCE;
  static const bool is_watched = start_watching_receives(arrivals);
  if (!is_watched) {
    arrivals.give_up();
    return MPI_ANY_SOURCE;
  }
  return recorded->empty() ? kNoSender : recorded->front();
}

}  // namespace

int post_wildcard_receive(Arrivals& arrivals, const ReceiveArguments& arguments,
                          MPI_Request* request) {
  const int source = source_to_post_for(arrivals, arguments.comm);
  const auto receive = std::make_shared<PostedReceive>(
      PostedReceive{arrivals, arrivals.open("MPI_Irecv"), arguments, source});
  if (const int code = receive->post(source); code != MPI_SUCCESS) return code;
  if (source != MPI_ANY_SOURCE) {  // the program may free its type before we post again
    PMPI_Type_contiguous(1, arguments.type, &receive->arguments.type);
    PMPI_Type_commit(&receive->arguments.type);
  }
  start_receive_request(receive);
  *request = receive->program_request;
  const std::lock_guard lock(posted_mutex);
  posted_receives.push_back(receive);
  ++posted_count;
  return MPI_SUCCESS;
}

bool advance_posted_receives() {
  if (posted_count == 0 || Session::current() == nullptr) return false;
  const std::lock_guard lock(posted_mutex);
  ProgramException thrown;
  advance_locked_receives(thrown);
  thrown.pass_on(MPI_SUCCESS);
  return posted_count > 0;
}

void finish_posted_receives() {
  const std::lock_guard lock(posted_mutex);
  ProgramException ignored;
  advance_locked_receives(ignored);
  posted_receives.clear();
  posted_count = 0;
}

}  // namespace redscope::pmpi
