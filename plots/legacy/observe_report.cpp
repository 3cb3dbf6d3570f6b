#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "plots/legacy/sites.hpp"
#include "plots/wording.hpp"

namespace redscope {
namespace {

constexpr std::size_t kSitesOnTerminal = 8;
constexpr std::size_t kSitesInPicture = 4;
constexpr std::size_t kSiteHistogramsOnPage = 200;

std::string figure_of(const Field& number) { return number ? brief(number.number()) : ""; }

std::string counts_of(const Field& site) {
  const auto [least, most] = std::pair(site["min_count"].count(), site["max_count"].count());
  return least == most ? counted(most) : counted(least) + "-" + counted(most);
}

bool ranks_disagree(const Field& site) {
  return site["ranks_agree"] && !site["ranks_agree"].is_true();
}

std::string checks_of(const Field& site) {
  if (site["beyond_rounding"].is_true()) return "WRONG";
  if (ranks_disagree(site)) return "DIFFER";
  return !site["worst"] ? "" : site["not_finite"].is_true() ? "inf/NaN" : "ok";
}

Table sites_table(const std::vector<Field>& sites, std::size_t most, Shown shown) {
  Table table{"Sites, the worst first",
              {{"site", "calls", "count", "ulps", "cond", "moves", "check"}},
              shown,
              short_stacks(sites)};
  for (const Field& site : std::span(sites).first(std::min(most, sites.size()))) {
    const Field movable = site["movable_digits"];
    table.rows.push_back({site["id"].text() + " " + replaced(site["call"].text(), "MPI_", ""),
                          counted(site["calls"].count()), counts_of(site),
                          figure_of(site["max_ulps"]), figure_of(site["condition"]),
                          movable ? fmt::format("{:g}", std::ceil(10 * movable.number()) / 10) : "",
                          checks_of(site)});
  }
  return table;
}

Chart::Panel histogram_of(const Field& site, std::string caption) {
  const std::vector<Field> bins = site["histogram"].items();
  Chart::Panel panel{
      std::move(caption), {"error, up to (ulps)"}, {"share (%)"}, {{"", 2, Curve::Style::bars}}};
  Wide total = 0;
  for (const Field& bin : bins) total += bin.count();
  const std::size_t width = std::max<std::size_t>(bins.size(), 7);
  for (std::size_t bin = 0; bin < width; ++bin) {
    const auto x = static_cast<double>(bin);
    // The rarest error stays in sight.
    const Wide share = bin < bins.size() && bins[bin].count() > 0
                           ? std::max(0.5L, 100 * bins[bin].count() / total)
                           : 0;
    panel.curves[0].points.push_back({x, static_cast<double>(share)});
    if (bin % (1 + width / 9) != 0) continue;
    panel.x.ticks.emplace_back(x, bin == 0 ? "0" : brief(std::exp2(x - 2)));
  }
  return panel;
}

Section section_of(const Field& site, bool has_picture) {
  Section section{fmt::format("{} at site {}", site["call"].text(), site["id"].text()), {}};
  if (const Field worst = site["worst"]) {
    section.facts.push_back(
        {"worst sum", fmt::format("element {} of call {}: {} for an exact {}",
                                  worst["element"].count_digits(), worst["call"].count_digits(),
                                  worst["result"].number(), worst["exact"].number())});
    if (has_picture) section.figures.emplace_back(Chart{"", {histogram_of(site, "")}, true});
  }
  std::ranges::move(stack_facts(site), std::back_inserter(section.facts));
  return section;
}

std::string verdict_on(const std::vector<Field>& sites, bool has_gaps) {
  if (sites.empty())
    return "Nothing was measured: the program made no floating-point sum that is covered.";
  const auto sites_that = [&](auto holds) {
    return static_cast<Wide>(std::ranges::count_if(sites, holds));
  };
  std::string defects;
  if (const Wide wrong =
          sites_that([](const Field& site) { return site["beyond_rounding"].is_true(); });
      wrong > 0) {
    defects += fmt::format(
        "WRONG: at {} the library gave a sum that no order gives. That is a bug, not rounding. ",
        counted(wrong, "site"));
  }
  if (const Wide split = sites_that(ranks_disagree); split > 0) {
    defects += fmt::format("DIFFER: at {} the ranks got different bits, which MPI forbids. ",
                           counted(split, "site"));
  }
  if (!defects.empty()) return defects + "Try redscope selftest.";
  const Wide movable = sites_that([](const Field& site) {
    return site["movable_digits"] && site["movable_digits"].number() > 0;
  });
  if (movable > 0) {
    return fmt::format(
        "Order may move the sums at {} of {}. redscope vary shows whether that reaches the output.",
        counted(movable), counted(static_cast<Wide>(sites.size()), "site"));
  }
  const bool is_small =
      std::ranges::all_of(sites, [](const Field& site) { return site["ranks"].count() <= 2; });
  if (is_small)
    return "No sum ran on more than two ranks, which have only one order; this says nothing of "
           "more ranks.";
  return fmt::format("No order moves the sums that were measured{}.",
                     has_gaps ? ", but others were not covered" : "");
}

}  // namespace

Report observe_report(const Field& document) {
  const std::vector<Field> sites = document["sites"].items();
  Report report;
  report.title = "Reductions of " + program_text(document);
  report.data = {{"site", "call", "calls", "max_count", "max_ulps", "condition", "movable_digits",
                  "check", "stack"}};
  const auto in_full = [](const Field& number) {
    return number ? fmt::format("{}", number.number()) : "";
  };
  Wide calls = 0;
  Chart overview{report.title, {}, true};
  for (const Field& site : sites) {
    calls += site["calls"].count();
    const std::vector<std::string> frames = frame_texts(site);
    report.data.push_back({site["id"].text(), site["call"].text(), site["calls"].count_digits(),
                           site["max_count"].count_digits(), in_full(site["max_ulps"]),
                           in_full(site["condition"]), in_full(site["movable_digits"]),
                           checks_of(site), joined(frames, " < ")});
    report.sections.push_back(section_of(site, report.sections.size() < kSiteHistogramsOnPage));
    if (!site["worst"] || overview.panels.size() == kSitesInPicture) continue;
    overview.panels.push_back(
        histogram_of(site, fmt::format("{} {:.70}", site["id"].text(), short_stacks({site})[0])));
  }
  report.facts.push_back(
      {"measured", fmt::format("{} at {}", counted(calls, "call"),
                               counted(static_cast<Wide>(sites.size()), "site"))});
  const bool has_gaps = note_gaps(document, report);
  report.verdict.text = verdict_on(sites, has_gaps);
  if (sites.empty()) return report;

  report.facts.push_back({"columns",
                          "ulps: largest error against the exact sum; cond: largest condition "
                          "number; moves: a bound on the "
                          "last digits that order can move; check: legal, and alike on all ranks"});
  report.tables = {sites_table(sites, kSitesOnTerminal, Shown::on_terminal),
                   sites_table(sites, sites.size(), Shown::on_page)};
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
