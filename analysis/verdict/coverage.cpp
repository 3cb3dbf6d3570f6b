#include "analysis/verdict/coverage.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace redscope {
namespace {

std::optional<LibraryDefect> defect_in(const JudgedRun& run) {
  for (const SiteSummary& site : run.observed.seen.sites) {
    const bool is_wrong = site.errors && site.errors->beyond_rounding;
    // A user's op that is not quite commutative makes ranks differ too.
    if (!is_wrong && !(site.do_ranks_differ() && site.kind != JoinKind::user)) continue;
    const Why reason = is_wrong ? Why::library_wrong : Why::library_uneven;
    if (!site.errors) return LibraryDefect{reason, &site, 0, "", ""};
    const WorstSum& worst = site.errors->worst;
    return LibraryDefect{reason, &site, worst.call, fmt::format("{}", worst.exact),
                         fmt::format("{}", worst.result)};
  }
  for (const WrongResult& wrong : run.observed.seen.wrong_results)
    return LibraryDefect{Why::library_wrong, &wrong.site, wrong.call, wrong.expected, wrong.got};
  return std::nullopt;
}

}  // namespace

Uncompared::Uncompared(const Experiments& experiments, const PairedCalls& calls,
                       const std::vector<std::string>& ignored) {
  const Patterns patterns(ignored);
  std::set<std::string> listed;
  for (const SettingRuns& setting : experiments.settings) {
    const JudgedRun& run = *setting.first;
    for (const UncoveredCalls& uncovered : run.observed.seen.uncovered) {
      if (!uncovered.can_round || patterns.is_any_in(uncovered.call)) continue;
      coverage.uncovered_calls += uncovered.calls;
      if (listed.insert(uncovered.call).second) uncovered_names.push_back(uncovered.call);
    }
    past_window = std::max(past_window, calls.sequence_of(run).left_out);

    const CallPartners& partners = calls.partners_in(run);
    const std::set<const SequencedCall*> paired(partners.of.begin(), partners.of.end());
    std::set<const SiteSummary*> compared;
    std::vector<const SequencedCall*> alone;
    const auto take = [&](const SequencedCall& call, bool has_partner, bool is_shared) {
      if (has_partner) compared.insert(call.site);
      if (!has_partner && is_shared) alone.push_back(&call);
      if (!has_partner && !is_shared) ++before_restart;
    };
    for (std::size_t i = 0; i < partners.of.size(); ++i)
      take(calls.sequence().calls[i], partners.of[i] != nullptr, i >= partners.shared_from[0]);
    for (std::size_t j = 0; const SequencedCall& call : calls.sequence_of(run).calls)
      take(call, paired.contains(&call), j++ >= partners.shared_from[1]);
    for (const SequencedCall* call : alone) {
      // Arrays of counts often have an element for each rank.
      if (call->site->kind == JoinKind::integer) continue;
      if (compared.contains(call->site)) ++coverage.extra_steps;
      ++coverage.unpaired_calls;
      if (listed.insert(call->site->id).second) unpaired_sites.push_back(call->site);
    }
  }
}

std::optional<LibraryDefect> library_defect(const Experiments& experiments) {
  for (const JudgedRun* run : experiments.ordinary_runs()) {
    if (std::optional<LibraryDefect> defect = defect_in(*run)) return defect;
  }
  return std::nullopt;
}

}  // namespace redscope
