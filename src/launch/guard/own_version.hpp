#pragma once

#include "src/launch/guard/run.hpp"

// Gives the run its own version of a file, before a call changes it. Each sets errno if it fails.
namespace redscope::guard {

/// Makes room among the run's own files for a name outside the user's folder, and returns its
/// `place`. If the user has a file of that name, a stand-in for it is put there.
bool adopt(const Run& run, std::string_view name, Path& place);

/// Adopts all that the user has in a folder outside, so that listing its place shows everything.
void adopt_entries(const Run& run, std::string_view name);

/// The kind is kRemoved, which hides the user's file of this name from the run, or kOncePrivate.
bool set_mark(const Run& run, const char* kind, std::string_view name);

/// Puts a copy in the place of a stand-in, or an empty file if the bytes are not needed.
bool replace_stand_in(const Run& run, const Path& place, bool needs_bytes);

/// Puts copies in the places of the stand-ins at and below `place`, which it leaves as it was.
bool replace_all_stand_ins(const Run& run, Path& place);

}  // namespace redscope::guard
