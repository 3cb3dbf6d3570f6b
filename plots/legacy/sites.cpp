#include "plots/legacy/sites.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "plots/wording.hpp"

namespace redscope {
namespace {

constexpr std::size_t kInnerFrames = 3;

std::string file_name(const std::string& path) { return path.substr(path.rfind('/') + 1); }

/// Without its result type, parameters and template arguments.
std::string bare_name(const std::string& function) {
  std::string name;
  int depth = 0;
  for (const char c : replaced(function, "(anonymous namespace)::", "")) {
    if (c == '(' || c == '<') ++depth;
    if (depth == 0) name += c;
    if ((c == ')' || c == '>') && depth > 0) --depth;
  }
  if (name.ends_with(" const")) name.erase(name.rfind(' '));
  return name.find("operator") == std::string::npos ? name.substr(name.rfind(' ') + 1) : name;
}

std::string place_of(const Field& frame) {
  if (frame["line"].count() > 0)
    return file_name(frame["file"].text()) + ":" + frame["line"].count_digits();
  return fmt::format("{}+{:#x}", file_name(frame["module"].text()),
                     static_cast<std::uint64_t>(frame["offset"].count()));
}

}  // namespace

std::vector<std::string> frame_texts(const Field& site) {
  std::vector<std::string> texts;
  for (const Field& frame : site["stack"].items()) {
    const std::string name = bare_name(frame["function"].text());
    texts.push_back(name.empty() ? place_of(frame) : fmt::format("{} ({})", name, place_of(frame)));
  }
  return texts;
}

std::vector<std::string> short_stacks(const std::vector<Field>& sites) {
  std::vector<std::vector<std::string>> stacks;
  std::ranges::transform(sites, std::back_inserter(stacks), frame_texts);
  std::vector<std::string> texts;
  for (std::size_t site = 0; site < sites.size(); ++site) {
    const std::vector<std::string>& stack = stacks[site];
    std::size_t telling = 0;
    for (const auto& other : stacks) {
      if (other == stack) continue;
      telling = std::max(telling, static_cast<std::size_t>(std::ranges::mismatch(stack, other).in1 -
                                                           stack.begin()));
    }
    const std::vector<Field> frames = sites[site]["stack"].items();
    const auto name_of = [](const Field& frame) { return bare_name(frame["function"].text()); };
    const bool has_names =
        std::ranges::any_of(frames, [&](const Field& frame) { return !name_of(frame).empty(); });
    std::vector<std::string> shown;
    for (std::size_t i = 0; i < stack.size(); ++i) {
      const bool is_telling =
          i == telling && (i > 0 || (sites.size() > 1 && name_of(frames[i]).empty()));
      if (!is_telling &&
          (shown.size() >= kInnerFrames || (has_names && name_of(frames[i]).empty())))
        continue;
      const bool needs_place = !has_names || is_telling || frames[i]["line"].count() > 0;
      shown.push_back(needs_place ? stack[i] : name_of(frames[i]));
    }
    texts.push_back(stack.empty() ? "calls whose stacks were not kept" : joined(shown, " ← "));
  }
  return texts;
}

std::vector<Fact> stack_facts(const Field& site) {
  std::vector<Fact> facts;
  for (const Field& frame : site["stack"].items()) {
    const std::string where = frame["line"].count() > 0
                                  ? frame["file"].text() + ":" + frame["line"].count_digits()
                                  : place_of(frame);
    const std::string function = frame["function"].text();
    facts.push_back({facts.empty() ? "called in" : "from",
                     function.empty() ? where : function + " at " + where});
  }
  return facts;
}

std::string program_text(const Field& document) {
  const std::vector<std::string> words = document["run"]["arguments"].texts();
  const auto dashes = std::ranges::find(words, "--");
  return fmt::format("{} on {}", words.end() - dashes > 1 ? file_name(dashes[1]) : "a program",
                     counted(document["run"]["ranks"].count(), "rank"));
}

bool note_gaps(const Field& document, Report& report) {
  if (const Field rank = document["only_rank"]) {
    report.notes.push_back(
        fmt::format("The run ended without MPI_Finalize, so this is what rank {} had seen: of a "
                    "long call, only its share.",
                    rank.count_digits()));
  }
  std::vector<std::string> rounding;
  Wide harmless = 0;
  for (const Field& entry : document["uncovered"].items()) {
    if (entry["can_round"].is_true()) {
      rounding.push_back(fmt::format("{} of {} ({})", counted(entry["calls"].count(), "call"),
                                     entry["call"].text(), entry["reason"].text()));
    } else {
      harmless += entry["calls"].count();
    }
  }
  if (harmless > 0) {
    report.facts.push_back({"not covered", counted(harmless, "call") +
                                               " that cannot round (integers, min, max, logic)"});
  }
  if (!rounding.empty())
    report.notes.push_back("Not covered, though order may move them: " + joined(rounding, "; ") +
                           ".");
  return !rounding.empty();
}

}  // namespace redscope
