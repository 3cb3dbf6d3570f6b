#include "src/launch/outputs/file_names.hpp"

#include <fnmatch.h>
#include <glob.h>

#include <set>

#include "analysis/compare/selection.hpp"
#include "src/launch/guard/path.hpp"
#include "support/characters.hpp"

namespace redscope {
namespace {

namespace fs = std::filesystem;

std::string normal_form(const fs::path& path) {
  const std::string text = path.lexically_normal();
  return text.size() > 1 && text.ends_with('/') ? text.substr(0, text.size() - 1) : text;
}

}  // namespace

std::string name_of_file(const std::string& origin, const std::string& home,
                         const std::map<std::string, std::string>& links_out) {
  const auto from_home = [&](const fs::path& path) { return path.lexically_relative(home); };
  if (guard::is_within(origin, home)) return from_home(origin);
  for (const auto& [link, target] : links_out) {
    if (guard::is_within(origin, target)) return from_home(link + origin.substr(target.size()));
  }
  const std::string_view parent = guard::parent_of(home);
  return !parent.empty() && guard::is_within(origin, parent) ? from_home(origin).string() : origin;
}

std::vector<std::string> existing_names(const std::vector<std::string>& templates) {
  std::set<std::string> names;
  for (std::string pattern : templates) {
    if (fs::is_regular_file(pattern)) {
      names.insert(pattern);
      continue;
    }
    for (const std::string_view mark : {kSettingMark, kRankMark}) replace_all(pattern, mark, "*");
    glob_t found{};
    glob(pattern.c_str(), 0, nullptr, &found);
    names.insert(found.gl_pathv, found.gl_pathv + found.gl_pathc);
    globfree(&found);
  }
  return {names.begin(), names.end()};
}

FilePattern::FilePattern(const std::string& pattern, const std::string& home)
    : pattern_(normal_form(pattern)) {
  const std::size_t wildcard = pattern_.find_first_of("*?[");
  start_ = wildcard == std::string::npos ? pattern_
                                         : pattern_.substr(0, pattern_.rfind('/', wildcard) + 1);
  std::error_code ignored;
  start_origin_ = normal_form(fs::weakly_canonical(fs::path(home) / start_, ignored));
}

bool FilePattern::takes(const std::string& name) const {
  if (pattern_ == ".") return !name.starts_with("../") && !name.starts_with('/');
  return guard::is_within(name, pattern_) ||
         fnmatch(pattern_.c_str(), name.c_str(), FNM_PATHNAME | FNM_PERIOD | FNM_LEADING_DIR) == 0;
}

std::optional<std::string> FilePattern::match(const WrittenFile& file) const {
  if (takes(file.name)) return file.name;
  if (!guard::is_within(file.origin, start_origin_)) return std::nullopt;
  std::string name =
      normal_form((start_.empty() ? "." : start_) + file.origin.substr(start_origin_.size()));
  return takes(name) ? std::optional(name) : std::nullopt;
}

}  // namespace redscope
