#include "src/launch/outputs/selected_files.hpp"

#include "src/input/vtk/vtk_fields.hpp"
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
  }
  // A parallel file stands for its pieces, whose number differs from run to run.
  const PieceFinder finder(output);
  std::set<std::string> pieces;
  for (const auto& [name, file] : files) {
    for (const WrittenFile& piece : finder.pieces_of(file)) pieces.insert(piece.origin);
  }
  std::erase_if(files, [&](const auto& entry) { return pieces.contains(entry.second.origin); });
  taken.merge(pieces);
  for (const WrittenFile& file : output.files) {
    if (!taken.contains(file.origin)) left_out.push_back(file.name);
  }
}

std::vector<std::string> SelectedFiles::names() const {
  std::vector<std::string> names;
  for (const auto& [name, file] : files) names.push_back(name);
  return names;
}

PieceFinder::PieceFinder(const RunOutput& output) : output_(output) {
  for (const WrittenFile& file : output.files) written_[file.origin] = &file;
}

std::vector<WrittenFile> PieceFinder::pieces_of(const WrittenFile& file) const {
  namespace fs = std::filesystem;
  std::vector<std::string> names = vtk_pieces_named_by(output_.folder / file.copy);
  if (names.empty()) return {};
  const fs::path folder = fs::absolute(file.origin.empty() ? file.copy : file.origin).parent_path();
  std::vector<WrittenFile> pieces;
  for (std::string& name : names) {
    output_.make_comparable(name);
    std::error_code error;
    const fs::path origin = fs::weakly_canonical(folder / name, error);
    const auto found = written_.find(origin);
    if (found == written_.end() && !fs::is_regular_file(origin, error)) return {};
    pieces.push_back(found == written_.end() ? WrittenFile{name, origin, origin} : *found->second);
  }
  return pieces;
}

}  // namespace redscope
