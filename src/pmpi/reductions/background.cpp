#include "src/pmpi/reductions/background.hpp"

#include <atomic>
#include <list>

namespace redscope::pmpi {
namespace {

constexpr std::size_t kMostBytesInMessage = 1 << 30;  // within MPI's int

/// A chosen limit on one turn, since each test has the library look at all its requests.
constexpr std::size_t kMostTasksUnfinished = 8;

std::mutex tasks_mutex;
auto& tasks = *new std::list<std::unique_ptr<BackgroundTask>>;  // outlives exit handlers
std::atomic<std::size_t> task_count = 0;

int tag_of(OwnMessages::Kind kind, std::uint64_t serial) {
  static const std::uint64_t serials = [] {
    int* most = nullptr;
    int is_set = 0;
    check_mpi(PMPI_Comm_get_attr(MPI_COMM_WORLD, MPI_TAG_UB, &most, &is_set));
    return static_cast<std::uint64_t>(*most) / 4;
  }();
  return static_cast<int>(serial % serials * 4 + static_cast<std::uint64_t>(kind));
}

template <class Byte, class Start>
void start_messages(std::span<Byte> bytes, std::vector<MPI_Request>& requests, Start start) {
  for (std::size_t at = 0; at < bytes.size(); at += kMostBytesInMessage) {
    const auto length = static_cast<int>(std::min(kMostBytesInMessage, bytes.size() - at));
    check_mpi(start(&bytes[at], length, &requests.emplace_back()));
  }
}

class Sending : public BackgroundTask {
 public:
  Sending(OwnMessages messages, std::vector<std::byte> buffer)
      : messages_(std::move(messages)), buffer_(std::move(buffer)) {}

  bool advance() override { return messages_.are_done(); }

 private:
  OwnMessages messages_;
  std::vector<std::byte> buffer_;
};

}  // namespace

void OwnMessages::send(std::span<const std::byte> bytes, int to, Kind kind, std::uint64_t serial) {
  start_messages(bytes, requests_, [&](const std::byte* data, int length, MPI_Request* request) {
    return PMPI_Isend(data, length, MPI_BYTE, to, tag_of(kind, serial), communicator_, request);
  });
}

void OwnMessages::receive(std::span<std::byte> bytes, int from, Kind kind, std::uint64_t serial) {
  start_messages(bytes, requests_, [&](std::byte* data, int length, MPI_Request* request) {
    return PMPI_Irecv(data, length, MPI_BYTE, from, tag_of(kind, serial), communicator_, request);
  });
}

bool OwnMessages::are_done() {
  int is_done = 1;
  if (!requests_.empty()) {
    check_mpi(PMPI_Testall(static_cast<int>(requests_.size()), requests_.data(), &is_done,
                           MPI_STATUSES_IGNORE));
  }
  if (is_done != 0) requests_.clear();
  return is_done != 0;
}

void run_in_background(std::unique_ptr<BackgroundTask> task) {
  const std::lock_guard lock(tasks_mutex);
  tasks.push_back(std::move(task));
  ++task_count;
}

void send_in_background(OwnMessages messages, std::vector<std::byte> buffer) {
  run_in_background(std::make_unique<Sending>(std::move(messages), std::move(buffer)));
}

void advance_background_tasks() {
  if (task_count == 0) return;
  // A task runs without the lock, since its end may free a communicator and so start another.
  for (std::size_t left = task_count, unfinished = 0; left > 0 && unfinished < kMostTasksUnfinished;
       --left) {
    std::unique_lock lock(tasks_mutex);
    if (tasks.empty()) return;
    std::unique_ptr<BackgroundTask> task = std::move(tasks.front());
    tasks.pop_front();
    --task_count;
    lock.unlock();
    if (task->advance()) continue;
    run_in_background(std::move(task));
    ++unfinished;
  }
}

void finish_background_tasks() {
  while (task_count > 0) advance_background_tasks();
}

}  // namespace redscope::pmpi
