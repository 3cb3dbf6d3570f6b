#include "src/launch/folders/listing.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <unistd.h>

#include <memory>
#include <vector>

#include "support/files.hpp"

namespace redscope {
namespace {

std::optional<FileStatus> status_in(int folder, const char* path) {
  struct stat found {};
  if (fstatat(folder, path, &found, AT_SYMLINK_NOFOLLOW) != 0) return std::nullopt;
  const auto nanoseconds = [](timespec time) { return time.tv_sec * 1'000'000'000 + time.tv_nsec; };
  return FileStatus{found.st_mode,
                    found.st_ino,
                    static_cast<std::uint64_t>(found.st_size),
                    nanoseconds(found.st_mtim),
                    nanoseconds(found.st_ctim),
                    found.st_nlink > 1};
}

}  // namespace

std::optional<FileStatus> status_of(const std::string& path) {
  return status_in(AT_FDCWD, path.c_str());
}

void walk(const std::string& folder,
          const std::function<bool(const std::string&, const FileStatus&)>& visit) {
  for (std::vector<std::string> pending{folder}; !pending.empty();) {
    const std::string parent = pending.back() + "/";
    pending.pop_back();
    const std::unique_ptr<DIR, int (*)(DIR*)> entries(opendir(parent.c_str()), closedir);
    while (const dirent* const entry = entries ? readdir(entries.get()) : nullptr) {
      const std::string_view name = entry->d_name;
      if (name == "." || name == ".." || name.starts_with(kOwnFilePrefix)) continue;
      const std::optional<FileStatus> status = status_in(dirfd(entries.get()), entry->d_name);
      const std::string path = parent + entry->d_name;
      if (status && visit(path, *status) && status->is_folder()) pending.push_back(path);
    }
  }
}

std::int64_t next_tick(const std::string& marker) {
  const Descriptor file(marker, O_WRONLY | O_CREAT);
  const auto touch = [&] {
    futimens(file.number, nullptr);
    return status_of(marker).value_or(FileStatus()).changed;
  };
  const std::int64_t before = touch();
  constexpr int kMostNaps = 2500;  // no file system is coarser than two seconds
  for (int naps = 0; naps < kMostNaps && touch() == before; ++naps) usleep(1000);
  return touch();
}

}  // namespace redscope
