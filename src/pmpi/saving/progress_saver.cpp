#include "src/pmpi/saving/progress_saver.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <pthread.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <utility>

#include "analysis/observation/call_log.hpp"
#include "reducers/exact/default_float_environment.hpp"
#include "src/pmpi/saving/result_document.hpp"
#include "support/stopwatch.hpp"
#include "support/whole_file.hpp"

namespace redscope::pmpi {
namespace {

/// A rank that ends the run early makes this file in the parts' folder, so that rank 0 does not
/// overwrite the document that it saves.
constexpr const char* kEndedMarker = "ended";

/// Chosen limits: a summary lags by a tenth of the run so far, from 0.1 to 10 seconds, but takes at
/// most 0.5% of a core.
double pause_after(double run_seconds, double saving_seconds) {
  return std::max(std::clamp(run_seconds / 10, 0.1, 10.0), 200 * saving_seconds);
}

/// A thread that starts while one lives takes none of the program's signals.
class BlockedSignals {
 public:
  BlockedSignals() {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before_);
  }
  ~BlockedSignals() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }
  BlockedSignals(const BlockedSignals&) = delete;
  BlockedSignals& operator=(const BlockedSignals&) = delete;

 private:
  sigset_t before_{};
};

}  // namespace

ProgressSaver::ProgressSaver(Session& session)
    : session_(session), parts_(session.settings.json, session.settings.run_id) {}

void ProgressSaver::start(Session& session) {
  if (!can_be_rewritten(session.settings.json)) return;
  instance_ = new ProgressSaver(session);
  const std::lock_guard lock(session.mutex);
  if (session.world.rank() == 0) instance_->start_thread();
}

void ProgressSaver::start_thread() {
  has_started_ = true;
  try {
    std::filesystem::create_directory(parts_.folder);
    const BlockedSignals blocked;
    thread_ = std::thread([this] { save_until_stopped(); });
  } catch (const std::exception& error) {
    fail(error);
  }
}

void ProgressSaver::note_call(const Site& site, std::uint64_t number_at_site, std::uint64_t number,
                              const TracedCall& call) {
  if (is_stopping_) return;
  if (!has_started_) start_thread();
  if (!session_.ledger.trace.keeps(number) || has_failed_) return;
  try {
    entries_.clear();
    if (!log_) {
      log_.emplace(parts_.log_file(session_.world.rank()));
      log_window(entries_, session_.settings.trace_from);
    }
    // A site is logged with its first call, and again when it first shows a kind of defect.
    const bool is_beyond_bound = call.fingerprint.beyond > 0;
    const bool ranks_disagree = call.fingerprint.disagreements > 0;
    if (logged_sites_.insert({site.id, is_beyond_bound, ranks_disagree}).second) {
      const DefaultFloatEnvironment environment;
      log_site(entries_, summary_of_site(site));
    }
    log_call(entries_, number, number_at_site, call);
    log_->append(entries_);
  } catch (const std::exception& error) {
    fail(error);
  }
}

bool ProgressSaver::is_stopped_within(double seconds) const {
  return stopped_.wait_for(std::chrono::duration<double>(seconds)) == std::future_status::ready;
}

/// It never blocks on the session, whose holder may be stopping us from a signal handler.
std::optional<Observations> ProgressSaver::snapshot() {
  std::unique_lock lock(session_.mutex, std::defer_lock);
  while (!lock.try_lock()) {
    if (is_stopped_within(1e-3)) return std::nullopt;
  }
  return observations_so_far(session_.ledger, session_.world.rank());
}

void ProgressSaver::save_until_stopped() try {
  const ReentryGuard guard;
  const DefaultFloatEnvironment environment;
  std::string saved_text;
  double saving_seconds = 0;
  while (!is_stopped_within(pause_after(since_start_.seconds(), saving_seconds))) {
    const double before = thread_seconds();
    std::optional<Observations> seen = snapshot();
    if (!seen) return;
    std::string text = Document::of(*seen).text();
    if (text != saved_text) {
      saved_text = std::move(text);
      InterposedRun run;
      run.seen = std::move(*seen);
      save_part(run);
      if (session_.world.rank() == 0 && !std::filesystem::exists(parts_.folder / kEndedMarker))
        save_so_far(session_, std::move(run));
    }
    saving_seconds = thread_seconds() - before;
  }
} catch (const std::exception& error) {
  fail(error);
}

void ProgressSaver::save_part(InterposedRun& run) {
  const std::uint64_t rank = session_.world.rank();
  run.kind = "part";
  run.is_unfinished = true;
  run.progress = {session_.settings.run_id, since_start_.seconds(), {rank}};
  write_whole_file(parts_.summary_file(rank), Document::of(run).text());
}

void ProgressSaver::stop() {
  std::thread running;
  {
    const std::lock_guard lock(session_.mutex);
    is_stopping_ = true;
    running = std::move(thread_);
    log_.reset();
  }
  stop_.set_value();
  if (running.joinable()) running.join();
}

void ProgressSaver::save_last(InterposedRun& run) {
  try {
    std::filesystem::create_directory(parts_.folder);
    close(creat((parts_.folder / kEndedMarker).c_str(), 0666));
    save_part(run);
    add_parts(run, session_.settings.json);
  } catch (const std::exception& error) {
    fail(error);
  }
}

void ProgressSaver::remove_parts() const {
  if (has_started_) parts_.remove();
}

void ProgressSaver::fail(const std::exception& error) {
  if (has_failed_.exchange(true)) return;
  say(fmt::format("rank {} cannot save the run as it goes: {}", session_.world.rank(),
                  error.what()));
}

}  // namespace redscope::pmpi
