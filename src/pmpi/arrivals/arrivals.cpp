#include "src/pmpi/arrivals/arrivals.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "support/digest.hpp"
#include "support/whole_file.hpp"

namespace redscope::pmpi {
namespace {

// Files in a record's folder that say what the run did. A replay needs to know that before
// MPI_Init, when a rank cannot yet tell which log is its own.
constexpr const char* kPostedReceivesMarker = "posts-wildcard-receives";  // the run's milliseconds
constexpr const char* kWindowsMarker = "makes-windows";                   // empty

}  // namespace

Arrivals::Arrivals(const Session& session)
    : rank_(session.world.rank()), ranks_(session.world.size()), depth_(session.settings.depth) {
  const auto own_file = [&](const std::string& folder) {
    return std::filesystem::absolute(folder) / fmt::format("rank-{}-of-{}.txt", rank_, ranks_);
  };
  if (const std::string& folder = session.settings.replay_arrivals; !folder.empty()) {
    std::optional<std::vector<Arrival>> log = load_arrivals(own_file(folder));
    is_replaying_ = log.has_value();
    was_broken_ = !log;
    if (log) {
      log_ = std::move(*log);
      std::ifstream marker(std::filesystem::path(folder) / kPostedReceivesMarker);
      if (std::uint32_t length = 0; marker >> length) recorded_length_.emplace(length);
    } else {
      say("cannot replay " + own_file(folder).string() + ": it is missing or damaged");
    }
  } else if (!session.settings.record_arrivals.empty()) {
    std::error_code reported_below;
    std::filesystem::create_directories(session.settings.record_arrivals, reported_below);
    record_path_ = own_file(session.settings.record_arrivals);
    require_writable(record_path_);
    std::filesystem::remove(record_path_);  // or a crash would leave an older run's record
  }
}

void Arrivals::start(const Session& session) {
  const InterposerSettings& settings = session.settings;
  if (session.is_observing() || !settings.record_arrivals.empty() ||
      !settings.replay_arrivals.empty()) {
    instance_ = new Arrivals(session);
  }
}

void Arrivals::finish(Observations& seen) {
  Arrivals* const self = instance_;
  if (self == nullptr) return;
  const std::lock_guard lock(self->mutex_);
  if (self->next_place_ < self->log_.size()) self->give_up();
  if (!seen.conditions) seen.conditions.emplace();
  seen.conditions->was_replay_broken = self->was_broken_;
  auto site = self->ledger_.sites.begin();
  for (SiteSummary& summary : observations_in(self->ledger_, self->rank_).sites) {
    seen.arrivals.push_back({std::move(summary), self->digests_[&*site] & kDigestMask});
    ++site;
  }
  if (self->record_path_.empty()) return;
  try {
    self->save_record();
  } catch (const std::exception& error) {
    say(error.what());
  }
}

void Arrivals::save_record() const {
  save_arrivals(record_path_, log_);
  const std::filesystem::path folder = std::filesystem::path(record_path_).parent_path();
  if (has_window_) write_whole_file(folder / kWindowsMarker, "");
  if (std::ranges::count(log_, "MPI_Irecv", &Arrival::call) == 0) return;
  const auto length = (std::chrono::steady_clock::now() - start_) / std::chrono::milliseconds(1);
  write_whole_file(folder / kPostedReceivesMarker, fmt::format("{}\n", length));
}

bool Arrivals::needs_second_thread() {
  try {
    const std::filesystem::path folder = InterposerSettings::from_environment().replay_arrivals;
    return !folder.empty() && std::filesystem::exists(folder / kPostedReceivesMarker) &&
           !std::filesystem::exists(folder / kWindowsMarker);
  } catch (const std::exception&) {
    return false;  // start_session reports a bad variable
  }
}

void Arrivals::give_up() {
  if (is_replaying_.exchange(false)) was_broken_ = true;
}

std::optional<std::vector<int>> Arrivals::expected(std::string_view call) {
  if (!is_replaying_) return {};
  const std::lock_guard lock(mutex_);
  // Threads take their turns in no fixed order, and could take each other's messages.
  if (first_thread_ == std::thread::id()) first_thread_ = std::this_thread::get_id();
  if (first_thread_ != std::this_thread::get_id()) give_up();
  const bool is_next = is_replaying_ && next_place_ < log_.size() && log_[next_place_].call == call;
  return is_next ? std::optional(log_[next_place_].choices) : std::nullopt;
}

bool Arrivals::must_miss() {
  if (!is_replaying_) return false;
  const std::lock_guard lock(mutex_);
  return next_place_ < log_.size() && misses_ < log_[next_place_].misses;
}

void Arrivals::note_miss() { ++misses_; }

std::size_t Arrivals::take_place(const char* call) {
  const std::uint64_t misses = misses_.exchange(0);
  if (!record_path_.empty()) log_.push_back({call, misses, {}});
  if (next_place_ >= log_.size() || log_[next_place_].call != call) give_up();
  return next_place_++;
}

void Arrivals::note_plain_poll(const char* call) {
  const std::lock_guard lock(mutex_);
  // A record does not say how many polls found nothing after its last arrival.
  if (!record_path_.empty() || next_place_ < log_.size()) take_place(call);
}

Arrivals::Ticket Arrivals::open(const char* call) {
  const ReturnAddresses stack(depth_);
  const std::lock_guard lock(mutex_);
  Site& site = sites_.find(call, stack);
  site.most_ranks = ranks_;
  site.least_count = 0;
  return {&site, site.calls++, take_place(call)};
}

void Arrivals::close(const Ticket& ticket, std::span<const int> choices) {
  Digest digest;
  digest.add(rank_, ticket.number_at_site);
  for (const int choice : choices) digest.add(choice);
  const std::lock_guard lock(mutex_);
  digests_[ticket.site] += digest.value();  // a sum, since posted receives close in any order
  if (!record_path_.empty()) log_[ticket.place].choices.assign(choices.begin(), choices.end());
  if (is_replaying_ && !std::ranges::equal(choices, log_[ticket.place].choices)) give_up();
}

bool ReplayTimeout::has_expired(const std::function<bool()>& has_other) {
  if (const auto now = std::chrono::steady_clock::now(); now - last_check_ >= kCheckInterval) {
    last_check_ = now;
    checks_ = has_other() ? checks_ + 1 : 0;
  }
  return checks_ >= kMostChecks;
}

bool has_message(int source, int tag, MPI_Comm comm) {
  int is_there = 0;
  // After an error there is no point in waiting: the program's own call will report it.
  return PMPI_Iprobe(source, tag, comm, &is_there, MPI_STATUS_IGNORE) != MPI_SUCCESS ||
         is_there != 0;
}

bool is_source(int rank, MPI_Comm comm) {
  int is_inter = 0;
  int size = 0;
  PMPI_Comm_test_inter(comm, &is_inter);
  if (is_inter != 0) {
    PMPI_Comm_remote_size(comm, &size);
  } else {
    PMPI_Comm_size(comm, &size);
  }
  return rank < size;
}

}  // namespace redscope::pmpi
