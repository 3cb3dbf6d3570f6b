#include "src/launch/watched_files.hpp"

#include <glob.h>
#include <sys/stat.h>

#include <algorithm>
#include <utility>

#include "support/files.hpp"
#include "support/patterns.hpp"

namespace redscope {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t kTailBytes = 4096;

std::int64_t changed_at(const fs::path& path) {
  struct stat status {};
  stat(path.c_str(), &status);
  return status.st_ctim.tv_sec * 1'000'000'000 + status.st_ctim.tv_nsec;
}

std::string tail_before(const fs::path& path, std::uint64_t end) {
  return contents_of(path, end - std::min(end, kTailBytes), std::min(end, kTailBytes));
}

/// Visits the regular files below a folder, but not our own, until `visit` says no.
void for_each_file(const fs::path& folder, const std::function<bool(const fs::path&)>& visit) {
  std::error_code error;
  for (fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied,
                                              error);
       entry != fs::end(entry); entry.increment(error)) {
    const std::string name = entry->path().filename();
    if (name.starts_with(kOwnFilePrefix) || name == ".git") {
      entry.disable_recursion_pending();
    } else if (entry->is_regular_file(error) && !visit(entry->path())) {
      return;
    }
  }
}

std::vector<fs::path> glob_in(const fs::path& folder, const std::string& pattern) {
  std::string literal;
  for (const char c : folder.string()) literal += c == '/' ? "/" : std::string{'\\', c};
  glob_t found{};
  glob((fs::path(literal) / pattern).c_str(), 0, nullptr, &found);
  std::vector<fs::path> paths(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  globfree(&found);
  return paths;
}

}  // namespace

WatchedFiles::WatchedFiles(const Selection& selection, fs::path folder)
    : selection_(selection), folder_(std::move(folder)) {
  for (const std::string& pattern : selection.files) {
    for (const std::string& name : names_by(pattern)) {
      const fs::path path = folder_ / name;
      const std::uint64_t size = fs::file_size(path);
      states_[name] = {size, changed_at(path), tail_before(path, size)};
    }
  }
}

std::vector<std::string> WatchedFiles::names_by(const std::string& pattern) const {
  std::error_code error;
  if (fs::is_regular_file(folder_ / pattern, error)) return {fs::path(pattern).lexically_normal()};
  const Patterns ignored(selection_.ignored);
  std::vector<std::string> names;
  const auto take = [&](const fs::path& path) {
    const fs::path name = pattern.starts_with('/') ? path : path.lexically_relative(folder_);
    if (!ignored.is_any_in(name.string())) names.push_back(name.lexically_normal());
    return true;
  };
  const bool is_folder = fs::is_directory(folder_ / pattern, error);
  for (const fs::path& path :
       is_folder ? std::vector{folder_ / pattern} : glob_in(folder_, pattern)) {
    if (fs::is_directory(path, error)) for_each_file(path, take);
    if (fs::is_regular_file(path, error)) take(path);
  }
  std::ranges::sort(names);
  return names;
}

std::vector<WrittenFile> WatchedFiles::written(
    const std::function<bool(const std::string&, const FileState&)>& may_be_log) const {
  std::vector<WrittenFile> files;
  std::map<std::string, bool> is_listed;
  for (const std::string& pattern : selection_.files) {
    for (const std::string& name : names_by(pattern)) {
      if (std::exchange(is_listed[name], true)) continue;
      const auto before = states_.find(name);
      WrittenFile file{name, folder_ / name, before == states_.end()};
      if (!file.is_new) {
        const FileState& old = before->second;
        const std::uint64_t size = fs::file_size(file.path);
        if (changed_at(file.path) == old.changed && size == old.size) continue;
        if (size > old.size && tail_before(file.path, old.size) == old.tail &&
            may_be_log(name, old))
          file.offset = old.size;
      }
      files.push_back(std::move(file));
    }
  }
  return files;
}

std::string WatchedFiles::pattern_without(const std::vector<WrittenFile>& files) const {
  for (const std::string& pattern : selection_.files) {
    const std::vector<std::string> names = names_by(pattern);
    const auto is_named = [&](const WrittenFile& file) {
      return std::ranges::binary_search(names, file.name);
    };
    if (std::ranges::none_of(files, is_named)) return pattern;
  }
  return "";
}

std::vector<std::string> files_changed_after(const fs::path& marker, const fs::path& folder) {
  constexpr std::size_t kMostLooks = 20'000;  // well under a second, even in a home folder
  const std::int64_t since = changed_at(marker);
  std::vector<std::string> names;
  std::size_t looks = 0;
  for_each_file(folder, [&](const fs::path& path) {
    if (changed_at(path) > since) names.push_back(path.lexically_relative(folder));
    return ++looks < kMostLooks;
  });
  std::ranges::sort(names);
  return names;
}

}  // namespace redscope
