// The C library's ways to open a file.

#include <spawn.h>
#include <sys/random.h>

#include <cstdarg>
#include <cstdio>

#include "src/launch/guard/view.hpp"
#include "src/launch/guard/wrapping.hpp"

namespace redscope::guard {
namespace {

int open_through(int folder, const char* path, int flags, mode_t mode, auto call) {
  const Target target(folder, path, Use::of_open(flags, mode));
  if (!target.is_usable()) return -1;
  if ((flags & O_NOFOLLOW) != 0 && target.is_stand_in()) flags &= ~O_NOFOLLOW;
  return call(target.path(), flags);
}

mode_t mode_among(int flags, va_list rest) {
  const bool has_mode = (flags & O_CREAT) != 0 || (flags & O_TMPFILE) == O_TMPFILE;
  return has_mode ? va_arg(rest, mode_t) : 0;
}

Use use_of_stream(std::string_view mode) {
  mode = first(mode, mode.find(','));
  const auto has = [&](char letter) { return mode.find(letter) != std::string_view::npos; };
  int flags = has('r') && !has('+') ? O_RDONLY : O_RDWR;
  if (has('w')) flags |= O_CREAT | O_TRUNC;
  if (has('a')) flags |= O_CREAT | O_APPEND;
  if (has('x')) flags |= O_EXCL;
  return Use::of_open(flags, 0666);
}

/// Fills in the XXXXXX before a suffix until `create` finds the name free, as mkstemp does.
int create_unique(char* pattern, int suffix, auto create) {
  constexpr std::string_view kLetters =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ012345";
  constexpr std::string_view kBlank = "XXXXXX";
  const auto start = static_cast<long>(std::strlen(pattern) - kBlank.size()) - suffix;
  if (suffix < 0 || start < 0 || std::string_view(pattern + start, kBlank.size()) != kBlank) {
    errno = EINVAL;
    return -1;
  }
  for (;;) {
    std::array<unsigned char, kBlank.size()> random{};
    if (getrandom(random.data(), random.size(), 0) < 0) return -1;
    for (char* at = pattern + start; const unsigned char byte : random)
      *at++ = kLetters[byte % kLetters.size()];
    if (const int made = create(); made >= 0 || errno != EEXIST) return made;
  }
}

int open_unique(char* pattern, int suffix, int flags) {
  flags = (flags & ~O_ACCMODE) | O_RDWR | O_CREAT | O_EXCL;
  return create_unique(pattern, suffix, [&] { return ::open(pattern, flags, 0600); });
}

/// The file behind a descriptor is the run's own already.
void note_cut(int descriptor) {
  const Run* const run = Run::current();
  const int error_before = errno;
  if (Path name; run != nullptr && name_of_descriptor(*run, descriptor, name) &&
                 zone_of(*run, name.view()) != Zone::direct) {
    run->note(Note::cut, name.view());
  }
  errno = error_before;
}

}  // namespace

// Each has a twin for large files, whose name has a 64 in it. Those with underscores are what
// _FORTIFY_SOURCE calls.
#define OPENING_CALLS(large)                                                                   \
  GUARDED(int, open##large, (const char* path, int flags, ...)) {                              \
    va_list rest;                                                                              \
    va_start(rest, flags);                                                                     \
    const mode_t mode = mode_among(flags, rest);                                               \
    va_end(rest);                                                                              \
    return open_through(AT_FDCWD, path, flags, mode, [&](const char* to, int how) {            \
      return NEXT(open##large)(to, how, mode);                                                 \
    });                                                                                        \
  }                                                                                            \
  GUARDED(int, openat##large, (int folder, const char* path, int flags, ...)) {                \
    va_list rest;                                                                              \
    va_start(rest, flags);                                                                     \
    const mode_t mode = mode_among(flags, rest);                                               \
    va_end(rest);                                                                              \
    return open_through(folder, path, flags, mode, [&](const char* to, int how) {              \
      return NEXT(openat##large)(folder, to, how, mode);                                       \
    });                                                                                        \
  }                                                                                            \
  GUARDED(int, __open##large##_2, (const char* path, int flags)) {                             \
    return guarded_open##large(path, flags, 0);                                                \
  }                                                                                            \
  GUARDED(int, __openat##large##_2, (int folder, const char* path, int flags)) {               \
    return guarded_openat##large(folder, path, flags, 0);                                      \
  }                                                                                            \
  GUARDED(int, creat##large, (const char* path, mode_t mode)) {                                \
    return guarded_open##large(path, O_WRONLY | O_CREAT | O_TRUNC, mode);                      \
  }                                                                                            \
  GUARDED(FILE*, fopen##large, (const char* path, const char* mode)) {                         \
    return redirected(path, use_of_stream(mode),                                               \
                      [&](const char* to) { return NEXT(fopen##large)(to, mode); });           \
  }                                                                                            \
  GUARDED(FILE*, freopen##large, (const char* path, const char* mode, FILE* stream)) {         \
    return redirected(path == nullptr ? fileno(stream) : AT_FDCWD, path, use_of_stream(mode),  \
                      [&](const char* to) { return NEXT(freopen##large)(to, mode, stream); }); \
  }                                                                                            \
  GUARDED(int, truncate##large, (const char* path, off_t size)) {                              \
    const int file = guarded_open##large(path, O_WRONLY | O_CLOEXEC | O_NONBLOCK);             \
    if (file < 0) return -1;                                                                   \
    const int result = ::ftruncate(file, size);                                                \
    close(file);                                                                               \
    return result;                                                                             \
  }                                                                                            \
  GUARDED(int, ftruncate##large, (int file, off_t size)) {                                     \
    note_cut(file);                                                                            \
    return NEXT(ftruncate##large)(file, size);                                                 \
  }                                                                                            \
  GUARDED(int, mkstemp##large, (char* pattern)) { return open_unique(pattern, 0, 0); }         \
  GUARDED(int, mkostemp##large, (char* pattern, int flags)) {                                  \
    return open_unique(pattern, 0, flags);                                                     \
  }                                                                                            \
  GUARDED(int, mkstemps##large, (char* pattern, int suffix)) {                                 \
    return open_unique(pattern, suffix, 0);                                                    \
  }                                                                                            \
  GUARDED(int, mkostemps##large, (char* pattern, int suffix, int flags)) {                     \
    return open_unique(pattern, suffix, flags);                                                \
  }

OPENING_CALLS()
OPENING_CALLS(64)

GUARDED(char*, mkdtemp, (char* pattern)) {
  return create_unique(pattern, 0, [&] { return ::mkdir(pattern, 0700); }) == 0 ? pattern : nullptr;
}

GUARDED(int, posix_spawn_file_actions_addopen,
        (posix_spawn_file_actions_t * actions, int file, const char* path, int flags,
         mode_t mode)) {
  const Target target(AT_FDCWD, path, Use::of_open(flags, mode));
  if (!target.is_usable()) return errno;
  return NEXT(posix_spawn_file_actions_addopen)(actions, file, target.path(), flags, mode);
}

}  // namespace redscope::guard
