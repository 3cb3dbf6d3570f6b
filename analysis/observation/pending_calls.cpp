#include "analysis/observation/pending_calls.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <map>

#include "analysis/observation/short_call.hpp"
#include "support/digest.hpp"

namespace redscope {
namespace {

// A seal has the piece's kind in its lowest two bits, and its length in whole words above them.
constexpr std::uint64_t kKindMask = 3;
constexpr std::uint64_t kLengthMask = (1 << 20) - 8;

/// One rank's record of a call. The results are empty if the rank did not return from it.
struct PendingRecord {
  std::string_view operands;
  std::string_view results = {};
};

struct PendingBatch {
  PendingHead head;
  std::vector<PendingRecord> records;
};

PendingBatch batch_in(std::string_view file) {
  PendingBatch batch;
  PendingSeal seal;
  while (file.size() >= 8) {
    const auto word = load_scalar<std::uint64_t>(reinterpret_cast<const std::byte*>(file.data()));
    const auto kind = static_cast<PendingPiece>(word & kKindMask);
    const std::string_view piece = file.substr(8, word & kLengthMask);
    if (piece.size() % 8 != 0 || seal.next(kind, std::as_bytes(std::span(piece))) != word) break;
    file.remove_prefix(8 + piece.size());
    std::vector<PendingRecord>& records = batch.records;
    if (kind == PendingPiece::head && piece.size() == sizeof batch.head) {
      std::memcpy(&batch.head, piece.data(), piece.size());
    } else if (kind == PendingPiece::operands && piece.size() > sizeof(ShortCall)) {
      if (!records.empty() && records.back().results.empty()) records.pop_back();  // it failed
      records.push_back({piece});
    } else if (kind == PendingPiece::results && !records.empty()) {
      records.back().results = piece;
    }
  }
  return batch;
}

/// The ranks' records of a call, one after another. Empty unless all ranks had started it, and its
/// results are known. A rank that had not returned is taken to agree with one that had.
std::vector<std::byte> gather_records(const std::vector<PendingBatch>& ranks, std::size_t call) {
  std::string_view known;
  for (const PendingBatch& rank : ranks) {
    if (call >= rank.records.size()) return {};
    if (known.empty()) known = rank.records[call].results;
  }
  ShortCall head;
  std::memcpy(&head, ranks[0].records[call].operands.data(), sizeof head);
  const auto collective = static_cast<Collective>(head.collective);
  std::vector<std::byte> records;
  for (const PendingBatch& rank : ranks) {
    auto [operands, results] = rank.records[call];
    const bool can_lack_results =
        collective == Collective::allreduce ||
        (collective == Collective::reduce && rank.head.rank != head.root_or_share);
    if (results.empty() && can_lack_results) results = known;
    if (results.empty() || operands.size() + results.size() != head.bytes) return {};
    for (const std::string_view piece : {operands, results})
      std::ranges::copy(std::as_bytes(std::span(piece)), std::back_inserter(records));
  }
  return records;
}

/// Adds calls to a run as its ranks would have.
class LateChecks {
 public:
  explicit LateChecks(Observations& seen) : seen_(seen) {
    for (SiteSummary& site : seen.sites) {
      if (!site.is_stub()) saved_sites_[site.id] = &site;
    }
  }

  void add_batch(const std::vector<PendingBatch>& ranks) {
    for (std::size_t call = 0;; ++call) {
      std::vector<std::byte> records = gather_records(ranks, call);
      if (records.empty()) return;
      add_call({records.data(), records.size() / ranks.size(), ranks.size()}, ranks[0].head.tracer);
    }
  }

  void finish() {
    for (auto& [rank, late] : traces_) {
      RankTrace& saved = saved_trace(rank);
      std::vector<TraceRow> window = std::move(saved.window);
      while (auto next = late.rows.extract(saved.first + window.size()))
        window.push_back(std::move(next.mapped()));
      saved = late.digests.outline(rank);
      saved.window = std::move(window);
    }
    Observations found = observations_so_far(found_, 0);
    found.conditions.reset();
    seen_.merge(found);
  }

