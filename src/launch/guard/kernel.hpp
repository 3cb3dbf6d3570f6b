#pragma once

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <concepts>

#include "src/launch/guard/path.hpp"

// The guard's own calls go straight to the kernel, since the C library's would come back to it.
namespace redscope::guard::kernel {

#ifdef __x86_64__
/// As the C library's `syscall`, whose name the guard takes here.
inline long call_with(long number, const std::array<long, 6>& words) {
  asm volatile("mov %4, %%r10; mov %5, %%r8; mov %6, %%r9; syscall"
               : "+a"(number)
               : "D"(words[0]), "S"(words[1]), "d"(words[2]), "m"(words[3]), "m"(words[4]),
                 "m"(words[5])
               : "rcx", "r8", "r9", "r10", "r11", "memory");
  constexpr long kLargestError = 4095;
  if (number >= 0 || number < -kLargestError) return number;
  errno = static_cast<int>(-number);
  return -1;
}

inline long word_of(std::integral auto number) { return static_cast<long>(number); }
inline long word_of(const void* address) { return reinterpret_cast<long>(address); }

inline long call(long number, auto... arguments) {
  return call_with(number, {word_of(arguments)...});
}
#else
inline long call(long number, auto... arguments) { return syscall(number, arguments...); }
#endif

inline int open(const char* path, int flags, mode_t mode = 0600) {
  return static_cast<int>(call(SYS_openat, AT_FDCWD, path, flags | O_CLOEXEC, mode));
}

inline bool stat(const char* path, struct stat& status, int flags = 0) {
  return call(SYS_newfstatat, AT_FDCWD, path, &status, flags) == 0;
}

inline bool lstat(const char* path, struct stat& status) {
  return stat(path, status, AT_SYMLINK_NOFOLLOW);
}

inline bool exists(const char* path) {
  struct stat status {};
  return lstat(path, status);
}

/// In nanoseconds since 1970, or 0 if the file system does not say.
inline std::int64_t time_of_birth(const char* path) {
  struct statx status {};
  if (call(SYS_statx, AT_FDCWD, path, AT_SYMLINK_NOFOLLOW, STATX_BTIME, &status) != 0 ||
      (status.stx_mask & STATX_BTIME) == 0) {
    return 0;
  }
  return status.stx_btime.tv_sec * 1'000'000'000 + status.stx_btime.tv_nsec;
}

inline bool is_folder(const char* path) {
  struct stat status {};
  return stat(path, status) && S_ISDIR(status.st_mode);
}

inline bool is_same_file(const char* a, const char* b) {
  struct stat ours {};
  struct stat theirs {};
  return stat(a, ours) && stat(b, theirs) && ours.st_dev == theirs.st_dev &&
         ours.st_ino == theirs.st_ino;
}

inline bool access(const char* path, int mode) {
  return call(SYS_faccessat, AT_FDCWD, path, mode) == 0;
}

inline bool readlink(const char* path, Path& target) {
  return target.fill([&](char* buffer, std::size_t size) {
    return call(SYS_readlinkat, AT_FDCWD, path, buffer, size);
  });
}

// Ranks race to make the same entry, so one that is there already is no failure.

inline bool mkdir(const char* path, mode_t mode) {
  return call(SYS_mkdirat, AT_FDCWD, path, mode) == 0 || errno == EEXIST;
}

inline bool symlink(const char* target, const char* path) {
  return call(SYS_symlinkat, target, AT_FDCWD, path) == 0 || errno == EEXIST;
}

inline bool rename(const char* from, const char* to) {
  return call(SYS_renameat, AT_FDCWD, from, AT_FDCWD, to) == 0;
}

inline void unlink(const char* path) { call(SYS_unlinkat, AT_FDCWD, path, 0); }

}  // namespace redscope::guard::kernel
