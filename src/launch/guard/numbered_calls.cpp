// The C library's `syscall`. Allocators use it while they start, so nothing here may call dlsym,
// and it is guarded only where kernel.hpp has the instruction itself.

#ifdef __x86_64__

#include <cstdarg>
#include <optional>

#include "src/launch/guard/wrapping.hpp"

namespace redscope::guard {
namespace {

using Kind = Use::Kind;
using Words = std::array<long, 6>;

/// A path among a call's arguments. If it is `from_folder`, that descriptor comes just before it.
struct PathArgument {
  std::size_t index;
  bool from_folder;

  [[nodiscard]] int folder_in(const Words& words) const {
    return from_folder ? static_cast<int>(words[index - 1]) : AT_FDCWD;
  }
  [[nodiscard]] const char* path_in(const Words& words) const {
    return reinterpret_cast<const char*>(words[index]);  // NOLINT(performance-no-int-to-ptr)
  }
};

constexpr PathArgument kFirst{0, false};
constexpr PathArgument kSecond{1, false};
constexpr PathArgument kFirstAt{1, true};
constexpr PathArgument kSecondAt{3, true};

struct PathUse {
  PathArgument argument;
  Use use;
};

/// For the calls that take one path.
std::optional<PathUse> path_use_of(long number, const Words& words) {
  const auto mode = [&](std::size_t at) { return static_cast<mode_t>(words[at]); };
  const auto opening = [&](std::size_t at) {
    return Use::of_open(static_cast<int>(words[at]), mode(at + 1));
  };
  const auto follows = [&](std::size_t at) { return (words[at] & AT_SYMLINK_NOFOLLOW) == 0; };
  switch (number) {
      // clang-format off
    case SYS_open:       return {{kFirst, opening(1)}};
    case SYS_openat:     return {{kFirstAt, opening(2)}};
    case SYS_creat:      return {{kFirst, Use::of_open(O_WRONLY | O_CREAT | O_TRUNC, mode(1))}};
    case SYS_truncate:   return {{kFirst, Use::of_open(O_WRONLY, 0)}};
    case SYS_mkdir:
    case SYS_mknod:      return {{kFirst, {Kind::create, false, 0, mode(1)}}};
    case SYS_mkdirat:
    case SYS_mknodat:    return {{kFirstAt, {Kind::create, false, 0, mode(2)}}};
    case SYS_symlink:    return {{kSecond, {Kind::create, false}}};
    case SYS_symlinkat:  return {{{2, true}, {Kind::create, false}}};
    case SYS_unlink:
    case SYS_rmdir:      return {{kFirst, {Kind::remove, false}}};
    case SYS_unlinkat:   return {{kFirstAt, {Kind::remove, false}}};
    case SYS_chmod:
    case SYS_chown:
    case SYS_utime:
    case SYS_utimes:     return {{kFirst, {Kind::change}}};
    case SYS_lchown:     return {{kFirst, {Kind::change, false}}};
    case SYS_fchmodat:   return {{kFirstAt, {Kind::change}}};
    case SYS_fchownat:   return {{kFirstAt, {Kind::change, follows(4)}}};
    case SYS_utimensat:  return {{kFirstAt, {Kind::change, follows(3)}}};
    case SYS_stat:
    case SYS_access:     return {{kFirst, {Kind::look}}};
    case SYS_lstat:      return {{kFirst, {Kind::look, false}}};
    case SYS_faccessat:  return {{kFirstAt, {Kind::look}}};
    case SYS_newfstatat: return {{kFirstAt, {Kind::look, follows(3)}}};
    case SYS_statx:      return {{kFirstAt, {Kind::look, follows(2)}}};
    case SYS_chdir:      return {{kFirst, {Kind::enter}}};
    default:             return std::nullopt;
      // clang-format on
  }
}

// These hold paths, which would not fit on the small stacks that other calls may come from.

[[gnu::noinline]] long call_on_path(long number, Words words, PathUse path) {
  const auto [argument, use] = path;
  const Target target(argument.folder_in(words), argument.path_in(words), use);
  if (!target.is_usable()) return -1;
  words[argument.index] = kernel::word_of(target.path());
  if (!use.follows_link && target.is_stand_in()) {  // which must show as the file
    if (number == SYS_open || number == SYS_openat) words[argument.index + 1] &= ~O_NOFOLLOW;
    if (number == SYS_newfstatat) words[3] &= ~AT_SYMLINK_NOFOLLOW;
    if (number == SYS_statx) words[2] &= ~AT_SYMLINK_NOFOLLOW;
    if (number == SYS_lstat) number = SYS_stat;
  }
  return kernel::call_with(number, words);
}

[[gnu::noinline]] long rename_by(long number, Words words, PathArgument from, PathArgument to) {
  const auto flags = static_cast<unsigned>(number == SYS_renameat2 ? words[4] : 0);
  return renamed(from.folder_in(words), from.path_in(words), to.folder_in(words), to.path_in(words),
                 flags, [&](const char* source, const char* goal) {
                   words[from.index] = kernel::word_of(source);
                   words[to.index] = kernel::word_of(goal);
                   return kernel::call_with(number, words);
                 });
}

[[gnu::noinline]] long link_by(long number, Words words, PathArgument from, PathArgument to) {
  const bool follows = number == SYS_linkat && (words[4] & AT_SYMLINK_FOLLOW) != 0;
  return redirected(from.folder_in(words), from.path_in(words), {Kind::change, follows},
                    [&](const char* source) {
                      words[from.index] = kernel::word_of(source);
                      return call_on_path(number, words, {to, {Kind::create, false}});
                    });
}

}  // namespace

GUARDED(long, syscall, (long number, ...)) {
  va_list rest;
  va_start(rest, number);
  Words words{};
  for (long& word : words) word = va_arg(rest, long);
  va_end(rest);
  if (number == SYS_rename) return rename_by(number, words, kFirst, kSecond);
  if (number == SYS_renameat || number == SYS_renameat2)
    return rename_by(number, words, kFirstAt, kSecondAt);
  if (number == SYS_link) return link_by(number, words, kFirst, kSecond);
  if (number == SYS_linkat) return link_by(number, words, kFirstAt, kSecondAt);
  if (const std::optional<PathUse> path = path_use_of(number, words))
    return call_on_path(number, words, *path);
#ifdef SYS_openat2
  if (number == SYS_openat2 && Run::current() != nullptr) {
    errno = ENOSYS;  // as before Linux 5.6, so the program falls back on openat
    return -1;
  }
#endif
  return kernel::call_with(number, words);
}

}  // namespace redscope::guard

#endif
