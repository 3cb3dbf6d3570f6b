// The C library's ways to look at a file or a folder. They must show the run what it wrote.

#include <dirent.h>
#include <glob.h>
#include <spawn.h>

#include "src/launch/guard/wrapping.hpp"

namespace redscope::guard {
namespace {

constexpr Use kLook{Use::Kind::look};
constexpr Use kLookAtLink{Use::Kind::look, false};
constexpr Use kRead{Use::Kind::read};
constexpr Use kEnter{Use::Kind::enter};

/// For the calls whose flags say whether to follow a link.
int look_through(int folder, const char* path, int flags, auto call) {
  const bool follows = (flags & AT_SYMLINK_NOFOLLOW) == 0;
  const Target target(folder, path, {Use::Kind::look, follows});
  if (!target.is_usable()) return -1;
  return call(target.path(),
              !follows && target.is_stand_in() ? flags & ~AT_SYMLINK_NOFOLLOW : flags);
}

/// The C library's glob opens folders by calls of its own, unless it is given others.
int glob_through(int flags, glob_t* found, auto call) {
  if ((flags & GLOB_ALTDIRFUNC) != 0) return call(flags);
  found->gl_opendir = [](const char* path) -> void* { return opendir(path); };
  found->gl_readdir = [](void* folder) { return readdir(static_cast<DIR*>(folder)); };
  found->gl_closedir = [](void* folder) { closedir(static_cast<DIR*>(folder)); };
  found->gl_stat = [](const char* path, struct stat* status) { return ::stat(path, status); };
  found->gl_lstat = [](const char* path, struct stat* status) { return ::lstat(path, status); };
  return call(flags | GLOB_ALTDIRFUNC);
}

/// A stand-in must not show as a link, so the program is left to ask lstat.
dirent* without_link_type(dirent* entry) {
  if (entry != nullptr && entry->d_type == DT_LNK && Run::current() != nullptr)
    entry->d_type = DT_UNKNOWN;
  return entry;
}

}  // namespace

// Programs that were built before glibc 2.33 call those whose names start with underscores.
#define LOOKING_CALLS(large)                                                                       \
  GUARDED(int, fstatat##large, (int at, const char* path, struct stat* status, int flags)) {       \
    return look_through(at, path, flags, [&](const char* to, int how) {                            \
      return static_cast<int>(kernel::call(SYS_newfstatat, at, to, status, how));                  \
    });                                                                                            \
  }                                                                                                \
  GUARDED(int, stat##large, (const char* path, struct stat* status)) {                             \
    return guarded_fstatat(AT_FDCWD, path, status, 0);                                             \
  }                                                                                                \
  GUARDED(int, lstat##large, (const char* path, struct stat* status)) {                            \
    return guarded_fstatat(AT_FDCWD, path, status, AT_SYMLINK_NOFOLLOW);                           \
  }                                                                                                \
  GUARDED(int, __fxstatat##large,                                                                  \
          (int, int at, const char* path, struct stat* status, int flags)) {                       \
    return guarded_fstatat(at, path, status, flags);                                               \
  }                                                                                                \
  GUARDED(int, __xstat##large, (int, const char* path, struct stat* status)) {                     \
    return guarded_stat(path, status);                                                             \
  }                                                                                                \
  GUARDED(int, __lxstat##large, (int, const char* path, struct stat* status)) {                    \
    return guarded_lstat(path, status);                                                            \
  }                                                                                                \
  PATH_CALL(int, statfs##large, (const char* path, void* status), AT_FDCWD, kEnter, (to, status))  \
  PATH_CALL(int, statvfs##large, (const char* path, void* status), AT_FDCWD, kEnter, (to, status)) \
  PATH_CALL(int, scandir##large, (const char* path, void* names, void* filter, void* order),       \
            AT_FDCWD, kRead, (to, names, filter, order))                                           \
  GUARDED(dirent*, readdir##large, (DIR * folder)) {                                               \
    return without_link_type(NEXT(readdir##large)(folder));                                        \
  }                                                                                                \
  GUARDED(int, glob##large, (const char* pattern, int flags, void* on_error, glob_t* found)) {     \
    return glob_through(                                                                           \
        flags, found, [&](int how) { return NEXT(glob##large)(pattern, how, on_error, found); });  \
  }

LOOKING_CALLS()
LOOKING_CALLS(64)

// clang-format off
PATH_CALL(int, access, (const char* path, int mode), AT_FDCWD, kLook, (to, mode))
PATH_CALL(int, eaccess, (const char* path, int mode), AT_FDCWD, kLook, (to, mode))
PATH_CALL(int, euidaccess, (const char* path, int mode), AT_FDCWD, kLook, (to, mode))
PATH_CALL(DIR*, opendir, (const char* path), AT_FDCWD, kRead, (to))
PATH_CALL(int, chdir, (const char* path), AT_FDCWD, kEnter, (to))
PATH_CALL(char*, realpath, (const char* path, char* result), AT_FDCWD, kEnter, (to, result))
PATH_CALL(char*, __realpath_chk, (const char* path, char* result, size_t size), AT_FDCWD, kEnter,
          (to, result, size))
PATH_CALL(char*, canonicalize_file_name, (const char* path), AT_FDCWD, kEnter, (to))
PATH_CALL(ssize_t, getxattr, (const char* path, const char* key, void* value, size_t size),
          AT_FDCWD, kLook, (to, key, value, size))
PATH_CALL(ssize_t, lgetxattr, (const char* path, const char* key, void* value, size_t size),
          AT_FDCWD, kLookAtLink, (to, key, value, size))
PATH_CALL(ssize_t, listxattr, (const char* path, char* keys, size_t size), AT_FDCWD, kLook,
          (to, keys, size))
PATH_CALL(ssize_t, llistxattr, (const char* path, char* keys, size_t size), AT_FDCWD, kLookAtLink,
          (to, keys, size))
// clang-format on

GUARDED(int, statx, (int at, const char* path, int flags, unsigned mask, void* status)) {
  return look_through(at, path, flags, [&](const char* to, int how) {
    return NEXT(statx)(at, to, how, mask, status);
  });
}

GUARDED(int, faccessat, (int at, const char* path, int mode, int flags)) {
  return look_through(at, path, flags,
                      [&](const char* to, int how) { return NEXT(faccessat)(at, to, mode, how); });
}

GUARDED(ssize_t, readlinkat, (int at, const char* path, char* text, size_t size)) {
  const Target target(at, path, kLookAtLink);
  if (!target.is_usable()) return -1;
  if (!target.is_stand_in()) return kernel::call(SYS_readlinkat, at, target.path(), text, size);
  errno = EINVAL;  // it is no link to the program
  return -1;
}

GUARDED(ssize_t, readlink, (const char* path, char* text, size_t size)) {
  return guarded_readlinkat(AT_FDCWD, path, text, size);
}

GUARDED(int, posix_spawn_file_actions_addchdir_np,
        (posix_spawn_file_actions_t * actions, const char* path)) {
  const Target target(AT_FDCWD, path, kEnter);
  return target.is_usable() ? NEXT(posix_spawn_file_actions_addchdir_np)(actions, target.path())
                            : errno;
}

}  // namespace redscope::guard
