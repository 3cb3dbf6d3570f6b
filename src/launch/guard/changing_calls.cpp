// The C library's ways to create, remove and rename, and to change what is known of a file.

#include <sys/time.h>
#include <utime.h>

#include "src/launch/guard/wrapping.hpp"

namespace redscope::guard {
namespace {

constexpr Use kChange{Use::Kind::change};
constexpr Use kChangeLink{Use::Kind::change, false};
constexpr Use kRemove{Use::Kind::remove, false};

Use creating(mode_t mode) { return {Use::Kind::create, false, 0, mode}; }

Use changing(int flags) { return (flags & AT_SYMLINK_NOFOLLOW) != 0 ? kChangeLink : kChange; }

/// For a call on a descriptor. `by_path` makes it on the run's version, if that is another file.
int change_behind(int file, auto by_descriptor, auto by_path) {
  return redirected(file, nullptr, kChange,
                    [&](const char* to) { return to == nullptr ? by_descriptor() : by_path(to); });
}

}  // namespace

// clang-format off
PATH_CALL(int, mkdir, (const char* path, mode_t mode), AT_FDCWD, creating(mode), (to, mode))
PATH_CALL(int, mkdirat, (int at, const char* path, mode_t mode), at, creating(mode), (at, to, mode))
PATH_CALL(int, mkfifo, (const char* path, mode_t mode), AT_FDCWD, creating(mode), (to, mode))
PATH_CALL(int, mkfifoat, (int at, const char* path, mode_t mode), at, creating(mode), (at, to, mode))
PATH_CALL(int, mknod, (const char* path, mode_t mode, dev_t device), AT_FDCWD, creating(mode),
          (to, mode, device))
PATH_CALL(int, mknodat, (int at, const char* path, mode_t mode, dev_t device), at, creating(mode),
          (at, to, mode, device))
PATH_CALL(int, symlink, (const char* text, const char* path), AT_FDCWD, creating(0777), (text, to))
PATH_CALL(int, symlinkat, (const char* text, int at, const char* path), at, creating(0777),
          (text, at, to))

PATH_CALL(int, unlink, (const char* path), AT_FDCWD, kRemove, (to))
PATH_CALL(int, unlinkat, (int at, const char* path, int flags), at, kRemove, (at, to, flags))
PATH_CALL(int, remove, (const char* path), AT_FDCWD, kRemove, (to))
PATH_CALL(int, rmdir, (const char* path), AT_FDCWD, kRemove, (to))

PATH_CALL(int, chmod, (const char* path, mode_t mode), AT_FDCWD, kChange, (to, mode))
PATH_CALL(int, lchmod, (const char* path, mode_t mode), AT_FDCWD, kChangeLink, (to, mode))
PATH_CALL(int, fchmodat, (int at, const char* path, mode_t mode, int flags), at, changing(flags),
          (at, to, mode, flags))
PATH_CALL(int, chown, (const char* path, uid_t user, gid_t group), AT_FDCWD, kChange, (to, user, group))
PATH_CALL(int, lchown, (const char* path, uid_t user, gid_t group), AT_FDCWD, kChangeLink,
          (to, user, group))
PATH_CALL(int, fchownat, (int at, const char* path, uid_t user, gid_t group, int flags), at,
          changing(flags), (at, to, user, group, flags))
PATH_CALL(int, utime, (const char* path, const utimbuf* times), AT_FDCWD, kChange, (to, times))
PATH_CALL(int, utimes, (const char* path, const timeval* times), AT_FDCWD, kChange, (to, times))
PATH_CALL(int, lutimes, (const char* path, const timeval* times), AT_FDCWD, kChangeLink, (to, times))
PATH_CALL(int, futimesat, (int at, const char* path, const timeval* times), at, kChange, (at, to, times))
PATH_CALL(int, utimensat, (int at, const char* path, const timespec* times, int flags), at,
          changing(flags), (at, to, times, flags))
PATH_CALL(int, setxattr, (const char* path, const char* key, const void* value, size_t size, int flags),
          AT_FDCWD, kChange, (to, key, value, size, flags))
PATH_CALL(int, lsetxattr, (const char* path, const char* key, const void* value, size_t size, int flags),
          AT_FDCWD, kChangeLink, (to, key, value, size, flags))
PATH_CALL(int, removexattr, (const char* path, const char* key), AT_FDCWD, kChange, (to, key))
PATH_CALL(int, lremovexattr, (const char* path, const char* key), AT_FDCWD, kChangeLink, (to, key))
// clang-format on

GUARDED(int, fchmod, (int file, mode_t mode)) {
  return change_behind(
      file, [&] { return NEXT(fchmod)(file, mode); },
      [&](const char* to) { return NEXT(chmod)(to, mode); });
}

GUARDED(int, fchown, (int file, uid_t user, gid_t group)) {
  return change_behind(
      file, [&] { return NEXT(fchown)(file, user, group); },
      [&](const char* to) { return NEXT(chown)(to, user, group); });
}

GUARDED(int, futimens, (int file, const timespec* times)) {
  return change_behind(
      file, [&] { return NEXT(futimens)(file, times); },
      [&](const char* to) { return NEXT(utimensat)(AT_FDCWD, to, times, 0); });
}

GUARDED(int, futimes, (int file, const timeval* times)) {
  return change_behind(
      file, [&] { return NEXT(futimes)(file, times); },
      [&](const char* to) { return NEXT(utimes)(to, times); });
}

GUARDED(int, fsetxattr, (int file, const char* key, const void* value, size_t size, int flags)) {
  return change_behind(
      file, [&] { return NEXT(fsetxattr)(file, key, value, size, flags); },
      [&](const char* to) { return NEXT(setxattr)(to, key, value, size, flags); });
}

GUARDED(int, fremovexattr, (int file, const char* key)) {
  return change_behind(
      file, [&] { return NEXT(fremovexattr)(file, key); },
      [&](const char* to) { return NEXT(removexattr)(to, key); });
}

GUARDED(int, linkat, (int from_at, const char* from, int at, const char* path, int flags)) {
  const Use use = (flags & AT_SYMLINK_FOLLOW) != 0 ? kChange : kChangeLink;
  return redirected(from_at, from, use, [&](const char* source) {
    return redirected(at, path, creating(0666),
                      [&](const char* to) { return NEXT(linkat)(from_at, source, at, to, flags); });
  });
}

GUARDED(int, link, (const char* from, const char* path)) {
  return guarded_linkat(AT_FDCWD, from, AT_FDCWD, path, 0);
}

GUARDED(int, renameat, (int from_at, const char* from, int at, const char* path)) {
  return renamed(from_at, from, at, path, 0, [&](const char* source, const char* to) {
    return NEXT(renameat)(from_at, source, at, to);
  });
}

GUARDED(int, renameat2, (int from_at, const char* from, int at, const char* path, unsigned flags)) {
  return renamed(from_at, from, at, path, flags, [&](const char* source, const char* to) {
    return NEXT(renameat2)(from_at, source, at, to, flags);
  });
}

GUARDED(int, rename, (const char* from, const char* path)) {
  return guarded_renameat(AT_FDCWD, from, AT_FDCWD, path);
}

}  // namespace redscope::guard
