#include "plots/kinds/origin_report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "plots/kinds/sites.hpp"
#include "plots/wording.hpp"
#include "support/characters.hpp"

namespace redscope {
namespace {

constexpr std::size_t kCandidatesOnTerminal = 3;
constexpr std::size_t kSumsOnTerminal = 6;
constexpr std::size_t kWritesOnTerminal = 3;  // a longer history is shortened

/// Such as "rod.c:31 in step".
std::string statement_name(const SourcePlace& place) {
  const std::string function = bare_name(place.function);
  return file_and_line(place) + (function.empty() ? "" : " in " + function);
}

std::string own_run(const Origin& origin) {
  return origin.run.empty() ? "this run" : "the run " + origin.run;
}

std::string other_run(const Origin& origin) {
  return origin.other_run.empty() ? "the other run" : "the run " + origin.other_run;
}

/// A line of source as an editor shows it.
std::string without_tabs(const std::string& line) {
  constexpr std::size_t kTabStop = 8;
  std::string text;
  for (const char c : line) {
    if (c == '\t') {
      text.append(kTabStop - text_width(text) % kTabStop, ' ');
    } else if (c != '\r') {
      text += c;
    }
  }
  return text;
}

std::string statement_text(const SourcePlace& place) {
  return std::string(trim(replaced(place.text, "\t", " ")));
}

/// As floats if both are, which then have fewer digits.
std::string value_against(double value, std::optional<double> other, const Origin& origin) {
  const auto is_float = [](double x) { return std::isnan(x) || round_to(FloatType::f32, x) == x; };
  const FloatType type =
      is_float(value) && is_float(other.value_or(0)) ? FloatType::f32 : FloatType::f64;
  if (!other) return shortest(value, type);
  return fmt::format("{}, against {} {}", shortest(value, type), shortest(*other, type),
                     origin.other_run.empty() ? "in the other run" : origin.other_run);
}

/// The reductions between a write and the use at `origin`, if they are on one rank.
std::uint64_t reductions_since(const Handover& write, const Origin& origin) {
  const std::uint64_t before = write.reductions_before.value_or(origin.reductions_before);
  return write.rank == origin.rank && before < origin.reductions_before
             ? origin.reductions_before - before
             : 0;
}

/// Such as ", 750 statements and 2 reductions ago"; empty if that is not known. A terminal gets
/// only the larger unit.
std::string age_text(const Handover& write, const Origin& origin, Shown shown) {
  std::vector<std::string> spans;
  const std::uint64_t statements = write.statements_ago.value_or(0);
  const std::uint64_t reductions = reductions_since(write, origin);
  if (statements > 0 && (reductions == 0 || shown == Shown::on_page))
    spans.push_back(counted(statements, "statement"));
  if (reductions > 0) spans.push_back(counted(reductions, "reduction"));
  if (!spans.empty()) return fmt::format(", {} ago", joined(spans, " and "));
  return write.statements_ago ? ", just before" : "";
}

std::string stale_halo_text(const Origin& origin) {
  std::string since = "its sender computed the right value";
  if (origin.operand) {
    const std::vector<Handover>& history = origin.operand->history;
    const auto receive = std::ranges::find(history, Handover::Kind::received, &Handover::kind);
    if (receive != history.end() && receive->place.line > 0) {
      since = fmt::format("the receive at {}{}; its sender has computed the right value meanwhile",
                          file_and_line(receive->place),
                          age_text(*receive, origin, Shown::on_terminal));
    }
  }
  return "is a halo that was not exchanged since " + since;
}

bool is_of_operand(Symptom symptom) { return symptom < Symptom::narrowed; }

/// A sentence without its subject, which is the operand or else the statement.
std::string predicate_of(Symptom symptom, const Origin& origin) {
  const std::string other = other_run(origin);
  switch (symptom) {
    case Symptom::stale_halo: return stale_halo_text(origin);
    case Symptom::not_awaited: return "was read before its receive was waited for";
    case Symptom::not_exchanged: return "did not come from the rank that computed the right value";
    case Symptom::never_set:
      return fmt::format("is memory that no traced statement or receive set; in {}, one did",
                         other);
    case Symptom::other_thread:
      return "was written by another thread, where this thread had its own";
    case Symptom::one_per_rank: return "differs between ranks, and was one number in " + other;
    case Symptom::unfinished_sum:
      return "is a sum, minimum or maximum of other terms than in " + other;
    case Symptom::narrowed: return "rounds a double to a float";
    case Symptom::only_here: return "never runs in " + other;
    case Symptom::more_visits:
      return fmt::format("runs {} in {}, but {} in {}, and there never on these operands",
                         counted(origin.visits, "time"), own_run(origin),
                         counted(origin.other_visits, "time"), other);
  }
  return "";
}

/// A sentence for each, with a space before it.
std::string symptoms_text(const Origin& origin) {
  std::string operand = origin.operand && !origin.operand->name.empty()
                            ? "The operand `" + origin.operand->name + "`"
                            : "A value there";
  std::string text;
  for (const Symptom symptom : origin.symptoms) {
    const std::string subject =
        is_of_operand(symptom) ? std::exchange(operand, "That value") : "The statement";
    text += fmt::format(" {} {}.", subject, predicate_of(symptom, origin));
  }
  return text;
}

/// `later` is the write after it, or stands for the use. A rank or thread is named as it changes.
std::string write_text(const Handover& write, const Handover& later) {
  constexpr std::array kVerbs{"computed", "set to a constant", "copied",
                              "received", "reduced",           "still to come from the receive"};
  std::string text = kVerbs[static_cast<std::size_t>(write.kind)];
  if (write.place.line > 0) text += " at " + file_and_line(write.place);
  if (write.rank != later.rank) text += fmt::format(" on rank {}", write.rank);
  if (write.thread != (write.rank == later.rank ? later.thread : 0))
    text += fmt::format(" by thread {}", write.thread);
  if (write.visit > 0) text += ", visit " + counted(write.visit);
  return text;
}

/// `use` is null for the other run's. A terminal gets the ends of a long history, and its receive.
void add_history(const std::string& label, const std::vector<Handover>& history, const Origin* use,
                 std::vector<Fact>& facts) {
  const auto receive = std::ranges::find(history, Handover::Kind::received, &Handover::kind);
  for (const Shown shown : {Shown::on_terminal, Shown::on_page}) {
    Handover later;
    later.rank = use != nullptr ? use->rank : 0;
    later.thread = use != nullptr ? use->thread : 0;
    bool has_skipped = false;
    for (auto write = history.begin(); write != history.end(); ++write) {
      const bool is_latest = write == history.begin();
      if (shown == Shown::on_terminal && history.size() > kWritesOnTerminal && !is_latest &&
          write != receive && write + 1 != history.end()) {
        has_skipped = true;
        continue;
      }
      std::string text = is_latest ? "" : std::exchange(has_skipped, false) ? "← … ← " : "← ";
      text += write_text(*write, later);
      if (use != nullptr && (shown == Shown::on_page || is_latest || write == receive))
        text += age_text(*write, *use, shown);
      if (shown == Shown::on_page && !write->place.text.empty())
        text += ": " + statement_text(write->place);
      facts.push_back({is_latest ? label : "", text, shown});
      later = *write;
    }
  }
}

void add_operand(const WrongOperand& operand, const Origin& origin, std::vector<Fact>& facts) {
  facts.push_back({"operand", (operand.name.empty() ? "" : operand.name + " = ") +
                                  value_against(operand.value, operand.other, origin)});
  if (operand.history.empty()) facts.push_back({"it was", "written by no traced statement"});
  add_history("it was", operand.history, &origin, facts);
  constexpr std::size_t kWidestLabel = 11;
  const bool fits = !origin.other_run.empty() && text_width(origin.other_run) <= kWidestLabel;
  add_history(fits ? origin.other_run : "other run", operand.other_history, nullptr, facts);
}

std::string when_text(const Origin& origin) {
  std::vector<std::string> parts;
  if (origin.visit > 0) parts.push_back("visit " + counted(origin.visit));
  for (const auto& [variable, value] : origin.indices)
    parts.push_back(fmt::format("{} = {}", variable, value));
  return joined(parts, ", ");
}

std::string reductions_text(const Origin& origin) {
  if (origin.reductions_before == 0) return "no reduction";
  std::string count = counted(origin.reductions_before, "reduction");
  if (!origin.last_reduction) return count;
  return fmt::format("{}, {}at {}", count, origin.reductions_before > 1 ? "the last " : "",
                     statement_name(*origin.last_reduction));
}

std::vector<Fact> facts_of(const Origin& origin) {
  std::vector<Fact> facts;
  if (!origin.stack.empty()) facts.push_back({"in", short_stacks({origin.stack})[0]});
  facts.push_back({"on", fmt::format("rank {}, thread {}, of {}", origin.rank, origin.thread,
                                     own_run(origin))});
  if (const std::string when = when_text(origin); !when.empty()) facts.push_back({"when", when});
  facts.push_back({"after", reductions_text(origin)});
  if (origin.operand) add_operand(*origin.operand, origin, facts);
  facts.push_back({"result", value_against(origin.result, origin.other_result, origin),
                   origin.operand ? Shown::on_page : Shown::everywhere});
  if (origin.descendants > 0)
    facts.push_back({"spreads to", counted(origin.descendants, "recorded result")});
  return facts;
}

/// A page shows the statement among its neighbours, and a terminal alone.
std::vector<SourceLine> source_of(const Origin& origin) {
  std::vector<SourceLine> lines;
  for (const std::string& text : origin.context) {
    const std::uint64_t number = origin.first_line + lines.size();
    lines.push_back({number, without_tabs(text), number == origin.place.line, Shown::on_page});
  }
  if (!origin.place.text.empty()) {
    lines.push_back({origin.place.line, statement_text(origin.place), true,
                     lines.empty() ? Shown::everywhere : Shown::on_terminal});
  }
  return lines;
}

Section section_of(const char* title, const Origin& origin) {
  return {.title = fmt::format("{}: {}", title, statement_name(origin.place)),
          .facts = facts_of(origin),
          .source = source_of(origin)};
}

std::string candidate_line(const Origin& origin) {
  std::string text = statement_name(origin.place);
  if (origin.operand && !origin.operand->name.empty()) text += ", reading " + origin.operand->name;
  if (origin.descendants > 0) text += "; spreads to " + counted(origin.descendants);
  return text;
}

Section candidate_section(const Origin& origin) {
  Section section = section_of("Another candidate", origin);
  if (!origin.symptoms.empty()) section.paragraphs = {symptoms_text(origin).substr(1)};
  section.shown = Shown::on_page;
  return section;
}

/// Scales the statements for their axis, labels the shares, and marks the origin.
Chart::Panel spread_panel(std::string caption, std::vector<Curve> curves,
                          const TraceResult& trace) {
  double most = 0;
  double least_share = 0.1;
  for (const Curve& curve : curves) {
    for (const Curve::Point& point : curve.points) {
      most = std::max(most, point.x);
      if (point.y > 0) least_share = std::min(least_share, point.y);
    }
  }
  Axis shares{"share of the results", true};
  constexpr int kMostDecades = 12;
  const int decades = std::min(static_cast<int>(std::ceil(-std::log10(least_share))), kMostDecades);
  for (int decade = 0; decade <= decades; ++decade) {
    shares.ticks.emplace_back(
        std::pow(10.0, -decade),
        fmt::format("{:.{}f}%", std::pow(10.0, 2 - decade), std::max(decade - 2, 0)));
  }
  if (trace.origin_at && !trace.origins.empty()) {
    curves.push_back({"",
                      0,
                      Curve::Style::dashed,
                      {{*trace.origin_at, 1}, {*trace.origin_at, shares.ticks.back().first}},
                      file_and_line(trace.origins[0].place)});
  }
  const auto [unit, words] = most >= 1e10  ? std::pair(1e9, "billions of ")
                             : most >= 1e6 ? std::pair(1e6, "millions of ")
                             : most >= 1e4 ? std::pair(1e3, "thousands of ")
                                           : std::pair(1.0, "");
  for (Curve& curve : curves) {
    for (Curve::Point& point : curve.points) point.x /= unit;
  }
  const std::string run = trace.spread_run.empty() ? "" : " in the run " + trace.spread_run;
  return {
      std::move(caption), {fmt::format("{}statements{}", words, run)}, shares, std::move(curves)};
}

Chart spread_chart(const std::string& title, const TraceResult& trace) {
  const auto style_for = [](std::size_t points) {
    return points > 40 ? Curve::Style::line : Curve::Style::line_and_points;
  };
  Curve at_all{"differ at all", 2, style_for(trace.spread.size())};
  Curve widely{"differ in the first eight digits", 4, at_all.style};
  for (const auto& [at, any_share, wide_share] : trace.spread) {
    at_all.points.push_back({at, any_share});
    widely.points.push_back({at, wide_share});
  }
  Curve descent{"", 5, style_for(trace.descent.size())};
  if (!trace.origins.empty()) {
    descent.name = "differ because of " + file_and_line(trace.origins[0].place);
    for (const auto& [at, share] : trace.descent) descent.points.push_back({at, share});
  }
  Chart chart{title, {}};
  const bool has_both = !at_all.points.empty() && !descent.points.empty();
  if (!at_all.points.empty())
    chart.panels.push_back(
        spread_panel(has_both ? "The whole run, from a sample" : "", {at_all, widely}, trace));
  if (!descent.points.empty())
    chart.panels.push_back(spread_panel(has_both ? "The recorded stretch" : "", {descent}, trace));
  return chart;
}

void add_origins(const std::vector<Origin>& origins, Report& report) {
  Section first = section_of("Where the runs part", origins[0]);
  for (std::size_t i = 1; i < origins.size() && i <= kCandidatesOnTerminal; ++i)
    first.facts.push_back(
        {i == 1 ? "candidates" : "", candidate_line(origins[i]), Shown::on_terminal});
  report.leads.push_back(std::move(first));
  for (std::size_t i = 1; i < origins.size(); ++i)
    report.leads.push_back(candidate_section(origins[i]));
  report.facts_title = "Where the results differ";
  report.figures_on_terminal = false;
  if (!origins[0].stack.empty()) {
    report.sections.push_back(
        {"The stack of " + file_and_line(origins[0].place), stack_facts(origins[0].stack)});
  }
}

void add_sums(const std::vector<SourcePlace>& sums, Report& report) {
  for (std::size_t i = 0; i < sums.size(); ++i) {
    const std::string text = statement_text(sums[i]);
    report.facts.push_back({i == 0 ? "enters at" : "",
                            statement_name(sums[i]) + (text.empty() ? "" : ": " + text),
                            i < kSumsOnTerminal ? Shown::everywhere : Shown::on_page});
  }
  if (sums.size() > kSumsOnTerminal) {
    report.facts.push_back({"", fmt::format("and {} more", counted(sums.size() - kSumsOnTerminal)),
                            Shown::on_terminal});
  }
}

}  // namespace

std::string file_and_line(const SourcePlace& place) {
  return fmt::format("{}:{}", place.file.substr(place.file.rfind('/') + 1), place.line);
}

std::string trace_text(const TraceResult& trace) {
  if (!trace.origins.empty()) {
    const Origin& first = trace.origins[0];
    return fmt::format("The runs part at {}.{}", statement_name(first.place), symptoms_text(first));
  }
  switch (trace.outcome) {
    case TraceResult::Outcome::rounding: {
      std::vector<std::string> places;
      std::ranges::transform(trace.sums, std::back_inserter(places), file_and_line);
      return "In what the trace compared, whatever lasts is within rounding" +
             (places.empty() ? "." : fmt::format(", which enters at {}.", some_of(places)));
    }
    case TraceResult::Outcome::unsure:
      return "The trace finds no statement that is at fault for certain.";
    case TraceResult::Outcome::too_little:
      return "The runs share too few statements for the trace to compare them.";
    case TraceResult::Outcome::vanished:
      return "The difference does not show in the runs that the trace recorded.";
    case TraceResult::Outcome::run_failed:
      return "A run that recorded statements failed, so the trace is not whole.";
    case TraceResult::Outcome::not_reached:
      return "The difference starts before the earliest stretch that the trace could follow it to. "
             "Try a smaller problem, or more --trace-memory.";
    case TraceResult::Outcome::origin:
    case TraceResult::Outcome::no_origin: break;
  }
  return "The trace finds no floating-point statement that starts the difference. Look at "
         "integers, at the input, and at code that was built without --trace.";
}

void describe_trace(const TraceResult& trace, Report& report) {
  const bool has_origin = !trace.origins.empty();
  if (has_origin) add_origins(trace.origins, report);
  add_sums(trace.sums, report);
  report.facts.push_back(
      {"traced",
       fmt::format("{}, of which {} compared, in {}", counted(trace.statements, "statement"),
                   counted(trace.compared), counted(trace.runs, "run")),
       has_origin ? Shown::on_page : Shown::everywhere});
  const Chart chart = spread_chart(report.title, trace);
  if (chart.panels.empty()) return;
  if (has_origin) {
    report.figures.insert(report.figures.begin(), chart);
    report.leads.insert(report.leads.begin() + 1, {.title = "How the difference spreads",
                                                   .facts = {},
                                                   .figures = {chart},
                                                   .shown = Shown::on_page});
  } else {
    if (report.figures.empty()) report.figures.emplace_back(chart);
    report.sections.push_back({"How the difference spreads", {}, {chart}});
  }
}

}  // namespace redscope
