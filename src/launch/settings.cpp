#include "src/launch/settings.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <charconv>
#include <cstdlib>
#include <sstream>

#include "support/counts.hpp"
#include "support/names.hpp"

namespace redscope {
namespace {

/// The one list of the variables. `visit` gets each name with its member, and what else it needs.
template <class Settings, class Visitor>
void for_each_variable(Settings& settings, Visitor visit) {
  visit("REDSCOPE_MODE", settings.mode);
  visit("REDSCOPE_REDUCER", settings.reducer);
  visit("REDSCOPE_ELSEWHERE", settings.elsewhere);
  visit("REDSCOPE_SITES", settings.sites, ',');
  visit("REDSCOPE_FIX_SITES", settings.fixed_sites, ',');
  visit("REDSCOPE_SEED", settings.seed, CountRange{});
  visit("REDSCOPE_ONE_TREE", settings.keeps_one_tree);
  visit("REDSCOPE_FLIP", settings.flip);
  visit("REDSCOPE_FLIP_CALL", settings.flip_call, CountRange{1});
  visit("REDSCOPE_FLIP_BIT", settings.flip_bit, CountRange{0, kAnyBit});
  visit("REDSCOPE_ROUNDING", settings.rounding);
  visit("REDSCOPE_ROUNDING_AFTER", settings.rounding_after, CountRange{});
  visit("REDSCOPE_CLOCK_TICK", settings.clock_tick, CountRange{});
  visit("REDSCOPE_CLOCK_DATE", settings.clock_date, CountRange{});
  visit("REDSCOPE_PROCESS_RECORDS", settings.process_records);
  visit("REDSCOPE_ONE_THREAD", settings.has_one_thread);
  visit("REDSCOPE_RECORD_ARRIVALS", settings.record_arrivals);
  visit("REDSCOPE_REPLAY_ARRIVALS", settings.replay_arrivals);
  visit("REDSCOPE_TRACED", settings.is_traced);
  visit("REDSCOPE_DEPTH", settings.depth, CountRange{1, kMostFrames});
  visit("REDSCOPE_TRACE_FROM", settings.trace_from, CountRange{0, kDigestMask});
  visit("REDSCOPE_TRACE_CALLS", settings.trace_calls, CountRange{0, kMostTracedCalls});
  visit(kStartSecondsVariable, settings.start_seconds, CountRange{1, 1'000'000});
  visit("REDSCOPE_JSON", settings.json);
  visit("REDSCOPE_PLOT", settings.pictures, ':');
  visit("REDSCOPE_PLOT_TITLE", settings.title);
  visit("REDSCOPE_PLOT_SIZE", settings.size);
  visit("REDSCOPE_QUIET", settings.is_quiet);
  visit("REDSCOPE_LIST_SITES", settings.lists_sites);
}

bool is_set(const char* variable) {
  const char* const text = std::getenv(variable);
  return text != nullptr && *text != '\0';
}

struct Reader {
  static void read(const std::string& text, const char*, Mode& mode) {
    mode = find_named(kModes, text, "REDSCOPE_MODE");
  }
  static void read(const std::string& text, const char* variable, RoundingMode& mode) {
    mode = find_named(all_values<RoundingMode>(), text, variable);
  }
  static void read(const std::string& text, const char*, std::string& value) { value = text; }
  static void read(const std::string& text, const char* variable, std::uint64_t& count,
                   CountRange range) {
    count = parse_count(text, range, variable);
  }
  static void read(const std::string& text, const char* variable, bool& flag) {
    flag = parse_count(text, {0, 1}, variable) == 1;
  }
  static void read(const std::string& text, const char*, std::vector<std::string>& list,
                   char between) {
    std::istringstream items(text);
    for (std::string item; std::getline(items, item, between);) list.push_back(item);
  }
};

struct Writer {
  static std::string text(Mode mode) { return std::string(name(mode)); }
  static std::string text(RoundingMode mode) { return std::string(name(mode)); }
  static std::string text(const std::string& value) { return value; }
  static std::string text(std::uint64_t count, CountRange) { return std::to_string(count); }
  static std::string text(bool flag) { return flag ? "1" : "0"; }
  static std::string text(const std::vector<std::string>& list, char between) {
    for (const std::string& item : list) {
      if (item.find(between) == std::string::npos) continue;
      throw UserError(fmt::format("\"{}\" cannot be passed on with its '{}'", item, between));
    }
    return fmt::format("{}", fmt::join(list, std::string(1, between)));
  }
};

}  // namespace

InterposerSettings InterposerSettings::from(const Variables& variables) {
  InterposerSettings settings;
  for_each_variable(settings, [&](const char* variable, auto& value, auto... how) {
    const auto given = variables.find(variable);
    if (given != variables.end() && !given->second.empty())
      Reader::read(given->second, variable, value, how...);
  });
  settings.is_mode_given = variables.contains("REDSCOPE_MODE");
  settings.check_flip();
  return settings;
}

InterposerSettings InterposerSettings::from_environment() {
  Variables variables;
  const InterposerSettings defaults;
  for_each_variable(defaults, [&](const char* variable, const auto&...) {
    if (is_set(variable)) variables[variable] = std::getenv(variable);
  });
  return from(variables);
}

void InterposerSettings::check_flip() const {
  if (flip.empty()) return;
  if (flip != "operand" && flip != "result" && flip != kEveryResult) {
    throw UserError(fmt::format("a flip strikes an operand or a result, not \"{}\"", flip));
  }
  if (mode != Mode::perturb || reducer == "native") {
    throw UserError(
        "a flip needs perturb, and a reducer other than native; exact leaves it the only error");
  }
}

Variables InterposerSettings::variables() const {
  Variables variables;
  for_each_variable(*this, [&](const char* variable, const auto& value, auto... how) {
    variables[variable] = Writer::text(value, how...);
  });
  return variables;
}

std::vector<std::string> InterposerSettings::options() const {
  std::vector<std::string> words{std::string(name(mode))};
  const auto add = [&](const char* option, const std::string& value, bool is_needed) {
    if (is_needed) words.insert(words.end(), {option, value});
  };
  add("--reducer", chosen_reducer(), mode == Mode::perturb);
  add("--seed", std::to_string(seed), mode == Mode::perturb);
  add("--sites", Writer::text(sites, ','), !sites.empty());
  add("--fix-sites", Writer::text(fixed_sites, ','), !fixed_sites.empty());
  add("--elsewhere", elsewhere, elsewhere != "native");
  add("--flip", flip, !flip.empty());
  add("--flip-call", std::to_string(flip_call), !flip.empty());
  add("--flip-bit", std::to_string(flip_bit), flip_bit != kAnyBit);
  add("--depth", std::to_string(depth), depth != InterposerSettings().depth);
  add("--trace-from", std::to_string(trace_from), trace_from != 0);
  add("--rounding", Writer::text(rounding), rounding != RoundingMode::nearest);
  add("--rounding-after", std::to_string(rounding_after), rounding_after != 0);
  add("--clock-tick", std::to_string(clock_tick), clock_tick != 0);
  add("--clock-date", std::to_string(clock_date), clock_date != 0);
  add("--record-arrivals", record_arrivals, !record_arrivals.empty());
  add("--replay-arrivals", replay_arrivals, !replay_arrivals.empty());
  if (has_one_thread) words.emplace_back("--one-thread");
  if (keeps_one_tree) words.emplace_back("--one-tree");
  return words;
}

std::vector<SiteId> site_ids(const std::vector<std::string>& texts) {
  std::vector<SiteId> ids;
  for (const std::string& text : texts) {
    const char* const end = text.data() + text.size();
    if (std::from_chars(text.data(), end, ids.emplace_back(), 16).ptr != end || text.size() != 12) {
      throw UserError(fmt::format(
          "\"{}\" is no site's id; observe and blame print them, as 12 hexadecimal digits", text));
    }
  }
  return ids;
}

}  // namespace redscope
