#include "src/input/columns.hpp"

#include <fmt/core.h>

#include <numeric>

#include "support/characters.hpp"
#include "support/number_words.hpp"

namespace redscope {
namespace {

std::string listing(const Columns& columns) {
  constexpr std::size_t kMostListed = 30;  // a chosen limit, to keep the message short
  std::string text = counted(columns.count, "column");
  if (columns.names.empty()) return text + " without names";
  for (std::size_t i = 0; i < std::min(columns.names.size(), kMostListed); ++i) {
    text += fmt::format("{}{} \"{}\"", i == 0 ? " (" : ", ", i + 1, excerpt(columns.names[i]));
  }
  return text + (columns.names.size() > kMostListed ? ", ...)" : ")");
}

std::size_t find_column(const Columns& columns, std::string_view wanted, const ByteSource& source) {
  const auto number = parse_count(wanted);
  if (number && *number >= 1 && *number <= columns.count) return *number - 1;
  for (const bool exact : {true, false}) {
    std::vector<std::size_t> found;
    for (std::size_t i = 0; i < columns.names.size(); ++i) {
      const std::string& name = columns.names[i];
      if (exact ? name == wanted : lower_case(name) == lower_case(wanted)) found.push_back(i);
    }
    if (found.size() == 1) return found[0];
    if (found.size() > 1) {
      throw source.error(fmt::format("columns {} and {} are both named \"{}\"; give --column N",
                                     found[0] + 1, found[1] + 1, excerpt(wanted)));
    }
  }
  throw source.error(fmt::format("there is no column \"{}\"; it has {}, numbered from 1",
                                 excerpt(wanted), listing(columns)));
}

}  // namespace

std::vector<std::size_t> Columns::choose(const ReadOptions& options,
                                         const ByteSource& source) const {
  std::vector<std::size_t> chosen;
  if (options.all_columns) return chosen;
  chosen.reserve(options.wanted);
  for (const std::string& wanted : options.columns) {
    chosen.push_back(find_column(*this, trim(wanted), source));
  }
  if (!chosen.empty()) return chosen;
  if (count != options.wanted) {
    throw source.error(fmt::format(
        "it has {}; {}", listing(*this),
        options.wanted == 1
            ? "choose one with --column NAME or --column N, or take all with --all-columns"
            : "a dot product needs two, each chosen with --column NAME or --column N"));
  }
  chosen.resize(count);
  std::iota(chosen.begin(), chosen.end(), std::size_t{0});
  return chosen;
}

std::string Columns::describe(const std::vector<std::size_t>& chosen) const {
  if (count == 1 && names.empty()) return "";
  if (chosen.empty()) return "all columns";
  std::string text = chosen.size() == 1 ? "column " : "columns ";
  for (std::size_t i = 0; i < chosen.size(); ++i) {
    const bool named = chosen[i] < names.size() && !names[chosen[i]].empty();
    text += i == 0 ? "" : " and ";
    text += named ? excerpt(names[chosen[i]]) : std::to_string(chosen[i] + 1);
  }
  return text;
}

}  // namespace redscope
