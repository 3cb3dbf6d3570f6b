#include "src/pmpi/reductions/ledger_entry.hpp"

#include "src/pmpi/saving/progress_saver.hpp"

namespace redscope::pmpi {

static void add_to_trace(Session& session, Site& site, std::uint64_t number_at_site,
                         std::uint64_t number, TracedCall&& traced) {
  if (ProgressSaver* const saver = ProgressSaver::current())
    saver->note_call(site, number_at_site, number, traced);
  session.ledger.trace.finish(number, std::move(traced));
}

void finish_call(const Reduction& reduction, TracedCall&& traced, std::uint64_t clock) {
  Session& session = reduction.session;
  session.clock = std::max(session.clock, clock);
  traced.site = reduction.site->id;
  traced.clock = clock;
  traced.count = reduction.call.count;
  traced.ranks = reduction.group().size();
  const bool has_defect = traced.fingerprint.beyond + traced.fingerprint.disagreements > 0;
  if (reduction.number_in_trace) {
    add_to_trace(session, *reduction.site, reduction.number_at_site, *reduction.number_in_trace,
                 std::move(traced));
  }
  if (reduction.number_in_trace || has_defect) save_site(*reduction.site);
}

void save_site(Site& site) {
  ProgressSaver* const saver = ProgressSaver::current();
  if (saver == nullptr) return;
  saver->note_site(site);
  saver->write_notes();
}

LedgerEntry::LedgerEntry(Session& session, std::size_t ranks, std::uint64_t serial,
                         const Join* users_join)
    : session_(session),
      ranks_(ranks),
      serial_(serial),
      checker_([this](SiteId id) -> Site& { return site_with(id); }, users_join) {}

Site& LedgerEntry::site_with(SiteId id) {
  if (visited_.empty() || visited_.back()->id != id)
    visited_.push_back(&session_.sites.with_id(id));
  return *visited_.back();
}

void LedgerEntry::end() {
  if (ProgressSaver* const saver = ProgressSaver::current()) {
    for (Site* const site : visited_) saver->note_site(*site);
    saver->write_notes();
  }
  visited_.clear();
  lock_.unlock();
}

void LedgerEntry::trace(const ShortCall& head, TracedCall&& traced) {
  if (head.number_in_trace == ShortCall::kUntraced) return;
  head.describe(traced, ranks_);
  add_to_trace(session_, site_with(head.site), head.number_at_site, head.number_in_trace,
               std::move(traced));
}

void LedgerEntry::enter_all(const Rows& records) {
  begin();
  for_each_record({records.data, records.stride}, [&](std::size_t at, const ShortCall& head) {
    trace(head, check({records.data + at, records.stride, records.count}));
  });
  end();
}

}  // namespace redscope::pmpi
