#pragma once

#include <memory>

#include "analysis/observation/pending_calls.hpp"
#include "src/pmpi/reductions/call_batch.hpp"
#include "src/pmpi/reductions/reduction.hpp"
#include "src/pmpi/saving/log_file.hpp"

namespace redscope::pmpi {

/// Observes the short blocking calls on one communicator. A call only leaves a record, in a batch
/// and in a file. The call that fills the batch has the ranks check it.
class ShortCalls {
 public:
  ShortCalls(Session& session, const Communicator& communicator);
  ~ShortCalls();
  ShortCalls(const ShortCalls&) = delete;
  ShortCalls& operator=(const ShortCalls&) = delete;

  /// Before the call, which may overwrite its operands.
  void note_operands(const Reduction& reduction);

  /// After it, unless it has failed. Collective.
  void note_results(const Reduction& reduction);

  /// Has the calls that are left on all communicators checked in the background.
  static void close_all();

 private:
  [[nodiscard]] std::uint64_t agreed_clock(const Reduction& reduction) const;
  void save(PendingPiece kind, std::span<const std::byte> piece);
  void start_file();
  void check_batch(const Join& last_join);
  void close();

  Session& session_;
  const Communicator& communicator_;
  CallBatch batch_;
  CallBatch::Notice notice_;
  std::byte* record_ = nullptr;  ///< of the call in progress
  bool is_last_in_batch_ = false;
  bool has_asked_for_file_ = false;
  std::unique_ptr<LogFile> file_;
  PendingSeal seal_;
};

}  // namespace redscope::pmpi
