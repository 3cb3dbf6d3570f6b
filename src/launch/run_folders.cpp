#include "src/launch/run_folders.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include "support/user_error.hpp"

namespace redscope {

namespace fs = std::filesystem;

bool RunFolders::is_ordinary(const std::string& name, const FileState& state) const {
  const auto found = ordinary_.find(name);
  return found != ordinary_.end() && found->second.has_contents_of(state);
}

std::vector<WrittenFile> RunFolders::keep(const std::vector<WrittenFile>& files) {
  for (WrittenFile file : files) {
    const fs::path copy = store() / fmt::format("first-{}", kept_.size());
    fs::copy_file(file.path, copy);
    file.path = copy;
    kept_.push_back(std::move(file));
  }
  return kept_;
}

void RunFolders::tidy_after(const std::vector<WrittenFile>& files, const fs::path& folder) {
  for (const WrittenFile& file : files) {
    if (file.offset > 0) {
      fs::resize_file(file.path, file.offset);
      if (std::ranges::count(logs, file.name) == 0) logs.push_back(file.name);
    }
    if (!file.is_new || ordinary_.contains(file.name)) continue;
    if (folder == home) {  // someone else may have written it, so it is not deleted
      strays_folder = fs::temp_directory_path() / fmt::format("redscope-strays-{}", getpid());
      const fs::path moved = strays_folder / file.path.lexically_normal().relative_path();
      fs::create_directories(moved.parent_path());
      fs::copy_file(file.path, moved, fs::copy_options::overwrite_existing);
    }
    fs::remove(file.path);
  }
}

void RunFolders::restore() const {
  std::error_code ignored;  // the result is worth more than a file that a rerun gives
  for (const WrittenFile& file : kept_) {
    const fs::path path = home / file.name;
    fs::copy_file(file.path, path, fs::copy_options::overwrite_existing, ignored);
    if (file.offset > 0) fs::resize_file(path, file.offset, ignored);
  }
}

const fs::path& RunFolders::copy(std::size_t job) {
  while (copies_.size() <= job) {
    if (access(home.parent_path().c_str(), W_OK) != 0 || home == home.root_path()) {
      throw UserError(
          fmt::format("--jobs puts copies of this folder in {}, which cannot be written",
                      home.parent_path().string()));
    }
    const fs::path& folder =
        copies_.emplace_back(std::initializer_list<fs::path>{home.parent_path()}).path;
    for (const fs::directory_entry& entry : fs::directory_iterator(home)) {
      if (entry.path().filename().string().starts_with(kOwnFilePrefix) || entry.is_other())
        continue;
      fs::copy(entry.path(), folder / entry.path().filename(),
               fs::copy_options::recursive | fs::copy_options::copy_symlinks);
    }
  }
  return copies_[job].path;
}

}  // namespace redscope
