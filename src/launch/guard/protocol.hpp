#pragma once

#include <linux/fs.h>
#include <sys/ioctl.h>
#include <sys/sendfile.h>

#include <string_view>

// What redscope and the guard agree on. The guard is a library in every process of a run, which
// keeps the run's writes inside the run's own folder. docs/runs.md describes it for users.
namespace redscope::guard {

/// Names the run's folder, which holds all that follows.
inline constexpr const char* kFolderVariable = "REDSCOPE_RUN_FOLDER";

/// Stands for "/". It has the copy of the user's folder, and links to what lies beside that.
inline constexpr const char* kMirror = "/root";
/// Stands for "/" too. It has what the run wrote outside the user's folder.
inline constexpr const char* kOutside = "/outside";
/// An empty file for each file outside that the run removed, named by a digest of its path.
inline constexpr const char* kRemoved = "/removed";
/// The same for each temporary file whose mode the run may have changed.
inline constexpr const char* kOncePrivate = "/once-private";
/// Copies that are being made.
inline constexpr const char* kDrafts = "/drafts";
/// A file of Notes from each process.
inline constexpr const char* kNotes = "/notes";
/// A file of Settings.
inline constexpr const char* kSettings = "/settings";

/// A setting or a note is one letter, a text, and a null.
enum class Setting : char {
  home = 'h',       ///< the user's folder
  start = 's',      ///< of the run, in nanoseconds since 1970
  direct = 'd',     ///< a file or folder that the run writes as it is
  temporary = 't',  ///< a folder for temporary files
  watched = 'w',    ///< a file whose reading is to be noted
  has_links = 'l',  ///< the mirror has stand-ins, so no program may start without the guard
  library = 'g',    ///< the guard, as LD_PRELOAD names it
};

enum class Note : char {
  opened = 'o',     ///< for writing
  appended = 'a',   ///< opened to append
  cut = 'c',        ///< truncated, removed or replaced
  read = 'r',       ///< a watched file
  input = 'i',      ///< opened for reading, in the user's folder
  created = 'n',    ///< a temporary file, in its real place
  changed = 'x',    ///< a temporary file that was there already, in its real place
  unguarded = 'u',  ///< a program that does not load the guard
  stale = 'l',      ///< a library or program that was loaded in place of the run's version
  not_copied = 'f',
};

/// A stand-in is a symbolic link to a file of the user's, which becomes a copy once it is opened
/// for writing. Its target starts with this, and then has the file's whole path.
inline constexpr std::string_view kStandIn = "/./.";

/// Copies a whole file, at no cost where the file system can share its blocks. Sets errno.
inline bool copy_bytes(int from, int to) {
  if (ioctl(to, FICLONE, from) == 0) return true;
  ssize_t sent = 1;
  while (sent > 0) sent = sendfile(to, from, nullptr, 1 << 30);
  return sent == 0;
}

}  // namespace redscope::guard
