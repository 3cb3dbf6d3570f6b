#include "analysis/trace/source_text.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <set>

#include "support/characters.hpp"

namespace redscope::traced {
namespace {

constexpr std::size_t kLinesAround = 6;
constexpr std::size_t kLongestLine = 300;
constexpr std::size_t kMostLinesOfStatement = 12;

bool is_continued(std::string_view line) {
  return trim(line.substr(0, line.find('!'))).ends_with('&');
}

bool is_fortran(const std::string& file) {
  const std::string extension = std::filesystem::path(file).extension();
  return extension.starts_with(".f") || extension.starts_with(".F");
}

/// In fixed form.
bool is_continuation(std::string_view line) {
  return line.size() > 6 && line.starts_with("     ") && line[5] != ' ' && line[5] != '!' &&
         std::isalpha(line[5]) == 0;
}

std::string squeezed(std::string_view text) {
  std::string bare;
  for (const char c : text) {
    if (c != ' ') bare += static_cast<char>(std::tolower(c));
  }
  return bare;
}

/// Between the commas of `list`, which starts after an opening bracket. Takes them off it.
std::vector<std::string> take_subscripts(std::string_view& list) {
  std::vector<std::string> subscripts(1);
  for (int depth = 0; !list.empty();) {
    const char c = list[0];
    list.remove_prefix(1);
    depth += c == '(' ? 1 : c == ')' ? -1 : 0;
    if (depth < 0) break;
    if (c == ',' && depth == 0) {
      subscripts.emplace_back();
    } else {
      subscripts.back() += c;
    }
  }
  return subscripts;
}

}  // namespace

const std::vector<std::string>& SourceFiles::lines_of(const std::string& folder,
                                                      const std::string& file) {
  const std::filesystem::path path = std::filesystem::path(folder) / file;
  const auto [known, is_new] = files_.try_emplace(path);
  std::error_code ignored;
  if (!is_new || !std::filesystem::is_regular_file(path, ignored)) return known->second;
  std::ifstream stream(path);
  for (std::string line; std::getline(stream, line);)
    known->second.push_back(line.substr(0, kLongestLine));
  return known->second;
}

SourcePlace SourceFiles::place_at(const std::string& folder, SourcePlace place) {
  const std::vector<std::string>& lines = lines_of(folder, place.file);
  if (place.line == 0 || place.line > lines.size()) return place;
  const auto goes_on = [&](std::size_t line) {  // in the next, counted from 1
    if (line == 0 || line >= lines.size()) return false;
    if (is_fortran(place.file))
      return is_continued(lines[line - 1]) || is_continuation(lines[line]);
    return line >= place.line && lines[line - 1].find_first_of(";{}#") == std::string::npos;
  };
  while (goes_on(place.line - 1)) --place.line;
  for (std::size_t line = place.line; line < place.line + kMostLinesOfStatement; ++line) {
    std::string_view text = lines[line - 1];
    if (is_fortran(place.file) && goes_on(line)) text = text.substr(0, text.find('!'));
    if (is_fortran(place.file) && line > place.line && is_continuation(text)) text.remove_prefix(6);
    if (!is_fortran(place.file) && text.find('"') == std::string::npos)
      text = text.substr(0, text.find("//"));
    text = trim(text);
    if (is_fortran(place.file) && text.ends_with('&')) text.remove_suffix(1);
    if (is_fortran(place.file) && text.starts_with('&')) text.remove_prefix(1);
    place.text += (place.text.empty() ? "" : " ") + std::string(trim(text));
    if (!goes_on(line)) break;
  }
  place.text.erase(std::unique(place.text.begin(), place.text.end(),
                               [](char a, char b) { return a == ' ' && b == ' '; }),
                   place.text.end());
  return place;
}

SourcePlace SourceFiles::place_of(const Statement& statement) {
  return place_at(statement.folder, {statement.file, statement.line, statement.function, ""});
}

void SourceFiles::add_context(const std::string& folder, Origin& origin) {
  const std::vector<std::string>& lines = lines_of(folder, origin.place.file);
  origin.context.clear();
  origin.first_line = std::max(origin.place.line, kLinesAround + 1) - kLinesAround;
  for (std::size_t line = origin.first_line;
       line <= std::min(origin.place.line + kLinesAround, lines.size()); ++line)
    origin.context.push_back(lines[line - 1]);
}

std::string spelled_as_in(const std::string& text, const std::string& name) {
  const std::string bare = squeezed(text);
  const std::string own = squeezed(name);
  const std::size_t open = own.find('(');
  if (open == std::string::npos || !own.ends_with(')')) return name;
  std::string_view own_list = std::string_view(own).substr(open + 1);
  const std::vector<std::string> varying = take_subscripts(own_list);
  if (!own_list.empty()) return name;
  std::set<std::string> fitting;
  const std::string start = own.substr(0, open + 1);
  for (std::size_t at = bare.find(start); at != std::string::npos; at = bare.find(start, at + 1)) {
    if (at > 0 && (std::isalnum(bare[at - 1]) != 0 || bare[at - 1] == '_')) continue;
    std::string_view rest = std::string_view(bare).substr(at + start.size());
    const std::vector<std::string> subscripts = take_subscripts(rest);
    if (std::ranges::all_of(varying, [&](const std::string& one) {
          return std::ranges::count(subscripts, one) > 0;
        }))
      fitting.insert(name.substr(0, name.find('(')) +
                     bare.substr(at + open, bare.size() - rest.size() - at - open));
  }
  return fitting.size() == 1 ? *fitting.begin() : name;
}

}  // namespace redscope::traced
