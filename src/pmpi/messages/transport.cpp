#include "src/pmpi/messages/transport.hpp"

#include "src/pmpi/arrivals/posted_receives.hpp"
#include "src/pmpi/clock/real_clock.hpp"

namespace redscope::pmpi {
namespace {

constexpr std::chrono::milliseconds kLeastPatience{10};

/// Each completion looks at the earlier open receives, and a faulty program may never wait for
/// them. Where only writers travel, this is a chosen limit on how many it looks at.
constexpr std::size_t kMostOpenReceives = 1024;

/// Below MPI_ANY_TAG in every library, so that no receive of the program's seems to match it.
int tag_of_lane(int lane) { return -16 - lane; }

bool could_match(const OpenReceive& receive, int source, int tag) {
  return (receive.source == source || receive.source == MPI_ANY_SOURCE) &&
         (receive.tag == tag || (receive.tag == MPI_ANY_TAG && tag >= 0));
}

/// Whether it is known to take a message, and from which channel.
bool is_certain(const OpenReceive& receive) {
  return receive.source != MPI_ANY_SOURCE && receive.tag != MPI_ANY_TAG &&
         !receive.may_be_cancelled;
}

/// Takes the source and the tag from the status. Returns false if there was no message.
bool learn_from(const MPI_Status& status, OpenReceive& receive) {
  int is_cancelled = 0;
  PMPI_Test_cancelled(&status, &is_cancelled);
  if (is_cancelled != 0 || !receive.peers->has(status.MPI_SOURCE) || status.MPI_TAG < 0 ||
      !could_match(receive, status.MPI_SOURCE, status.MPI_TAG))
    return false;
  receive.source = status.MPI_SOURCE;
  receive.tag = status.MPI_TAG;
  receive.may_be_cancelled = false;
  return true;
}

}  // namespace

void Transport::start(Session& session) {
  if (session.is_rebuilt || session.is_recording) instance_ = new Transport(session);
}

void Transport::finish() {
  Transport* const transport = instance_.exchange(nullptr);
  if (transport != nullptr && !transport->companions_.finish() && transport->session_.is_rebuilt)
    transport->session_.note_doubt("",
                                   "some totals may have been received without their residuals");
}

std::optional<MessageBuffer> Transport::buffer_of(const Elements& elements) {
  const auto& [address, count, type] = elements;
  if (count < 0 || !is_usable(type)) return std::nullopt;
  const bool has_writers = session_.tracing != nullptr && !session_.is_rebuilt;
  return MessageBuffer{has_writers ? &session_.tracing->operands : session_.runtime,
                       address,
                       count,
                       types_.find(type),
                       session_.has_other_gpus,
                       has_writers};
}

std::optional<OpenReceive> Transport::resolved(const Envelope& message) {
  if (!is_usable(message.comm) || (message.tag < 0 && message.tag != MPI_ANY_TAG)) return {};
  const std::shared_ptr<const Peers>& peers = peers_.find(message.comm);
  if (!peers->has(message.peer) && message.peer != MPI_ANY_SOURCE) return {};
  std::optional<MessageBuffer> buffer = buffer_of(message.elements);
  if (!buffer) return {};
  return OpenReceive{std::move(*buffer), peers, message.peer, message.tag};
}

void Transport::note_left_behind(Lock& lock, const char* call) {
  if (!session_.is_rebuilt) return;
  lock.unlock();  // taking the stack needs the dynamic linker's lock
  session_.count_inexact(call, "it sent totals without their residuals");
  lock.lock();
}

void Transport::send_locked(Lock& lock, const char* call, const OpenReceive& message) {
  if (!is_certain(message)) return;
  message.buffer.read(totals_);
  if (!companions_.send({*message.peers, message.source, message.tag}, totals_))
    note_left_behind(lock, call);
}

void Transport::send(const char* call, const Envelope& message) {
  Lock lock(mutex_);
  if (const std::optional<OpenReceive> known = resolved(message)) send_locked(lock, call, *known);
}

std::shared_ptr<OpenReceive> Transport::open(OpenReceive receive, MPI_Request request) {
  receive.order = posts_++;
  auto shared = std::make_shared<OpenReceive>(std::move(receive));
  open_.emplace_hint(open_.end(), shared->order, shared);
  if (request != MPI_REQUEST_NULL) bind_locked(shared, request);
  if (!session_.is_rebuilt && open_.size() > kMostOpenReceives) {
    OpenReceive& oldest = *open_.begin()->second;
    if (is_certain(oldest) && !oldest.number)
      oldest.number = companions_.inbox({*oldest.peers, oldest.source, oldest.tag}).numbered++;
    open_.erase(open_.begin());
  }
  return shared;
}

void Transport::bind_locked(const std::shared_ptr<OpenReceive>& receive, MPI_Request request) {
  receive->request = request;
  const std::shared_ptr<OpenReceive> former = std::exchange(by_request_[request], receive);
  // Either another thread is about to settle it, or it was completed past the interposer.
  if (former && !former->is_watched) abandon(*former);
  receive->buffer.note_open_receive(true);
}

void Transport::bind(const std::shared_ptr<OpenReceive>& receive, MPI_Request request) {
  const Lock lock(mutex_);
  bind_locked(receive, request);
}

/// The caller must hold the receive, which the tables then no longer do.
void Transport::close(OpenReceive& receive) {
  if (receive.request != MPI_REQUEST_NULL) receive.buffer.note_open_receive(false);
  const auto bound = by_request_.find(std::exchange(receive.request, MPI_REQUEST_NULL));
  if (bound != by_request_.end() && bound->second.get() == &receive) by_request_.erase(bound);
  open_.erase(receive.order);
}

/// For a receive whose message we shall never see.
void Transport::abandon(OpenReceive& receive) {
  if (is_certain(receive) && !receive.number)
    ++companions_.inbox({*receive.peers, receive.source, receive.tag}).numbered;
  close(receive);
}

std::shared_ptr<OpenReceive> Transport::post(const Envelope& message, MPI_Request request) {
  const Lock lock(mutex_);
  std::optional<OpenReceive> receive = resolved(message);
  return receive ? open(std::move(*receive), request) : nullptr;
}

void Transport::note_match(MPI_Message message, MPI_Comm comm, const MPI_Status& status) {
  const auto receive = post({{nullptr, 0, MPI_BYTE}, status.MPI_SOURCE, status.MPI_TAG, comm});
  const Lock lock(mutex_);
  if (!receive) return;
  if (const auto former = std::exchange(by_message_[message], receive)) abandon(*former);
}

std::shared_ptr<OpenReceive> Transport::post_matched(MPI_Message message,
                                                     const Elements& elements) {
  const Lock lock(mutex_);
  std::optional<MessageBuffer> buffer = buffer_of(elements);
  if (!buffer) return nullptr;
  const auto matched = by_message_.extract(message);
  if (matched.empty()) {
    if (message != MPI_MESSAGE_NO_PROC) buffer->forget(buffer->bytes());
    return nullptr;
  }
  matched.mapped()->buffer = std::move(*buffer);
  return matched.mapped();
}

void Transport::note_persistent(const char* call, const Envelope& message, MPI_Request request) {
  const Lock lock(mutex_);
  persistent_.erase(request);
  if (std::optional<OpenReceive> known = resolved(message))
    persistent_.emplace(request, Persistent{call, std::move(*known)});
}

void Transport::before_start(std::span<const MPI_Request> requests) {
  Lock lock(mutex_);
  for (MPI_Request request : requests) {
    const auto found = persistent_.find(request);
    if (found == persistent_.end()) continue;
    const auto& [call, message] = found->second;
    if (call != nullptr) {
      send_locked(lock, call, message);
    } else {
      open(message, request);
    }
  }
}

void Transport::before_cancel(MPI_Request request) {
  const Lock lock(mutex_);
  const auto found = by_request_.find(request);
  if (found != by_request_.end()) found->second->may_be_cancelled = true;
}

void Transport::before_free(MPI_Request request) {
  const Lock lock(mutex_);
  persistent_.erase(request);
  const auto found = by_request_.find(request);
  if (found == by_request_.end() || found->second->is_watched) return;
  const std::shared_ptr<OpenReceive> receive = found->second;
  if (!receive->may_be_cancelled) receive->buffer.forget(receive->buffer.bytes());
  abandon(*receive);
}

std::vector<WatchedReceive> Transport::watch(std::span<const MPI_Request> requests) {
  std::vector<WatchedReceive> watched;
  const Lock lock(mutex_);
  for (std::size_t i = 0; i < requests.size() && !by_request_.empty(); ++i) {
    const auto found = by_request_.find(requests[i]);
    if (found == by_request_.end() || std::exchange(found->second->is_watched, true)) continue;
    watched.reserve(requests.size());
    watched.push_back({found->second, static_cast<int>(i)});
  }
  return watched;
}

/// Returns false if the time ran out. Other threads go on meanwhile.
template <class Condition>
bool Transport::wait_for(Lock& lock, Condition is_over) {
  if (is_over()) return true;
  const auto deadline = real_time(CLOCK_MONOTONIC) + patience_;
  while (real_time(CLOCK_MONOTONIC) < deadline) {
    lock.unlock();
    advance_posted_receives();
    lock.lock();
    if (is_over()) return true;
  }
  patience_ = std::max(patience_ / 2, kLeastPatience);
  return false;
}

/// The messages of a channel go to receives in the order of their posting, however those complete.
/// Each earlier receive that could have taken this one's message has therefore got another.
void Transport::number_earlier(Lock& lock, const OpenReceive& receive, Inbox& inbox) {
  for (auto next = open_.begin(); next != open_.end() && next->first < receive.order;) {
    const OpenReceive& candidate = *next->second;
    if (candidate.number || candidate.peers != receive.peers ||
        !could_match(candidate, receive.source, receive.tag)) {
      ++next;
      continue;
    }
    const std::shared_ptr<OpenReceive> earlier = next->second;
    const auto is_known = [&] {
      if (is_certain(*earlier) || !open_.contains(earlier->order)) return true;
      // Another thread may be waiting for it.
      if (earlier->is_watched || earlier->request == MPI_REQUEST_NULL) return true;
#ifndef OPEN_MPI  // MPICH 5.0 gives a persistent request's status only once
      inbox.is_out_of_step |= persistent_.contains(earlier->request);
      if (inbox.is_out_of_step) return true;
#endif
      int is_complete = 0;
      MPI_Status status;
      PMPI_Request_get_status(earlier->request, &is_complete, &status);
      if (is_complete != 0) learn_from(status, *earlier);
      return is_complete != 0;
    };
    // Ask the library only if there is more than one message to choose from.
    if (!inbox.is_out_of_step && inbox.announced > inbox.numbered + 1 && !wait_for(lock, is_known))
      inbox.is_out_of_step = true;
    if (is_certain(*earlier) && !earlier->number && open_.contains(earlier->order) &&
        could_match(*earlier, receive.source, receive.tag))
      earlier->number = inbox.numbered++;
    next = open_.upper_bound(earlier->order);
  }
}

void Transport::complete(Lock& lock, OpenReceive& receive, std::int64_t written,
                         bool has_collected) {
  receive.buffer.forget(written);
  const Channel channel(*receive.peers, receive.source, receive.tag);
  if (channel.peer == MPI_UNDEFINED) return;
  Inbox& inbox = companions_.inbox(channel);
  const bool is_announced = receive.number && inbox.announced > *receive.number;
  if (!has_collected && !is_announced) companions_.collect(channel.peer);
  // Nothing says that a first companion is coming, and a probe may only set the library looking.
  if (!has_collected && inbox.numbered == 0 && !inbox.has_companions)
    companions_.collect(channel.peer);
  if (!receive.number && inbox.has_companions) number_earlier(lock, receive, inbox);
  const std::uint64_t number = receive.number ? *receive.number : inbox.numbered++;
  receive.number = number;
  const auto has_come = [&] {
    if (inbox.awaits(number)) companions_.collect(channel.peer);
    return !inbox.awaits(number);
  };
  if (!wait_for(lock, has_come)) inbox.is_out_of_step = true;
  companions_.deliver(inbox, number, receive.buffer, written);
}

void Transport::settle(std::span<WatchedReceive> receives) {
  Lock lock(mutex_);
  // First learn all that the statuses say, since those requests can no longer be asked.
  for (auto& [receive, index, status, has_failed] : receives) {
    if (status == nullptr && receive->request != MPI_REQUEST_NULL) {
      receive->is_watched = false;
    } else if (status == nullptr || !learn_from(*status, *receive)) {
      close(*receive);
      status = nullptr;
    }
  }
  for (const auto& [receive, index, status, has_failed] : receives) {
    if (status == nullptr) continue;
    MPI_Count written = receive->buffer.bytes();
    if (!has_failed) PMPI_Get_elements_x(status, MPI_BYTE, &written);
    complete(lock, *receive, std::clamp<std::int64_t>(written, 0, receive->buffer.bytes()), false);
    close(*receive);
  }
}

void Transport::send_shares(const char* call, MPI_Comm comm, std::span<const Share> shares) {
  if (shares.empty()) return;
  Lock lock(mutex_);
  const std::shared_ptr<const Peers>& peers = peers_.find(comm);
  const Elements* last = nullptr;
  std::size_t totals_sent = 0;
  bool is_all_sent = true;
  for (const auto& [elements, peer, lane] : shares) {
    const std::optional<MessageBuffer> buffer = buffer_of(elements);
    if (!buffer || buffer->bytes() == 0 || !peers->has(peer)) continue;
    if (last == nullptr || last->address != elements.address || last->count != elements.count ||
        last->type != elements.type)
      buffer->read(totals_);
    last = &elements;
    totals_sent += totals_.residuals.size();
    if (totals_sent > kMostTotals) totals_ = {.is_incomplete = totals_.matter()};
    is_all_sent &= companions_.send({*peers, peer, tag_of_lane(lane)}, totals_);
  }
  if (!is_all_sent) note_left_behind(lock, call);
}

void Transport::receive_shares(MPI_Comm comm, std::span<const Share> shares) {
  if (shares.empty()) return;
  Lock lock(mutex_);
  const std::shared_ptr<const Peers> peers = peers_.find(comm);
  const int source = shares.size() == 1 && peers->has(shares[0].peer) &&
                             peers->in_world(shares[0].peer) != MPI_UNDEFINED
                         ? peers->in_world(shares[0].peer)
                         : MPI_ANY_SOURCE;
  // Twice, since a probe may only set the library looking.
  companions_.collect(source);
  companions_.collect(source);
  for (const auto& [elements, peer, lane] : shares) {
    std::optional<MessageBuffer> buffer = buffer_of(elements);
    if (!buffer || buffer->bytes() == 0 || !peers->has(peer)) continue;
    OpenReceive receive{std::move(*buffer), peers, peer, tag_of_lane(lane)};
    complete(lock, receive, receive.buffer.bytes(), true);
  }
}

void Transport::copy(const char* call, const Elements& from, const Elements& to) {
  Lock lock(mutex_);
  const std::optional<MessageBuffer> source = buffer_of(from);
  const std::optional<MessageBuffer> target = buffer_of(to);
  if (!source || !target) return;
  source->read(totals_);
  target->forget(target->bytes());
  if (!totals_.is_incomplete && !totals_.residuals.empty() &&
      target->holds(totals_, target->bytes())) {
    target->keep(totals_);
  } else if (totals_.matter()) {
    note_left_behind(lock, call);
  }
}

void Transport::leave_behind(const char* call, std::span<const Share> shares) {
  Lock lock(mutex_);
  const void* last = MPI_IN_PLACE;
  for (const Share& share : shares) {
    const std::optional<MessageBuffer> buffer = buffer_of(share.elements);
    if (!buffer || buffer->bytes() == 0 || share.peer == MPI_PROC_NULL) continue;
    if (std::exchange(last, buffer->address) == buffer->address) continue;
    buffer->read(totals_);
    if (totals_.matter()) return note_left_behind(lock, call);
  }
}

void Transport::forget(std::span<const Share> shares) {
  const Lock lock(mutex_);
  for (const Share& share : shares) {
    const std::optional<MessageBuffer> buffer = buffer_of(share.elements);
    if (buffer && share.peer != MPI_PROC_NULL) buffer->forget(buffer->bytes());
  }
}

}  // namespace redscope::pmpi
