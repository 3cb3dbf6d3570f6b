#pragma once

#include <atomic>
#include <chrono>
#include <mutex>
#include <optional>
#include <span>

#include "src/pmpi/host/session.hpp"
#include "src/pmpi/messages/companions.hpp"

namespace redscope::pmpi {

/// False for a communicator or a datatype that is null, which the library is left to refuse.
template <class Handle>
bool is_usable(Handle handle) {
  if constexpr (std::is_same_v<Handle, MPI_Comm>) {  // MPICH has one type for both
    if (handle == MPI_COMM_NULL) return false;
  }
  if constexpr (std::is_same_v<Handle, MPI_Datatype>) {
    if (handle == MPI_DATATYPE_NULL) return false;
  }
  return handle != Handle{};
}

/// A buffer as the program names it.
struct Elements {
  const void* address;
  std::int64_t count;
  MPI_Datatype type;
};

/// One side of a message as the program names it.
struct Envelope {
  Elements elements;
  int peer;
  int tag;
  MPI_Comm comm;
};

/// A block that a collective call moves to or from a peer.
struct Share {
  Elements elements;
  int peer;
  int lane = 0;  ///< tells apart the blocks that one call moves between two ranks
};

/// A receive, from its posting until the program learns that it is complete.
struct OpenReceive {
  MessageBuffer buffer;
  std::shared_ptr<const Peers> peers;
  int source;
  int tag;
  std::uint64_t order = 0;                   ///< of posting
  MPI_Request request = MPI_REQUEST_NULL;    ///< null for a blocking call
  std::optional<std::uint64_t> number = {};  ///< of its message in the channel
  bool may_be_cancelled = false;
  bool is_watched = false;  ///< a Wait or a Test has the request, and may free it at any time
};

/// A receive that a call may complete.
struct WatchedReceive {
  std::shared_ptr<OpenReceive> receive;
  int index = 0;                       ///< among the call's requests
  const MPI_Status* status = nullptr;  ///< set if it is complete
  bool has_failed = false;
};

/// Carries residuals with the messages of a rebuilt job, or in their place each value's writer in a
/// job that records its statements. It only ever adds calls of its own, on another communicator,
/// and passes over arguments that the library will refuse. Any thread may call it.
class Transport {
 public:
  /// Null unless the job is of those, and inside the interposer's own calls.
  static Transport* current() {
    Transport* const transport = instance_.load(std::memory_order_acquire);
    return transport == nullptr || ReentryGuard::is_active() ? nullptr : transport;
  }

  // Both are collective, and do nothing in any other job.
  static void start(Session& session);
  static void finish();

  /// Before a send.
  void send(const char* call, const Envelope& message);

  /// Before a blocking receive, or with the request that a non-blocking one has got. Null if there
  /// is nothing to follow.
  std::shared_ptr<OpenReceive> post(const Envelope& message,
                                    MPI_Request request = MPI_REQUEST_NULL);

  /// After a matching probe, and then in place of `post`.
  void note_match(MPI_Message message, MPI_Comm comm, const MPI_Status& status);
  std::shared_ptr<OpenReceive> post_matched(MPI_Message message, const Elements& elements);
  void bind(const std::shared_ptr<OpenReceive>& receive, MPI_Request request);

  // Persistent requests. `call` is null for a receive.
  void note_persistent(const char* call, const Envelope& message, MPI_Request request);
  void before_start(std::span<const MPI_Request> requests);

  void before_cancel(MPI_Request request);
  void before_free(MPI_Request request);

  /// Before a Wait or a Test. Whatever it returns must go to `settle`.
  std::vector<WatchedReceive> watch(std::span<const MPI_Request> requests);

  /// Gives the complete receives their residuals. The others stay open, unless they are blocking.
  void settle(std::span<WatchedReceive> receives);

  // Before and after a collective call.
  void send_shares(const char* call, MPI_Comm comm, std::span<const Share> shares);
  void receive_shares(MPI_Comm comm, std::span<const Share> shares);

  /// After MPI_Pack or MPI_Unpack.
  void copy(const char* call, const Elements& from, const Elements& to);

  // For the calls that carry nothing.
  void leave_behind(const char* call, std::span<const Share> shares);
  void forget(std::span<const Share> shares);

 private:
  using Lock = std::unique_lock<std::mutex>;
  struct Persistent {
    const char* call;
    OpenReceive message;
  };

  explicit Transport(Session& session) : session_(session), companions_(!session.is_rebuilt) {}

  std::optional<MessageBuffer> buffer_of(const Elements& elements);
  std::optional<OpenReceive> resolved(const Envelope& message);
  void send_locked(Lock& lock, const char* call, const OpenReceive& message);
  void note_left_behind(Lock& lock, const char* call);

  std::shared_ptr<OpenReceive> open(OpenReceive receive, MPI_Request request);
  void bind_locked(const std::shared_ptr<OpenReceive>& receive, MPI_Request request);
  void close(OpenReceive& receive);
  void abandon(OpenReceive& receive);
  void number_earlier(Lock& lock, const OpenReceive& receive, Inbox& inbox);
  void complete(Lock& lock, OpenReceive& receive, std::int64_t written, bool has_collected);
  template <class Condition>
  bool wait_for(Lock& lock, Condition is_over);

  static inline std::atomic<Transport*> instance_ = nullptr;

  Session& session_;
  std::mutex mutex_;  // guards all below; no attribute callback takes it
  TypeMaps types_;
  PeerTable peers_;
  Companions companions_;
  Totals totals_;  // kept from call to call for its memory
  std::uint64_t posts_ = 0;
  std::map<std::uint64_t, std::shared_ptr<OpenReceive>> open_;  // by order
  std::unordered_map<MPI_Request, std::shared_ptr<OpenReceive>> by_request_;
  std::unordered_map<MPI_Message, std::shared_ptr<OpenReceive>> by_message_;
  std::unordered_map<MPI_Request, Persistent> persistent_;
  /// It halves whenever it runs out, so that many channels out of step cost little in all.
  std::chrono::milliseconds patience_{2000};
};

}  // namespace redscope::pmpi
