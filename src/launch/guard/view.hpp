#pragma once

#include "src/launch/guard/run.hpp"

// The file system as a run sees it. A file's name is the path that it has for the user, free of
// links. Its place is where the run's version of it lies.
namespace redscope::guard {

enum class Zone {
  home,     ///< in the user's folder; its place is in the mirror
  outside,  ///< its place is the real one until the run changes it
  direct,   ///< the kernel's own files, redscope's, and those that the user lets through
};

Zone zone_of(const Run& run, std::string_view name);

/// Returns whether the place is another than the name. That of a removed file does not exist.
bool find_place(const Run& run, std::string_view name, Path& place);

/// The name of the folder or file behind a descriptor or AT_FDCWD. Returns false if it has none.
bool name_of_descriptor(const Run& run, int descriptor, Path& name);

/// What becomes of a link at the end of a path.
enum class LastLink {
  kept,
  followed,
  followed_to_open_file,  ///< even /proc/self/fd/3, if that file is only open for reading
};

/// Follows a path as the kernel would, but through the run's version of each link. Returns 0 or an
/// errno. Sets `is_moved` if any step had another place than its name.
int resolve(const Run& run, int folder, std::string_view path, LastLink last_link, Path& name,
            bool& is_moved);

bool is_stand_in(const char* place);

/// Where a file outside is kept once the run has changed it, and where it has a mark.
void place_outside(const Run& run, std::string_view name, Path& place);
void place_of_mark(const Run& run, const char* kind, std::string_view name, Path& place);

}  // namespace redscope::guard
