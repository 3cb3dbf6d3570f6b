#pragma once

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>

#include "src/launch/guard/path.hpp"

// The guard's own calls go straight to the kernel, since the C library's would come back to it.
namespace redscope::guard::kernel {

inline int open(const char* path, int flags, mode_t mode = 0600) {
  return static_cast<int>(syscall(SYS_openat, AT_FDCWD, path, flags | O_CLOEXEC, mode));
}

inline bool stat(const char* path, struct stat& status, int flags = 0) {
  return syscall(SYS_newfstatat, AT_FDCWD, path, &status, flags) == 0;
}

inline bool lstat(const char* path, struct stat& status) {
  return stat(path, status, AT_SYMLINK_NOFOLLOW);
}

inline bool exists(const char* path) {
  struct stat status {};
  return lstat(path, status);
}

inline bool access(const char* path, int mode) {
  return syscall(SYS_faccessat, AT_FDCWD, path, mode) == 0;
}

inline bool readlink(const char* path, Path& target) {
  return target.fill([&](char* buffer, std::size_t size) {
    return syscall(SYS_readlinkat, AT_FDCWD, path, buffer, size);
  });
}

// Ranks race to make the same entry, so one that is there already is no failure.

inline bool mkdir(const char* path, mode_t mode) {
  return syscall(SYS_mkdirat, AT_FDCWD, path, mode) == 0 || errno == EEXIST;
}

inline bool symlink(const char* target, const char* path) {
  return syscall(SYS_symlinkat, target, AT_FDCWD, path) == 0 || errno == EEXIST;
}

inline bool rename(const char* from, const char* to) {
  return syscall(SYS_renameat, AT_FDCWD, from, AT_FDCWD, to) == 0;
}

inline void unlink(const char* path) { syscall(SYS_unlinkat, AT_FDCWD, path, 0); }

}  // namespace redscope::guard::kernel
