#include "support/whole_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <filesystem>

#include "support/user_error.hpp"

namespace redscope {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(const std::string& path, int error) {
  throw UserError(fmt::format("cannot write {}: {}", path, std::strerror(error)));
}

/// A device or a pipe, which is written to and never replaced.
bool is_stream(const std::string& path) {
  std::error_code ignored;
  return fs::is_other(path, ignored);
}

/// The file to replace, behind any symbolic link.
fs::path destination(const std::string& path) {
  std::error_code error;
  fs::path resolved = fs::weakly_canonical(fs::absolute(path, error), error);
  if (error) fail(path, error.value());
  return resolved;
}

/// Returns 0 or an errno.
int write_bytes(const fs::path& path, std::string_view bytes, bool to_disk) {
  const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
  if (file < 0) return errno;
  int error = 0;
  while (!bytes.empty() && error == 0) {
    const ssize_t written = write(file, bytes.data(), bytes.size());
    if (written >= 0) bytes.remove_prefix(static_cast<std::size_t>(written));
    if (written < 0 && errno != EINTR) error = errno;
  }
  if (error == 0 && to_disk && fsync(file) != 0) error = errno;
  if (close(file) != 0 && error == 0) error = errno;
  return error;
}

}  // namespace

void write_whole_file(const std::string& path, std::string_view contents) {
  require_writable(path);
  if (is_stream(path)) {
    if (const int error = write_bytes(path, contents, false)) fail(path, error);
    return;
  }
  const fs::path target = destination(path);
  // Ranks on several nodes may write to one folder, and have one process id.
  utsname node{};
  uname(&node);
  const fs::path draft =
      target.parent_path() / fmt::format(".redscope-{}-{}.part", +node.nodename, gettid());
  int error = write_bytes(draft, contents, true);
  if (error == 0 && rename(draft.c_str(), target.c_str()) != 0) error = errno;
  if (error != 0) {
    unlink(draft.c_str());
    fail(path, error);
  }
}

void require_writable(const std::string& path) {
  if (path.empty()) throw UserError("the name of an output file is empty");
  if (is_stream(path)) return;
  const fs::path target = destination(path);
  if (fs::is_directory(target)) fail(path, EISDIR);
  if (access(target.parent_path().c_str(), W_OK | X_OK) != 0) fail(path, errno);
  if (access(target.c_str(), W_OK) != 0 && errno != ENOENT) fail(path, errno);
}

}  // namespace redscope
