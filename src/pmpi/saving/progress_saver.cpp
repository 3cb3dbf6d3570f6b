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

// Chosen limits. Past the first two, a site is logged only for a trace or a new kind of defect.
constexpr std::size_t kMostBytesOfSites = 1 << 22;
constexpr std::size_t kMostBytesOfSitesInJob = 1 << 26;
constexpr std::size_t kMostPendingFiles = 32;  // each takes one of the program's descriptors
/// The last calls on a freed communicator are checked a little later, so its file is not reused at
/// once.
constexpr std::size_t kRestingFiles = 4;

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

void ProgressSaver::make_folder() {
  if (!std::exchange(has_files_, true)) std::filesystem::create_directory(parts_.folder);
}

void ProgressSaver::start_thread() {
  has_started_ = true;
  try {
    make_folder();
    const BlockedSignals blocked;
    thread_ = std::thread([this] { save_until_stopped(); });
  } catch (const std::exception& error) {
    fail(error);
  }
}

void ProgressSaver::note_changed_site(Site& site) {
  const bool is_wrong = (site.worst && site.worst->check.is_beyond) || site.first_wrong;
  const bool ranks_differ = site.ranks_differ || (site.checks && !site.checks->ranks_agree);
  const std::tuple state(site.id, site.calls > 0, is_wrong, ranks_differ);
  const bool is_news = !logged_sites_.contains(state);
  const bool is_needed = is_news && (has_started_ || is_wrong || ranks_differ);
  const std::size_t ranks = session_.world.size();
  const std::size_t operand_bytes = 2 * ranks * sizeof(double);  // of the site's two kept sums
  const bool fits =
      bytes_of_sites_ + operand_bytes < std::min(kMostBytesOfSites, kMostBytesOfSitesInJob / ranks);
  site.is_logged = is_needed || fits || !is_news;
  if (has_failed_ || !(is_needed || fits)) return;
  logged_sites_.insert(state);
  const DefaultFloatEnvironment environment;
  const std::size_t before = entries_.size();
  log_site(entries_, summary_of_site(site));
  bytes_of_sites_ += entries_.size() - before;
}

void ProgressSaver::note_call(Site& site, std::uint64_t number_at_site, std::uint64_t number,
                              const TracedCall& call) {
  if (!has_started_ && !is_stopping_) start_thread();
  note_site(site);
  if (session_.ledger.trace.keeps(number)) log_call(entries_, number, number_at_site, call);
}

void ProgressSaver::write_notes() {
  try {
    if (!entries_.empty() && !is_stopping_ && !has_failed_) {
      if (!log_) {
        make_folder();
        log_.emplace(parts_.log_file(session_.world.rank()));
        std::string first;
        log_window(first, session_.settings.trace_from);
        entries_.insert(0, first);
      }
      log_->append(std::as_bytes(std::span(entries_)));
    }
  } catch (const std::exception& error) {
    fail(error);
  }
  entries_.clear();
}

std::unique_ptr<LogFile> ProgressSaver::lend_pending_file() try {
  if (is_stopping_ || has_failed_) return nullptr;
  if (pending_files_ < kMostPendingFiles && returned_files_.size() <= kRestingFiles) {
    make_folder();
    return std::make_unique<LogFile>(parts_.pending_file(session_.world.rank(), pending_files_++));
  }
  if (returned_files_.empty()) return nullptr;
  std::unique_ptr<LogFile> file = std::move(returned_files_.front());
  returned_files_.pop_front();
  return file;
} catch (const std::exception& error) {
  fail(error);
  return nullptr;
}

void ProgressSaver::take_back(std::unique_ptr<LogFile> file) {
  returned_files_.push_back(std::move(file));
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
    returned_files_.clear();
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
  if (!has_files_) return;
  if (session_.world.rank() == 0) return parts_.remove();
  parts_.remove_those_of(session_.world.rank());
}

void ProgressSaver::fail(const std::exception& error) {
  // Other ranks keep quiet, since their nodes need not have the folder.
  if (has_failed_.exchange(true) || !has_started_) return;
  say(fmt::format("rank {} cannot save the run as it goes: {}", session_.world.rank(),
                  error.what()));
}

}  // namespace redscope::pmpi
