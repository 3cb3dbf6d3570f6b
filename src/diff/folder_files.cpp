#include "src/diff/folder_files.hpp"

#include <algorithm>

#include "support/user_error.hpp"

namespace redscope {
namespace {

namespace fs = std::filesystem;

/// `above` are the folders on the way here, to which a link may lead back.
bool add_files(const fs::path& folder, const std::string& prefix, std::vector<fs::path> above,
               std::vector<std::string>& names) {
  std::error_code error;
  const fs::path place = fs::canonical(folder, error);
  if (std::ranges::count(above, place) > 0) return true;
  above.push_back(place);
  const fs::directory_iterator entries(folder, error);
  if (error) return false;
  for (const fs::directory_entry& entry : entries) {
    const std::string name = prefix + entry.path().filename().string();
    if (!entry.is_directory(error) || !add_files(entry.path(), name + "/", above, names))
      names.push_back(name);
  }
  return true;
}

}  // namespace

std::vector<std::string> files_below(const fs::path& folder) {
  std::vector<std::string> names;
  if (!add_files(folder, "", {}, names)) throw UserError("cannot list " + folder.string());
  std::ranges::sort(names);
  return names;
}

}  // namespace redscope