 private:
  struct LateTrace {
    Trace digests;
    std::uint64_t first_unlogged;  ///< the number of the first call past the saved window
    std::map<std::uint64_t, TraceRow> rows = {};
  };

  RankTrace& saved_trace(std::uint64_t rank) {
    const auto found = std::ranges::find(seen_.traces, rank, &RankTrace::rank);
    return found != seen_.traces.end()
               ? *found
               : seen_.traces.emplace_back(RankTrace{.rank = rank, .block_length = 1});
  }

  LateTrace& late_trace(std::uint64_t rank) {
    if (const auto known = traces_.find(rank); known != traces_.end()) return known->second;
    const RankTrace& saved = saved_trace(rank);
    return traces_.emplace(rank, LateTrace{Trace(saved), saved.first + saved.window.size()})
        .first->second;
  }

  Site& found_at(SiteId id) {
    Site*& site = found_by_id_[id];
    if (site == nullptr) (site = &found_.sites.emplace_back())->id = id;
    return *site;
  }

  void add_call(const Rows& records, std::uint64_t tracer) {
    const ShortCall& head = ShortCall::at(records.data);
    const std::uint64_t number = head.number_in_trace;
    const auto site = saved_sites_.find(site_id_text(head.site));
    if (site == saved_sites_.end() || number == ShortCall::kUntraced) return;
    LateTrace& late = late_trace(tracer);
    if (late.digests.has_finished(number)) return;
    const bool was_logged = head.kept_values > 0 && number < late.first_unlogged;
    TracedCall traced = checker_.check(records, was_logged);
    head.describe(traced, records.count);
    site->second->count_late_call(head.number_at_site, head.count);
    if (head.kept_values > 0) late.rows[number] = row_of(traced);
    if (tracer == seen_.traces[0].rank && number >= late.digests.calls())
      seen_.last_site = site->first;
    late.digests.finish(number, std::move(traced));
  }

  Observations& seen_;
  std::map<std::string, SiteSummary*> saved_sites_;
  std::map<std::uint64_t, LateTrace> traces_;  ///< by rank
  Ledger found_;
  std::map<SiteId, Site*> found_by_id_;
  ShortCallChecker checker_{[this](SiteId id) -> Site& { return found_at(id); }};
};

}  // namespace

std::uint64_t PendingSeal::next(PendingPiece kind, std::span<const std::byte> piece) {
  std::uint64_t sum = 0;
  for (std::size_t at = 0; at < piece.size(); at += 8)
    sum += load_scalar<std::uint64_t>(&piece[at]);
  // Two batches' heads may have one sum.
  for (std::size_t at = 0; kind == PendingPiece::head && at < piece.size(); at += 8)
    state_ = Digest().add(at == 0 ? 0 : state_, load_scalar<std::uint64_t>(&piece[at])).value();
  state_ = (std::rotl(state_, 29) + sum) * 0x9e3779b97f4a7c15;
  return (state_ ^ state_ >> 44) << 20 | piece.size() | static_cast<std::uint64_t>(kind);
}

void add_pending_calls(Observations& seen, const std::vector<std::string>& files) {
  std::map<std::array<std::uint64_t, 3>, std::vector<PendingBatch>> batches;
  for (const std::string& file : files) {
    PendingBatch batch = batch_in(file);
    const PendingHead& head = batch.head;
    if (head.ranks > 0) batches[{head.tracer, head.serial, head.first_call}].push_back(batch);
  }
  LateChecks checks(seen);
  for (auto& [which, ranks] : batches) {
    std::ranges::sort(ranks, {}, [](const PendingBatch& batch) { return batch.head.rank; });
    if (ranks.size() == ranks[0].head.ranks) checks.add_batch(ranks);
  }
  checks.finish();
}

}  // namespace redscope
