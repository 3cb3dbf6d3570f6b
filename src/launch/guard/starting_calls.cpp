// The C library's ways to start a program or load a library. Each program must get the guard too.

#include <alloca.h>
#include <elf.h>
#include <link.h>
#include <spawn.h>

#include <cstdarg>
#include <cstdio>
#include <cstdlib>

#include "src/launch/guard/wrapping.hpp"

namespace redscope::guard {
namespace {

constexpr std::string_view kPreload = "LD_PRELOAD=";

/// Whether the kernel starts a file without our loader: it is linked statically, is built for
/// another word size, or is a script for such a program.
bool is_unguarded(const char* program, bool may_be_script = true) {
  const int file = kernel::open(program, O_RDONLY);
  if (file < 0) return false;
  std::array<char, 256> start{};
  kernel::call(SYS_read, file, start.data(), start.size() - 1);
  ElfW(Ehdr) header;
  std::memcpy(&header, start.data(), sizeof header);
  const bool is_elf = std::memcmp(header.e_ident, ELFMAG, SELFMAG) == 0;
  bool has_loader = false;
  for (unsigned i = 0; is_elf && header.e_ident[EI_CLASS] == ELFCLASS64 && i < header.e_phnum;
       ++i) {
    ElfW(Phdr) part{};
    const auto offset = static_cast<off_t>(header.e_phoff + i * sizeof part);
    if (pread(file, &part, sizeof part, offset) > 0 && part.p_type == PT_INTERP) has_loader = true;
  }
  close(file);
  if (is_elf) return !has_loader;
  if (!may_be_script || start[0] != '#' || start[1] != '!') return false;
  char* const interpreter = &start[2] + std::strspn(&start[2], " \t");
  interpreter[std::strcspn(interpreter, " \t\n")] = '\0';
  return is_unguarded(interpreter, false);
}

/// A program without the guard would write through stand-ins. Redscope then makes copies of them
/// all, and starts the run again. The system's own tools, such as ldconfig, write none.
bool may_start_unguarded(const Run& run, std::string_view program) {
  if (is_within(program, "/sbin") || is_within(program, "/usr/sbin")) return true;
  if (!run.note(Note::unguarded, program)) return false;
  errno = EPERM;
  return !run.has_links;
}

/// Scripts and libraries see the path that they were started by, so it stays wherever it can.
const char* path_to_load(const char* given, const Target& target) {
  const bool is_nowhere = !kernel::exists(given) && !kernel::exists(target.path());
  return is_nowhere || kernel::is_same_file(given, target.path()) ? given : target.path();
}

/// Returns false if no folder of the PATH has the program.
bool search_path(std::string_view program, Path& found) {
  const char* const path = std::getenv("PATH");
  for (std::string_view rest = path == nullptr ? "/bin:/usr/bin" : path;;) {
    const std::string_view folder = first(rest, rest.find(':'));
    found.assign(folder.empty() ? "." : folder).append("/").append(program);
    struct stat status {};
    if (::stat(found.c_str(), &status) == 0 && S_ISREG(status.st_mode) &&
        ::access(found.c_str(), X_OK) == 0) {
      return true;
    }
    if (folder.size() == rest.size()) return false;
    rest = after(rest, folder.size() + 1);
  }
}

bool loads_guard(const Run& run, std::string_view preloads) {
  return preloads.find(run.library) != std::string_view::npos;
}

/// Calls `start` with the environment, and with the guard's variables put back into it, as after
/// env -i. Open MPI's and the user's own preloads stay.
int with_guard(const Run& run, char* const* environment, auto start) {
  std::size_t count = 0;
  while (environment != nullptr && environment[count] != nullptr) ++count;
  char** const entries = static_cast<char**>(alloca((count + 3) * sizeof(char*)));
  Path folder(kFolderVariable);
  folder.append("=");
  Path preloads(kPreload);
  bool has_folder = false;
  char** end = entries;
  for (std::size_t i = 0; i < count; ++i) {
    const std::string_view entry = environment[i];
    has_folder = has_folder || entry.starts_with(folder.view());
    if (entry.starts_with(kPreload)) {
      preloads.assign(entry);
    } else {
      *end++ = environment[i];
    }
  }
  if (!loads_guard(run, preloads.view()))
    preloads.append(preloads.view() == kPreload ? "" : ":").append(run.library);
  *end++ = const_cast<char*>(preloads.c_str());
  if (!has_folder) *end++ = const_cast<char*>(folder.append(run.folder).c_str());
  *end = nullptr;
  return start(entries);
}

/// `start` takes the path and the environment. Returns what it does, or -1 with errno set.
int start_through(const char* program, bool searches, char* const* environment, auto start) {
  const Run* const run = Run::current();
  if (run == nullptr) return start(program, environment);
  Path found(program);
  if (searches && std::strchr(program, '/') == nullptr && !search_path(program, found))
    return start(program, environment);  // which fails, and says why
  const Target target(AT_FDCWD, found.c_str(), {Use::Kind::read});
  if (!target.is_usable()) return -1;
  if (is_unguarded(target.path()) && !may_start_unguarded(*run, found.view())) return -1;
  return with_guard(*run, environment, [&](char* const* guarded) {
    return start(path_to_load(found.c_str(), target), guarded);
  });
}

/// For execl and its kin. `start` takes the words, and the environment that follows their null.
int start_listed(const char* word, va_list rest, bool has_environment, auto start) {
  va_list counted;
  va_copy(counted, rest);
  std::size_t count = 1;
  while (va_arg(counted, char*) != nullptr) ++count;
  va_end(counted);
  char** const words = static_cast<char**>(alloca((count + 1) * sizeof(char*)));
  words[0] = const_cast<char*>(word);
  for (std::size_t i = 1; i <= count; ++i) words[i] = va_arg(rest, char*);
  return start(words, has_environment ? va_arg(rest, char* const*) : environ);
}

/// system and popen start their shell by calls that do not pass through here.
void restore_own_environment() {
  const Run* const run = Run::current();
  if (run == nullptr) return;
  setenv(kFolderVariable, Path(run->folder).c_str(), 0);
  const char* const own = std::getenv("LD_PRELOAD");
  Path preloads(own == nullptr ? "" : own);
  if (loads_guard(*run, preloads.view())) return;
  setenv("LD_PRELOAD", preloads.append(":").append(run->library).c_str(), 1);
}

[[gnu::noinline]] bool is_library_moved(const char* path) {
  if (path == nullptr || std::strchr(path, '/') == nullptr || std::strchr(path, '$') != nullptr)
    return false;
  const Target target(AT_FDCWD, path, {Use::Kind::read});
  return target.is_usable() && path_to_load(path, target) != path;
}

[[gnu::noinline]] void* load_moved_library(const char* path, int flags,
                                           void* (*load)(const char*, int)) {
  return load(Target(AT_FDCWD, path, {Use::Kind::read}).path(), flags);
}

}  // namespace

GUARDED(int, execve, (const char* path, char* const* words, char* const* environment)) {
  return start_through(path, false, environment, [&](const char* to, char* const* guarded) {
    return NEXT(execve)(to, words, guarded);
  });
}

GUARDED(int, execvpe, (const char* path, char* const* words, char* const* environment)) {
  return start_through(path, true, environment, [&](const char* to, char* const* guarded) {
    return NEXT(execvpe)(to, words, guarded);
  });
}

GUARDED(int, execv, (const char* path, char* const* words)) {
  return guarded_execve(path, words, environ);
}

GUARDED(int, execvp, (const char* path, char* const* words)) {
  return guarded_execvpe(path, words, environ);
}

#define LISTING_CALL(name, has_environment, start)                                    \
  GUARDED(int, name, (const char* path, const char* word, ...)) {                     \
    va_list rest;                                                                     \
    va_start(rest, word);                                                             \
    const int result = start_listed(word, rest, has_environment,                      \
                                    [&](char* const* words, char* const* variables) { \
                                      return start(path, words, variables);           \
                                    });                                               \
    va_end(rest);                                                                     \
    return result;                                                                    \
  }

LISTING_CALL(execl, false, guarded_execve)
LISTING_CALL(execle, true, guarded_execve)
LISTING_CALL(execlp, false, guarded_execvpe)

#define SPAWNING_CALL(name, searches)                                                          \
  GUARDED(int, name,                                                                           \
          (pid_t * child, const char* path, const void* actions, const void* attributes,       \
           char* const* words, char* const* environment)) {                                    \
    const int error =                                                                          \
        start_through(path, searches, environment, [&](const char* to, char* const* guarded) { \
          return NEXT(name)(child, to, actions, attributes, words, guarded);                   \
        });                                                                                    \
    return error < 0 ? errno : error;                                                          \
  }

SPAWNING_CALL(posix_spawn, false)
SPAWNING_CALL(posix_spawnp, true)

GUARDED(int, system, (const char* command)) {
  restore_own_environment();
  return NEXT(system)(command);
}

GUARDED(FILE*, popen, (const char* command, const char* mode)) {
  restore_own_environment();
  return NEXT(popen)(command, mode);
}

/// dlopen searches the RUNPATH of the library that called it, so the last call must be a jump.
/// CMakeLists.txt has the compiler make it one.
GUARDED(void*, dlopen, (const char* path, int flags)) {
  const auto load = NEXT(dlopen);
  if (is_library_moved(path)) return load_moved_library(path, flags, load);
  return load(path, flags);
}

}  // namespace redscope::guard
