#pragma once

#include <mutex>

#include "src/pmpi/reductions/call_batch.hpp"
#include "src/pmpi/reductions/reduction.hpp"

namespace redscope::pmpi {

/// For a call that this rank has measured by itself: adds it to the trace if this rank traces it,
/// and saves it. `clock` is the latest of its ranks'. The session must be locked.
void finish_call(const Reduction& reduction, TracedCall&& traced, std::uint64_t clock);

/// Saves a site if it is new or has become worse, and all that was noted before. The session must
/// be locked.
void save_site(Site& site);

/// Enters short calls in the session's ledger, which it locks between `begin` and `end`.
class LedgerEntry final : public CallBatch::Handler {
 public:
  /// `serial` is the communicator's, on its first rank.
  LedgerEntry(Session& session, std::size_t ranks, std::uint64_t serial,
              const Join* users_join = nullptr);

  void begin() override { lock_.lock(); }
  void end() override;
  TracedCall check(const Rows& records) override { return checker_.check(records); }
  void trace(const ShortCall& head, TracedCall&& traced) override;
  CallBatch::Notice notice() override { return {serial_, session_.ledger.trace.has_room()}; }

  /// Checks and traces calls of which this rank has all records. Each row is one rank's.
  void enter_all(const Rows& records);

 private:
  Site& site_with(SiteId id);

  Session& session_;
  std::size_t ranks_;
  std::uint64_t serial_;
  std::unique_lock<std::recursive_mutex> lock_{session_.mutex, std::defer_lock};
  ShortCallChecker checker_;
  std::vector<Site*> visited_;
};

}  // namespace redscope::pmpi
