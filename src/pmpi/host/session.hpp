#pragma once

#include <array>
#include <atomic>
#include <mutex>
#include <string_view>

#include "src/compiler/trace_runtime/tracing.hpp"
#include "src/launch/settings.hpp"
#include "src/pmpi/host/communicator.hpp"
#include "src/pmpi/host/messages.hpp"
#include "src/pmpi/host/reentry_guard.hpp"
#include "src/pmpi/host/site_table.hpp"
#include "src/pmpi/host/soft_error.hpp"

namespace redscope::pmpi {

/// What `redscope compile` has made of the job's programs, on any rank.
struct Builds {
  bool has_rebuilt = false;
  bool has_recording = false;  ///< built with --trace, in a run that records
};

/// The interposer's state on one rank, from MPI_Init on. It is never destroyed, since a program
/// may call MPI from its own destructors.
class Session {
 public:
  /// The reducers come in the order of ReducerChoice. Collective.
  Session(InterposerSettings given, std::array<Reducer, 3> reducers, Builds builds);

  /// Null before MPI_Init, after MPI_Finalize, and inside the interposer's own calls.
  static Session* current();
  static void set_current(Session* session);

  [[nodiscard]] bool is_observing() const { return settings.mode == Mode::observe; }
  [[nodiscard]] bool is_measuring() const { return is_observing() || settings.is_traced; }
  [[nodiscard]] const Reducer& reducer(ReducerChoice choice) const {
    return reducers_[static_cast<std::size_t>(choice)];
  }
  [[nodiscard]] ReducerChoice choice_for(SiteId site) const;

  /// Whether the ranks' votes could choose such a reducer at some site.
  [[nodiscard]] bool may_choose(Reducer::Kind kind) const;
  [[nodiscard]] bool may_choose_a_tree() const;

  /// A rebuilt program under plain mpirun, which prints nothing but its inexact calls.
  [[nodiscard]] bool prints_only_inexact() const { return is_rebuilt && !settings.is_mode_given; }

  void count_uncovered(const char* call, Reason reason);

  /// Lists the calling site of a rebuilt job, as one whose result may depend on the rank count.
  void count_inexact(const char* call, std::string_view reason);

  /// Lists a cause that is not a call. `where` is FILE:LINE, or empty.
  void note_doubt(std::string_view where, std::string_view reason);

  /// Lists the runtime's doubts. `is_job_summing` says whether it has reduced a floating-point sum.
  void note_runtime_doubts(bool is_job_summing);

  /// Tells the runtime that MPI writes these bytes.
  void forget_sums(std::span<const std::byte> bytes) const;

  const InterposerSettings settings;
  const bool is_rebuilt;                    ///< by `redscope compile`, on any rank
  const compiled::Operands* const runtime;  ///< null unless this rank is one of those
  const bool is_recording;  ///< some rank records its statements, for `redscope explain`
  const compiled::Tracing* const tracing;  ///< null unless this rank is one of those
  const Group world{MPI_COMM_WORLD};
  const MPI_Comm own_world;  ///< a duplicate, for messages that the program must not see
  const CommunicatorTable communicators;
  const std::size_t stack_depth;
  const bool has_other_gpus;  ///< some rank may have buffers that we can neither read nor stage
  SoftError soft_error{settings, world.rank(), world.size()};

  /// Guards the members below. Recursive, since a signal handler may call MPI_Abort.
  std::recursive_mutex mutex;
  Ledger ledger;
  SiteTable sites{ledger.sites, stack_depth};
  SiteTable inexact_sites{ledger.inexact_sites, settings.depth};
  std::atomic<bool> has_reduced_floats = false;  ///< on this rank of a rebuilt job; needs no lock
  std::uint64_t clock = 0;  ///< Lamport's, to order the calls that different ranks trace
  std::uint64_t epoch = 0;  ///< counts the measured blocking calls over all ranks
  /// Those over all ranks that are still to come before a late rounding mode; 0 if none waits.
  std::uint64_t calls_until_rounding =
      settings.rounding == RoundingMode::nearest ? 0 : settings.rounding_after;

 private:
  [[nodiscard]] bool may_vote_for(ReducerChoice choice) const;

  std::array<Reducer, 3> reducers_;
  std::vector<SiteId> chosen_;
  std::vector<SiteId> fixed_;
};

/// The runtime of `redscope compile`. Null unless this rank's program was rebuilt.
const compiled::Operands* find_runtime();

/// The runtime of `redscope compile --trace`. Null unless this process has it.
const compiled::Tracing* find_tracing();

/// The same, but null too in a run that does not record.
const compiled::Tracing* find_recording();

}  // namespace redscope::pmpi
