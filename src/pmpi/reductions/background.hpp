#pragma once

#include <memory>
#include <span>
#include <vector>

#include "src/pmpi/host/session.hpp"

// Work that needs other ranks, but that the program must not wait for: those ranks may be in any
// call of theirs, or in none. It goes on whenever this rank passes by, and ends in MPI_Finalize.
namespace redscope::pmpi {

/// Messages in flight on the session's own communicator.
class OwnMessages {
 public:
  /// Messages of one kind from one rank are told apart by a serial number.
  enum class Kind : std::uint8_t { leftovers, outliers, results, findings };

  explicit OwnMessages(const Session& session) : communicator_(session.own_world) {}

  // The ranks are those of MPI_COMM_WORLD.
  void send(std::span<const std::byte> bytes, int to, Kind kind, std::uint64_t serial);
  void receive(std::span<std::byte> bytes, int from, Kind kind, std::uint64_t serial);

  /// It never waits.
  bool are_done();

 private:
  MPI_Comm communicator_;
  std::vector<MPI_Request> requests_;
};

class BackgroundTask {
 public:
  virtual ~BackgroundTask() = default;

  /// Returns true when it has ended. It never waits.
  virtual bool advance() = 0;
};

void run_in_background(std::unique_ptr<BackgroundTask> task);

/// Keeps a buffer until the messages from it are sent.
void send_in_background(OwnMessages messages, std::vector<std::byte> buffer);

/// Hold no lock of the session's.
void advance_background_tasks();

/// Every rank must have started all its tasks.
void finish_background_tasks();

}  // namespace redscope::pmpi
