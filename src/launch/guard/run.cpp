#include "src/launch/guard/run.hpp"

#include <sys/mman.h>
#include <sys/uio.h>
#include <sys/utsname.h>

#include <cstdlib>

#include "src/launch/guard/kernel.hpp"

namespace redscope::guard {
namespace {

[[noreturn]] void end_for_lack_of(const char* folder) {
  Path message("redscope: this node cannot reach the run's folder ");
  message.append(folder).append("; give --run-in a folder that all nodes share\n");
  kernel::call(SYS_write, STDERR_FILENO, message.c_str(), message.size());
  _exit(2);
}

/// Before the program can change its environment, or start a thread.
[[gnu::constructor]] void load_early() { Run::current(); }

}  // namespace

const Run* Run::current() {
  static constinit Run run;
  if (run.settings_ == nullptr) {
    const char* const folder = std::getenv(kFolderVariable);
    if (folder == nullptr || *folder == '\0') return nullptr;
    run.load(folder);
  }
  return &run;
}

void Run::load(const char* path) {
  // A copy, since some programs write over their environment to change their name in ps.
  static constinit std::array<char, PATH_MAX> own_path{};
  std::strncpy(own_path.data(), path, own_path.size() - 1);
  folder = own_path.data();

  const int file = kernel::open(Path(folder).append(kSettings).c_str(), O_RDONLY);
  const long size = file < 0 ? 0 : kernel::call(SYS_lseek, file, 0, SEEK_END);
  // NOLINTNEXTLINE(performance-no-int-to-ptr): MPI libraries hook mmap, and may not be ready
  void* const bytes = reinterpret_cast<void*>(kernel::call(
      SYS_mmap, nullptr, size + 1, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0L));
  if (size <= 0 || bytes == MAP_FAILED || kernel::call(SYS_pread64, file, bytes, size, 0L) != size)
    end_for_lack_of(path);
  kernel::call(SYS_close, file);
  settings_ = static_cast<const char*>(bytes);

  const auto value_of = [&](Setting kind) {
    std::string_view value;
    has(kind, [&](std::string_view text) {
      value = text;
      return true;
    });
    return value;
  };
  home = value_of(Setting::home);
  library = value_of(Setting::library);
  has_links = !value_of(Setting::has_links).empty();
  const std::string_view digits = value_of(Setting::start);
  std::from_chars(digits.begin(), digits.end(), start);
}

bool Run::note(Note kind, std::string_view path) const {
  // A file for each process, since appending from several nodes is not atomic.
  utsname node{};
  uname(&node);
  Path name(folder);
  name.append(kNotes).append("/").append(node.nodename).append("-");
  name.append(static_cast<std::uint64_t>(getpid()));
  const int file = kernel::open(name.c_str(), O_WRONLY | O_CREAT | O_APPEND);
  if (file < 0) return false;
  char end = '\0';
  const std::array parts{iovec{&kind, 1}, iovec{const_cast<char*>(path.data()), path.size()},
                         iovec{&end, 1}};
  const bool is_written = kernel::call(SYS_writev, file, parts.data(), parts.size()) > 0;
  kernel::call(SYS_close, file);
  return is_written;
}

}  // namespace redscope::guard
