#pragma once

#include <fcntl.h>

#include <cerrno>

#include "src/launch/guard/run.hpp"

namespace redscope::guard {

/// What a call is about to do with a path.
struct Use {
  enum class Kind {
    look,     ///< at its status
    read,     ///< a file, or list a folder
    enter,    ///< a folder
    write,    ///< its bytes
    change,   ///< its mode, owner or times, or give it a second name
    create,   ///< where there is nothing yet
    remove,   ///< or rename it
    replace,  ///< by renaming another
  };

  Kind kind;
  bool follows_link = true;
  int flags = 0;       ///< of `open`, for `write`
  mode_t mode = 0666;  ///< of what is created

  static Use of_open(int flags, mode_t mode);
};

/// Where a call must go in place of the path that the program gave it.
class Target {
 public:
  /// With no `path`, a call that writes or changes is about the file behind the descriptor
  /// `folder`.
  Target(int folder, const char* path, Use use);

  /// If not, errno says why the call must fail.
  [[nodiscard]] bool is_usable() const { return is_usable_; }

  /// The program's own if that will do, and else an absolute one.
  [[nodiscard]] const char* path() const { return is_moved_ ? place_.c_str() : given_; }

  /// Then the call must follow that link even where it is told not to, so that it sees a file.
  [[nodiscard]] bool is_stand_in() const;

  /// Readies this to be renamed to `other`. If it cannot be, errno says why.
  [[nodiscard]] bool prepare_move_to(const Target& other);

  /// Whether this is a folder outside that the user has too. It cannot be renamed.
  [[nodiscard]] bool is_shared_folder() const { return is_shared_folder_; }

 private:
  bool find(const Run& run, int folder, std::string_view given, Use use);
  bool find_behind(const Run& run, int descriptor, Use use);
  bool prepare_outside(const Run& run, std::string_view name, Use use);

  const char* given_;
  Path place_;
  bool is_moved_ = false;
  bool is_own_ = false;  // its place is in one of the run's trees
  bool is_usable_ = true;
  bool is_shared_folder_ = false;
};

/// Makes a call on the target of a path, or fails as the C library would.
template <class Call>
auto redirected(int folder, const char* path, Use use, Call call) {
  const Target target(folder, path, use);
  using Result = decltype(call(path));
  if (target.is_usable()) return call(target.path());
  if constexpr (std::is_pointer_v<Result>) {
    return Result{nullptr};
  } else {
    return Result{-1};
  }
}

template <class Call>
auto redirected(const char* path, Use use, Call call) {
  return redirected(AT_FDCWD, path, use, call);
}

/// Makes a call that renames, which takes the two targets. `flags` are those of renameat2.
int renamed(int from_folder, const char* from, int to_folder, const char* to, unsigned flags,
            auto call) {
  Target source(from_folder, from, {Use::Kind::remove, false});
  if (!source.is_usable()) return -1;
  if (source.is_shared_folder()) {
    errno = EXDEV;  // as between file systems, so that mv copies it
    return -1;
  }
  Target goal(to_folder, to, {Use::Kind::replace, false});
  if (!goal.is_usable() || !source.prepare_move_to(goal)) return -1;
  if ((flags & RENAME_EXCHANGE) != 0 && !goal.prepare_move_to(source)) return -1;
  return static_cast<int>(call(source.path(), goal.path()));
}

}  // namespace redscope::guard
