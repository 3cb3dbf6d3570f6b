#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "plots/kinds/program_reports.hpp"
#include "plots/kinds/sites.hpp"
#include "plots/wording.hpp"

namespace redscope {
namespace {

constexpr std::size_t kSitesOnTerminal = 8;         // at two lines each, about one screen
constexpr std::size_t kSitesInPicture = 4;          // panels that fit a page of paper
constexpr std::size_t kSiteHistogramsOnPage = 200;  // each costs a run of gnuplot

using Sites = std::vector<SiteSummary>;

std::string counts_of(const SiteSummary& site) {
  const std::string most = counted(site.max_count);
  return site.min_count == site.max_count ? most : counted(site.min_count) + "-" + most;
}

bool can_move(const SiteSummary& site) {
  return (site.errors && site.errors->movable_digits > 0) || (site.checks && site.checks->can_move);
}

/// Results from before `has_unjudged` show it only by their kind.
bool is_judged(const SiteSummary& site) {
  if (site.errors) return true;
  return site.checks && !site.checks->has_unjudged && site.kind != JoinKind::user &&
         site.kind != JoinKind::floats;
}

/// `ok` is a claim: that each result is legal, and that the ranks of an allreduce agree.
std::string checks_of(const SiteSummary& site, bool is_finished) {
  if (site.is_wrong()) return "WRONG";
  if (site.do_ranks_differ()) return "DIFFER";
  if (site.errors && site.errors->not_finite) return "inf/NaN";
  // Ranks compare the results of these only in MPI_Finalize.
  const bool is_deferred = site.call.starts_with("MPI_Iallreduce") ||
                           site.call.find("Allreduce_init") != std::string::npos;
  const bool lacks_comparison = is_deferred && !is_finished;
  if (is_judged(site)) return lacks_comparison ? "legal" : "ok";
  const bool is_allreduce = is_deferred || site.call.starts_with("MPI_Allreduce");
  return is_allreduce && !lacks_comparison && site.ranks > 1 ? "alike" : "unchecked";
}

/// Explains only the words that the table has.
std::string key_to_checks(const ObserveResult& result) {
  std::string key = "check: legal, and alike on all ranks";
  for (const auto& [word, meaning] :
       {std::pair("alike", "the ranks agree, but the value was not checked"),
        {"legal", "the ranks were not compared"},
        {"unchecked", "nothing tells a wrong result"}}) {
    const auto has_word = [&, wanted = word](const SiteSummary& site) {
      return checks_of(site, !result.is_unfinished) == wanted;
    };
    if (std::ranges::any_of(result.seen.sites, has_word))
      key += fmt::format("; {}: {}", word, meaning);
  }
  return key;
}

/// Stands where a sum of floats has its condition number.
std::string kind_text(JoinKind kind) {
  constexpr std::array kTexts{"product", "wide", "min/max", "integer", "user op"};
  return kTexts[static_cast<std::size_t>(kind)];
}

Table sites_table(const ObserveResult& result, std::size_t most, Shown shown) {
  const Sites& sites = result.seen.sites;
  std::vector<CallStack> stacks;
  std::ranges::transform(sites, std::back_inserter(stacks), &SiteSummary::stack);
  Table table{"Sites, the worst first",
              {{"site", "calls", "count", "ulps", "cond", "moves", "check"}},
              shown,
              short_stacks(stacks)};
  for (const SiteSummary& site : std::span(sites).first(std::min(most, sites.size()))) {
    Row row{site.id + " " + replaced(site.call, "MPI_", ""), counted(site.calls), counts_of(site)};
    if (const auto& errors = site.errors) {
      row.insert(row.end(), {brief(errors->max_ulps), brief(errors->condition),
                             fmt::format("{:g}", std::ceil(10 * errors->movable_digits) / 10)});
    } else {
      const bool has_ulps = site.kind == JoinKind::wide && site.checks && site.checks->max_ulps > 0;
      row.insert(row.end(), {has_ulps ? brief(site.checks->max_ulps) : "", kind_text(site.kind),
                             can_move(site) ? "some" : "0"});
    }
    row.push_back(checks_of(site, !result.is_unfinished));
    table.rows.push_back(std::move(row));
  }
  return table;
}

Row data_row(const SiteSummary& site, bool is_finished) {
  Row row{site.id, site.call, std::to_string(site.calls), std::to_string(site.max_count)};
  if (const auto& errors = site.errors) {
    for (const double figure : {errors->max_ulps, errors->condition, errors->movable_digits})
      row.push_back(fmt::format("{}", figure));
  }
  row.resize(7);
  row.push_back(checks_of(site, is_finished));
  row.push_back(stack_text(site.stack));
  return row;
}

Chart::Panel histogram_of(const SiteErrors& errors, std::string caption) {
  const std::vector<std::uint64_t>& bins = errors.histogram;
  Chart::Panel panel{
      std::move(caption), {"error, up to (ulps)"}, {"share (%)"}, {{"", 2, Curve::Style::bars}}};
  Wide total = 0;
  for (const std::uint64_t bin : bins) total += bin;
  const std::size_t width = std::max<std::size_t>(bins.size(), 7);
  for (std::size_t bin = 0; bin < width; ++bin) {
    const auto x = static_cast<double>(bin);
    // A bin that is not empty is drawn at least 0.5% high, so that a rare error can be seen.
    const Wide share =
        bin < bins.size() && bins[bin] > 0 ? std::max(0.5L, 100.0L * bins[bin] / total) : 0;
    panel.curves[0].points.push_back({x, static_cast<double>(share)});
    if (bin % (1 + width / 9) != 0) continue;
    panel.x.ticks.emplace_back(x, bin == 0 ? "0" : brief(std::exp2(x - 2)));
  }
  return panel;
}

Section section_of(const SiteSummary& site, bool has_picture) {
  Section section{fmt::format("{} at site {}", site.call, site.id), {}};
  if (site.errors) {
    const WorstSum& worst = site.errors->worst;
    section.facts.push_back(
        {"worst sum", fmt::format("element {} of call {}: {} for an exact {}", worst.element,
                                  worst.call, worst.result, worst.exact)});
    if (has_picture)
      section.figures.emplace_back(Chart{"", {histogram_of(*site.errors, "")}, true});
  }
  std::ranges::move(stack_facts(site.stack), std::back_inserter(section.facts));
  return section;
}

/// The command `observe` exits with its program's status, and not with this one.
Verdict verdict_of(const ObserveResult& result) {
  const Sites& sites = result.seen.sites;
  if (sites.empty() && result.seen.wrong_results.empty()) {
    return {Status::inconclusive,
            "Nothing was measured: the program made no floating-point sum that is covered."};
  }
  std::size_t wrong = result.seen.wrong_results.size();
  std::size_t split = 0;
  std::size_t movable = 0;
  for (const SiteSummary& site : sites) {
    if (site.errors && site.errors->beyond_rounding) ++wrong;
    if (site.do_ranks_differ()) ++split;
    if (can_move(site)) ++movable;
  }
  std::string defects;
  if (wrong > 0) {
    defects += fmt::format(
        "WRONG: at {} the library gave a {} that no order gives. That is a bug, not rounding. ",
        counted(wrong, "site"), result.seen.wrong_results.empty() ? "sum" : "result");
  }
  if (split > 0) {
    defects += fmt::format("DIFFER: at {} the ranks got different bits, which MPI forbids. ",
                           counted(split, "site"));
  }
  if (std::ranges::any_of(sites, [](const SiteSummary& site) {
        return site.kind == JoinKind::user && site.do_ranks_differ();
      }))
    defects += "A user's op does that too if it is declared commutative, but is not to the bit. ";
  if (split > 0 && result.seen.conditions && result.seen.conditions->has_own_rounding)
    defects += "The program sets a rounding mode; ranks that differ in it can cause that. ";
  if (!defects.empty()) return {Status::finding, defects + "Try redscope selftest."};
  if (result.seen.is_rebuilt) return rebuilt_verdict(result.seen);
  if (movable > 0) {
    const auto moves_no_sum = [](const SiteSummary& site) {
      return site.checks && site.checks->can_move;
    };
    return {Status::fine, fmt::format("Order may move the {} at {} of {}. redscope vary shows "
                                      "whether that reaches the output.",
                                      std::ranges::any_of(sites, moves_no_sum) ? "results" : "sums",
                                      counted(movable), counted(sites.size(), "site"))};
  }
  if (std::ranges::none_of(sites, [](const SiteSummary& site) { return site.ranks > 2; }) ||
      (!result.seen.has_many_orders() && std::ranges::any_of(sites, &SiteSummary::can_round))) {
    return {Status::inconclusive,
            "No sum ran on more than two ranks, which have only one order; this says nothing of "
            "more ranks."};
  }
  if (can_any_round(result.seen.uncovered)) {
    return {Status::inconclusive,
            "No order moves the sums that were measured, but others were not covered."};
  }
  return {Status::fine, "No order moves the sums that were measured."};
}

}  // namespace

Report report_of(const ObserveResult& result) {
  const Sites& sites = result.seen.sites;
  Report report;
  report.title = "Reductions of " + program_text(result.run);
  report.data = {{"site", "call", "calls", "max_count", "max_ulps", "condition", "movable_digits",
                  "check", "stack"}};
  Chart overview{report.title, {}, true};
  for (const SiteSummary& site : sites) {
    report.data.push_back(data_row(site, !result.is_unfinished));
    report.sections.push_back(section_of(site, report.sections.size() < kSiteHistogramsOnPage));
    if (!site.errors || overview.panels.size() == kSitesInPicture) continue;
    overview.panels.push_back(histogram_of(
        *site.errors, fmt::format("{} {:.70}", site.id, printable(short_stacks({site.stack})[0]))));
  }
  report.facts.push_back(
      {"measured", fmt::format("{} at {}", counted(result.seen.covered_calls(), "call"),
                               counted(sites.size(), "site"))});
  for (const auto& [site, call, got, expected] : result.seen.wrong_results) {
    report.facts.push_back(
        {"WRONG", fmt::format("{} gave {} for {} in call {} of site {}: {}", site.call, got,
                              expected, call, site.id, short_stacks({site.stack})[0])});
  }
  note_gaps(result, report);
  report.verdict = unless_unfinished(result, verdict_of(result));
  if (sites.empty()) return report;

  report.facts.push_back({"columns",
                          "ulps: largest error against the exact sum; cond: largest condition "
                          "number; moves: a bound on the "
                          "last digits that order can move; " +
                              key_to_checks(result)});
  report.tables = {sites_table(result, kSitesOnTerminal, Shown::on_terminal),
                   sites_table(result, sites.size(), Shown::on_page)};
  if (sites.size() > kSitesOnTerminal) {
    report.facts.push_back(
        {"shown",
         fmt::format("the worst {}; --plot FILE.html or FILE.csv lists all", kSitesOnTerminal),
         Shown::on_terminal});
  }
  if (!overview.panels.empty()) report.figures.emplace_back(std::move(overview));
  return report;
}

}  // namespace redscope
