#include "analysis/observation/call_log.hpp"

#include <algorithm>
#include <cstring>
#include <map>

#include "support/document.hpp"
#include "support/user_error.hpp"

namespace redscope {
namespace {

/// An entry of another layout needs another number, since old logs must still open.
enum class LogEntry : std::uint8_t { window = 1, site = 2, call = 3 };

struct EntryHead {
  std::uint64_t bytes = 0;  ///< that follow the head
  std::uint64_t kind = 0;
};

/// Its values follow.
struct LoggedCall {
  std::uint64_t number, number_at_site, site, clock, count, ranks, parts_per_value;
  std::uint64_t is_single, knows_results, is_float_sum;
  Fingerprint fingerprint;
  double total, result;
};

constexpr std::size_t kWordBytes = 8;
static_assert(sizeof(LoggedCall) == 17 * kWordBytes && sizeof(TracedValue) == 6 * kWordBytes);

template <class T>
void append_bytes(std::string& log, const T* items, std::size_t count = 1) {
  if (count > 0) log.append(reinterpret_cast<const char*>(items), count * sizeof(T));
}

void open_entry(std::string& log, LogEntry kind, std::size_t bytes) {
  const EntryHead head{bytes, static_cast<std::uint64_t>(kind)};
  append_bytes(log, &head);
}

template <class T>
T take_bytes(std::string_view& bytes) {
  if (bytes.size() < sizeof(T)) throw UserError("an entry is too short");
  T item{};
  std::memcpy(&item, bytes.data(), sizeof(T));
  bytes.remove_prefix(sizeof(T));
  return item;
}

TraceRow logged_row(const LoggedCall& logged, std::string_view values) {
  if (logged.count == 0 || logged.parts_per_value == 0) throw UserError("a call has no elements");
  TracedCall call{logged.site,           logged.clock,          logged.count,
                  logged.fingerprint,    logged.total,          logged.result,
                  logged.ranks,          logged.is_single != 0, logged.knows_results != 0,
                  logged.parts_per_value};
  call.is_float_sum = logged.is_float_sum != 0;
  while (!values.empty()) call.values.push_back(take_bytes<TracedValue>(values));
  return row_of(call);
}

/// The site as it was last saved knows more calls than the logged one, unless it lacks a defect.
void add_logged_site(std::map<std::string, SiteSummary>& sites, std::string_view bytes) {
  SiteSummary site = Document::from_bytes({bytes.begin(), bytes.end()}).as<SiteSummary>();
  SiteSummary& known = sites.try_emplace(site.id, site).first->second;
  if (site.calls >= known.calls) known = std::move(site);
}

}  // namespace

void log_window(std::string& log, std::uint64_t first) {
  open_entry(log, LogEntry::window, sizeof(first));
  append_bytes(log, &first);
}

void log_site(std::string& log, const SiteSummary& site) {
  const std::vector<std::uint8_t> bytes = Document::of(site).bytes();
  open_entry(log, LogEntry::site, bytes.size());
  append_bytes(log, bytes.data(), bytes.size());
}

void log_call(std::string& log, std::uint64_t number, std::uint64_t number_at_site,
              const TracedCall& call) {
  const LoggedCall logged{
      number,           number_at_site,       call.site,      call.clock,         call.count,
      call.ranks,       call.parts_per_value, call.is_single, call.knows_results, call.is_float_sum,
      call.fingerprint, call.total,           call.result};
  open_entry(log, LogEntry::call, sizeof(logged) + call.values.size() * sizeof(TracedValue));
  append_bytes(log, &logged);
  append_bytes(log, call.values.data(), call.values.size());
}

void add_logged_calls(Observations& seen, std::uint64_t rank, std::string_view log) {
  RankTrace trace = seen.traces.empty() ? RankTrace{.rank = rank, .block_length = 1, .digested = 0}
                                        : seen.traces[0];
  const std::uint64_t saved_calls = trace.calls;
  std::map<std::string, SiteSummary> sites;
  for (const SiteSummary& site : seen.sites) sites[site.id] = site;
  std::map<std::uint64_t, TraceRow> rows;  // non-blocking calls finish in any order
  while (log.size() >= sizeof(EntryHead)) {
    const auto head = take_bytes<EntryHead>(log);
    if (head.bytes == 0 || head.bytes > log.size()) break;  // a node that went down leaves zeros
    std::string_view entry = log.substr(0, head.bytes);
    log.remove_prefix(head.bytes);
    if (head.kind == static_cast<std::uint64_t>(LogEntry::window)) {
      trace.first = take_bytes<std::uint64_t>(entry);
    } else if (head.kind == static_cast<std::uint64_t>(LogEntry::site)) {
      add_logged_site(sites, entry);
    } else if (head.kind == static_cast<std::uint64_t>(LogEntry::call)) {
      const auto logged = take_bytes<LoggedCall>(entry);
      const TraceRow& row = rows[logged.number] = logged_row(logged, entry);
      const auto site = sites.find(row.site);
      if (site == sites.end()) throw UserError("a call has no site");
      site->second.count_late_call(logged.number_at_site, logged.count);
      trace.calls = std::max(trace.calls, logged.number + 1);
    } else {
      throw UserError("an entry is of an unknown kind");
    }
  }
  if (trace.calls > saved_calls) seen.last_site = rows.rbegin()->second.site;
  trace.window.clear();
  while (auto next = rows.extract(trace.first + trace.window.size()))
    trace.window.push_back(std::move(next.mapped()));
  if (trace.calls > 0) seen.traces = {std::move(trace)};
  seen.sites.clear();
  for (auto& [id, site] : sites) seen.sites.push_back(std::move(site));
}

}  // namespace redscope
