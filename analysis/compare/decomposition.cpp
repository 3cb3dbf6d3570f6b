#include "analysis/compare/decomposition.hpp"

#include <algorithm>

#include "analysis/compare/printed_number.hpp"
#include "analysis/compare/words.hpp"

namespace redscope {
namespace {

constexpr std::string_view kWorkers =
    " rank ranks proc procs nprocs process processes processor processors task tasks thread threads"
    " nthreads core cores mpi ";
/// On a line with one of these, every number is about the decomposition.
constexpr std::string_view kStatistics = " nlocal nghost neighs ";
/// On a line with one of these, the whole numbers are.
constexpr std::string_view kLayout = " ghosts decomposition subdomains ";
constexpr std::string_view kAlarms =
    " error errors fail fails failed failure diverged invalid warning abort aborted wrong ";

bool has_word_of(std::string_view text, std::string_view list) {
  return std::ranges::any_of(words_in(text),
                             [&](const std::string& word) { return is_among(word, list); });
}

/// "cells per rank", "processor grid".
bool has_layout_phrase(const Words& words) {
  return std::ranges::adjacent_find(words, [](const std::string& a, const std::string& b) {
           return (is_among(a, " per each mpi ") && is_among(b, kWorkers)) ||
                  (is_among(a, kWorkers) && is_among(b, " grid mesh owns "));
         }) != words.end();
}

}  // namespace

bool DecompositionWords::is_setting(double count) const {
  return std::ranges::any_of(settings_, [&](const std::string& setting) {
    return is_whole_number(setting) && printed_value(setting) == count;
  });
}

bool DecompositionWords::excuse_line(std::string_view line) const {
  if (has_word_of(line, kAlarms)) return false;
  const auto is_named = [&](const std::string& setting) {
    return setting.size() > 1 && !is_whole_number(setting) &&
           line.find(setting) != std::string_view::npos;
  };
  return line.find_first_not_of(" \t") == std::string_view::npos || has_word_of(line, kWorkers) ||
         has_word_of(line, kStatistics) || has_word_of(line, kLayout) ||
         has_word_of(line, " serial parallel group pool ") ||
         std::ranges::any_of(settings_, is_named);
}

bool DecompositionWords::excuse_number(const Printout& text, std::size_t id,
                                       std::string_view other) const {
  const std::string_view number = text.number(id);
  if (settings_.contains(std::string(number)) && settings_.contains(std::string(other)))
    return true;
  const std::string_view line = text.line(text.numbers()[id].line);
  if (has_word_of(line, kStatistics) ||
      (has_word_of(line, " load ") && has_word_of(line, " imbalance ")))
    return true;
  if (!is_whole_number(number) || !is_whole_number(other)) return false;
  const Printout::Line& place = text.lines()[text.numbers()[id].line];
  const Words label = words_in(line);
  if (label.size() == 1 && is_among(label[0], " min max ") && place.numbers > 2)
    return true;  // over the ranks
  const std::size_t index = id - place.first_number;
  const Words before = words_in(text.before_number(place, index));
  Words after = words_in(text.before_number(place, index + 1));
  after.resize(std::min<std::size_t>(after.size(), 3));
  const bool is_grid = (before == Words{"by"} || after == Words{"by"} || before == Words{"x"} ||
                        after == Words{"x"}) &&
                       has_word_of(line, kWorkers);
  if (is_grid || has_layout_phrase(before) || has_layout_phrase(after) ||
      has_word_of(line, kLayout) || std::ranges::count(before, "local") > 0) {
    return true;
  }
  // A rank's number, or a count of ranks, but not "over all ranks: 999".
  const auto is_at_most_a_setting = [&](std::string_view text) {
    return std::ranges::any_of(settings_, [&](const std::string& setting) {
      return printed_value(text) <= printed_value(setting);
    });
  };
  const bool is_of_workers = (!before.empty() && is_among(before.back(), kWorkers)) ||
                             (!after.empty() && is_among(after[0], kWorkers)) ||
                             has_word_of(line, " histogram ");
  return is_of_workers && is_at_most_a_setting(number) && is_at_most_a_setting(other);
}

}  // namespace redscope
