#include "plots/kinds/sites.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>

#include "plots/wording.hpp"

namespace redscope {
namespace {

constexpr std::size_t kInnerFrames = 3;         // about what fits on one line
constexpr std::size_t kInexactSitesShown = 20;  // about one screen

std::string file_name(const std::string& path) { return path.substr(path.rfind('/') + 1); }

std::string place_of(const Frame& frame) {
  return frame.line > 0 ? fmt::format("{}:{}", file_name(frame.file), frame.line)
                        : fmt::format("{}+{:#x}", file_name(frame.module), frame.offset);
}

std::vector<std::string> frame_texts(const CallStack& stack) {
  std::vector<std::string> texts;
  for (const Frame& frame : stack) {
    const std::string name = bare_name(frame.function);
    texts.push_back(name.empty() ? place_of(frame) : fmt::format("{} ({})", name, place_of(frame)));
  }
  return texts;
}

/// For each stack, the most inner frames that it shares with a different one. That one is its
/// neighbour in sorted order.
std::vector<std::size_t> most_shared_frames(const std::vector<std::vector<std::string>>& stacks) {
  std::map<std::vector<std::string>, std::size_t> shared;
  for (const auto& stack : stacks) shared.try_emplace(stack);
  for (auto next = shared.begin(), last = next; next != shared.end(); last = next++) {
    if (next == last) continue;
    next->second = static_cast<std::size_t>(std::ranges::mismatch(next->first, last->first).in1 -
                                            next->first.begin());
    last->second = std::max(last->second, next->second);
  }
  std::vector<std::size_t> most;
  most.reserve(stacks.size());
  for (const auto& stack : stacks) most.push_back(shared.at(stack));
  return most;
}

/// One place in the source is several sites if the compiler has copied it, as in an unrolled loop.
std::vector<InexactCalls> merged_by_source(const std::vector<InexactCalls>& sites) {
  std::vector<InexactCalls> merged;
  std::map<std::array<std::string, 3>, std::size_t> places;
  for (const InexactCalls& site : sites) {
    const auto [place, is_new] =
        places.try_emplace({stack_text(site.stack), site.call, site.reason}, merged.size());
    if (is_new) {
      merged.push_back(site);
    } else {
      merged[place->second].calls += site.calls;
    }
  }
  std::ranges::stable_sort(merged, std::greater{}, &InexactCalls::calls);
  return merged;
}

}  // namespace

std::string bare_name(const std::string& function) {
  std::string name;
  int depth = 0;
  for (const char c : replaced(function, "(anonymous namespace)::", "")) {
    if (c == '(' || c == '<') ++depth;
    if (depth == 0) name += c;
    if ((c == ')' || c == '>') && depth > 0) --depth;
  }
  // GCC's copies, such as solve._omp_fn.0, and the procedures of Fortran's modules.
  for (const char* suffix : {" [clone ", "._omp_fn."}) name = name.substr(0, name.find(suffix));
  if (const std::size_t at = name.find("_MOD_"); name.starts_with("__") && at != std::string::npos)
    name.erase(0, at + 5);
  if (name.ends_with(" const")) name.erase(name.rfind(' '));
  return name.find("operator") == std::string::npos ? name.substr(name.rfind(' ') + 1) : name;
}

std::string stack_text(const CallStack& stack) { return joined(frame_texts(stack), " < "); }

std::vector<std::string> short_stacks(const std::vector<CallStack>& sites) {
  std::vector<std::vector<std::string>> stacks;
  std::ranges::transform(sites, std::back_inserter(stacks), frame_texts);
  const std::vector<std::size_t> shared = most_shared_frames(stacks);
  std::vector<std::string> texts;
  for (std::size_t site = 0; site < sites.size(); ++site) {
    const std::vector<std::string>& stack = stacks[site];
    const std::size_t telling = shared[site];
    const CallStack& frames = sites[site];
    const auto name_of = [](const Frame& frame) { return bare_name(frame.function); };
    const bool has_names =
        std::ranges::any_of(frames, [&](const Frame& frame) { return !name_of(frame).empty(); });
    std::vector<std::string> shown;
    for (std::size_t i = 0; i < stack.size(); ++i) {
      const bool is_telling =
          i == telling && (i > 0 || (sites.size() > 1 && name_of(frames[i]).empty()));
      if (!is_telling &&
          (shown.size() >= kInnerFrames || (has_names && name_of(frames[i]).empty())))
        continue;
      const bool needs_place = !has_names || is_telling || frames[i].line > 0;
      shown.push_back(needs_place ? stack[i] : name_of(frames[i]));
    }
    texts.push_back(stack.empty() ? "calls whose stacks were not kept" : joined(shown, " ← "));
  }
  return texts;
}

std::vector<Fact> stack_facts(const CallStack& stack) {
  std::vector<Fact> facts;
  for (const Frame& frame : stack) {
    const std::string where =
        frame.line > 0 ? fmt::format("{}:{}", frame.file, frame.line) : place_of(frame);
    facts.push_back({facts.empty() ? "called in" : "from",
                     frame.function.empty() ? where : frame.function + " at " + where});
  }
  return facts;
}

std::string program_text(const RunRecord& run) {
  const auto dashes = std::ranges::find(run.arguments, "--");
  return fmt::format("{} on {}",
                     run.arguments.end() - dashes > 1 ? file_name(dashes[1]) : "a program",
                     counted(run.ranks, "rank"));
}

std::string uncovered_text(const std::vector<UncoveredCalls>& uncovered) {
  std::vector<std::string> texts;
  for (const auto& [call, reason, can_round, calls] : uncovered) {
    if (can_round)
      texts.push_back(fmt::format("{} of {} ({})", counted(calls, "call"), call, reason));
  }
  return joined(texts, "; ");
}

void note_uncovered(const std::vector<UncoveredCalls>& uncovered, Report& report) {
  Wide harmless = 0;
  for (const UncoveredCalls& entry : uncovered) harmless += entry.can_round ? 0 : entry.calls;
  if (harmless > 0) {
    report.facts.push_back({"not covered", counted(harmless, "call") +
                                               " that cannot round (integers, min, max, logic)"});
  }
  if (!can_any_round(uncovered)) return;
  report.notes.push_back("Not covered, though order may move them: " + uncovered_text(uncovered) +
                         ".");
}

std::vector<std::string> inexact_lines(const std::vector<InexactCalls>& entries, std::size_t most) {
  std::vector<InexactCalls> doubts;
  std::vector<InexactCalls> calls;
  for (const InexactCalls& entry : entries) (entry.is_doubt() ? doubts : calls).push_back(entry);
  calls = merged_by_source(calls);
  std::stable_partition(doubts.begin(), doubts.end(),
                        [](const auto& doubt) { return doubt.where.empty(); });
  const std::size_t all = doubts.size() + calls.size();
  // Neither kind crowds out the other.
  doubts.resize(std::min(doubts.size(), most - std::min(calls.size(), most / 2)));
  calls.resize(std::min(calls.size(), most - doubts.size()));

  std::vector<std::string> lines;
  for (const InexactCalls& doubt : doubts)
    lines.push_back(doubt.where.empty() ? doubt.reason : doubt.where + ": " + doubt.reason);
  std::vector<CallStack> stacks;
  for (const InexactCalls& site : calls) stacks.push_back(site.stack);
  const std::vector<std::string> places = short_stacks(stacks);
  for (std::size_t i = 0; i < calls.size(); ++i) {
    lines.push_back(fmt::format("{}: {} of {} ({})", places[i], counted(calls[i].calls, "call"),
                                calls[i].call, calls[i].reason));
  }
  if (lines.size() < all) {
    lines.push_back(
        fmt::format("and {} more; redscope fix --json FILE saves all", all - lines.size()));
  }
  return lines;
}

Verdict rebuilt_verdict(const Observations& seen) {
  const std::string exact =
      "The program was rebuilt, so its sums of floats and doubles across ranks are exact, and no "
      "order moves them.";
  if (seen.inexact.empty()) return {Status::fine, exact};
  return {Status::inconclusive,
          exact + " What is listed as inexact may still depend on the rank count."};
}

Verdict unless_unfinished(const InterposedRun& result, const Verdict& so_far) {
  const Status status = so_far.status == Status::finding ? Status::finding : Status::inconclusive;
  if (result.seen.conditions && result.seen.conditions->was_replay_broken &&
      !result.is_unfinished) {
    return {status,
            "THE REPLAY BROKE: the program left the recorded order of arrivals, so its numbers "
            "are not those of the recorded run. " +
                so_far.text};
  }
  if (!result.is_unfinished) return so_far;
  const std::string ending =
      result.only_rank ? fmt::format("rank {} ended it without MPI_Finalize", *result.only_rank)
                       : "it crashed, was killed or is still going";
  const bool is_empty = result.seen.sites.empty();
  return {status, fmt::format("The run is unfinished: {}. {}", ending,
                              is_empty ? "It has saved no call." : "So far: " + so_far.text)};
}

static void note_progress(const Observations& seen, const SavedProgress& progress, Report& report) {
  if (seen.sites.empty()) return;
  if (const auto last = std::ranges::find(seen.sites, seen.last_site, &SiteSummary::id);
      last != seen.sites.end()) {
    report.facts.push_back({"last call", fmt::format("{} at site {}: {}", last->call, last->id,
                                                     short_stacks({last->stack})[0])});
  }
  const std::string who = progress.ranks.size() == 1 ? fmt::format("rank {}", progress.ranks[0])
                                                     : counted(progress.ranks.size(), "rank");
  const std::string lag =
      progress.seconds > 0
          ? fmt::format("Errors and counts may lack what came after the first {:.2f} s.",
                        progress.seconds)
          : "A site's errors are those of its first call, or of its first wrong one.";
  report.notes.push_back(
      fmt::format("This is what {} had saved: of a long call, only a share. {}", who, lag));
}

void note_gaps(const InterposedRun& result, Report& report) {
  if (result.progress) {
    note_progress(result.seen, *result.progress, report);
  } else if (result.only_rank) {
    report.notes.push_back(
        fmt::format("The run ended without MPI_Finalize, so this is what rank {} had seen: of a "
                    "long call, only its share.",
                    *result.only_rank));
  }
  note_uncovered(result.seen.uncovered, report);
  for (std::string& line : inexact_lines(result.seen.inexact, kInexactSitesShown))
    report.facts.push_back({"inexact", std::move(line)});
}

}  // namespace redscope
