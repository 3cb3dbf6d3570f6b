// The loader opens libraries by calls of its own, so through a path such as an RPATH it finds the
// user's file even after the run has rebuilt it. Redscope is told, and stops.

#include <link.h>
#include <sys/auxv.h>

#include "src/launch/guard/view.hpp"
#include "src/launch/guard/wrapping.hpp"

namespace redscope::guard {
namespace {

bool have_same_bytes(const char* a, const char* b) {
  const std::array files{kernel::open(a, O_RDONLY), kernel::open(b, O_RDONLY)};
  std::array<char, 4096> ours{};
  std::array<char, 4096> theirs{};
  long size = 0;
  bool is_same = true;
  do {
    size = kernel::call(SYS_read, files[0], ours.data(), ours.size());
    is_same = size >= 0 && kernel::call(SYS_read, files[1], theirs.data(), theirs.size()) == size &&
              ours == theirs;
  } while (is_same && size > 0);
  for (const int file : files) kernel::call(SYS_close, file);
  return is_same;
}

/// A copy that the run has not written keeps the time of its original.
bool is_other_version(const char* loaded, const char* place) {
  struct stat real {};
  struct stat own {};
  if (!kernel::stat(loaded, real)) return false;
  if (!kernel::stat(place, own) || own.st_size != real.st_size) return true;
  const bool has_same_time =
      own.st_mtim.tv_sec == real.st_mtim.tv_sec && own.st_mtim.tv_nsec == real.st_mtim.tv_nsec;
  return !has_same_time && !have_same_bytes(loaded, place);
}

void note_if_stale(const Run& run, const char* loaded) {
  Path name;
  bool is_moved = false;
  const int error = resolve(run, AT_FDCWD, loaded, LastLink::followed, name, is_moved);
  if (!is_moved) return;
  Path place;
  find_place(run, name.view(), place);
  if (is_other_version(loaded, place.c_str()))
    run.note(Note::stale, error == 0 ? name.view() : loaded);
}

/// Looks at each library once. The loader lists the newest last.
void check_new_libraries(const Run& run) {
  static constinit std::atomic<std::uint64_t> loads_checked = 0;
  struct Walk {
    const Run& run;
    std::uint64_t left = 0;  // in the list
    std::uint64_t loads = 0;
    std::uint64_t new_ones = 0;
  } walk{run};
  dl_iterate_phdr(
      [](dl_phdr_info* library, std::size_t, void* data) {
        Walk& walk = *static_cast<Walk*>(data);
        ++walk.left;
        walk.loads = library->dlpi_adds;
        return 0;
      },
      &walk);
  walk.new_ones = walk.loads - loads_checked.exchange(walk.loads);
  dl_iterate_phdr(
      [](dl_phdr_info* library, std::size_t, void* data) {
        Walk& walk = *static_cast<Walk*>(data);
        if (walk.left > walk.new_ones) {
          --walk.left;
        } else if (std::strchr(library->dlpi_name, '/') != nullptr) {
          note_if_stale(walk.run, library->dlpi_name);
        }
        return 0;
      },
      &walk);
}

/// dlopen must end in a jump, so what it loads is seen when that is closed or the program ends.
[[gnu::destructor]] void check_libraries() {
  const int error_before = errno;
  if (const Run* const run = Run::current()) check_new_libraries(*run);
  errno = error_before;
}

/// The kernel finds a script's interpreter as the loader finds a library.
[[gnu::constructor]] void check_at_start() {
  const Run* const run = Run::current();
  const int error_before = errno;
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  const auto* const started = reinterpret_cast<const char*>(getauxval(AT_EXECFN));
  if (Path program; run != nullptr && !kernel::is_same_file(started, "/proc/self/exe") &&
                    kernel::readlink("/proc/self/exe", program))
    note_if_stale(*run, program.c_str());
  errno = error_before;
  check_libraries();
}

}  // namespace

GUARDED(int, dlclose, (void* library)) {
  check_libraries();
  return NEXT(dlclose)(library);
}

}  // namespace redscope::guard
