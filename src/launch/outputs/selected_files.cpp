#include "src/launch/outputs/selected_files.hpp"

#include "src/launch/outputs/file_names.hpp"
#include "support/characters.hpp"
#include "support/patterns.hpp"

namespace redscope {

SelectedFiles::SelectedFiles(const RunOutput& output, const Selection& selection,
                             const std::string& setting) {
  const Patterns ignored(selection.ignored);
  std::set<std::string> taken;  // by origin
  const auto take = [&](const std::string& name, const WrittenFile& file) {
    if (taken.insert(file.origin).second) files.emplace(name, file);
  };
  for (std::string text : selection.files) {
    replace_all(text, kSettingMark, setting);
    const FilePattern pattern(text, output.home);
    bool has_any = false;
    for (const WrittenFile& file : output.files) {
      const std::optional<std::string> name = pattern.match(file);
      if (!name || (!pattern.is_exactly(*name) && ignored.is_any_in(*name))) continue;
      take(*name, file);
      has_any = true;
    }
    if (!has_any && missing.empty()) missing = text;
  }
  for (const WrittenFile& file : output.files) {
    if (selection.has_all_files && !ignored.is_any_in(file.name)) take(file.name, file);
    if (!taken.contains(file.origin)) left_out.push_back(file.name);
  }
}

std::vector<std::string> SelectedFiles::names() const {
  std::vector<std::string> names;
  for (const auto& [name, file] : files) names.push_back(name);
  return names;
}

}  // namespace redscope
