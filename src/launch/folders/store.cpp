#include "src/launch/folders/store.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstring>
#include <fstream>
#include <set>

#include "src/launch/guard/path.hpp"
#include "support/child_process.hpp"
#include "support/user_error.hpp"

namespace redscope {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void clean_up_after(int socket, const fs::path& folder) {
  setsid();  // so that a signal to redscope's process group spares it
  const Descriptor nowhere("/dev/null", O_RDWR);
  for (const int stream : {0, 1, 2}) dup2(nowhere.number, stream);
  std::set<pid_t> groups;
  for (pid_t message = 0; recv(socket, &message, sizeof message, MSG_WAITALL) > 0;) {
    if (message > 0) groups.insert(message);
    if (message < 0) groups.erase(-message);
  }
  for (const pid_t group : groups) end_process_group(group);
  std::error_code ignored;
  fs::remove_all(folder, ignored);
  _exit(0);
}

}  // namespace

fs::path place_for_runs(const fs::path& home, const std::string& wanted) {
  std::vector<fs::path> choices{wanted};
  if (wanted.empty()) {
    choices = {home.parent_path()};
    if (const char* const own = std::getenv("HOME")) choices.push_back(fs::path(own) / ".cache");
    if (const char* const temporary = std::getenv("TMPDIR")) choices.emplace_back(temporary);
    choices.insert(choices.end(), {"/tmp", "/var/tmp"});
  }
  for (const fs::path& choice : choices) {
    std::error_code error;
    fs::path place = fs::canonical(choice, error);
    if (!error && fs::is_directory(place) && access(place.c_str(), W_OK | X_OK) == 0 &&
        !guard::is_within(place.native(), home.native())) {
      return place;
    }
  }
  throw UserError(fmt::format(
      "the runs cannot go in {}; give --run-in a folder outside this one that you can write to",
      choices[0].string()));
}

RunStore::RunStore(const fs::path& parent) : folder_{parent} {
  std::ofstream(path() / ".gitignore") << "*\n";  // it may lie in the user's repository
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0 ||
      (cleaner_ = fork()) < 0) {
    throw UserError(fmt::format("cannot start a process: {}", std::strerror(errno)));
  }
  if (cleaner_ == 0) {
    close(ends[0]);
    clean_up_after(ends[1], path());
  }
  close(ends[1]);
  socket_ = ends[0];
}

RunStore::~RunStore() {
  close(socket_);
  waitpid(cleaner_, nullptr, 0);
}

void RunStore::tell_cleaner(pid_t message) const {
  send(socket_, &message, sizeof message, MSG_NOSIGNAL);
}

void RunStore::require_room() const {
  // A write, since a quota does not show in the free space.
  const fs::path probe = path() / "room";
  const Descriptor file(probe, O_WRONLY | O_CREAT | O_TRUNC);
  const std::string block(1 << 16, ' ');
  const bool has_room = write(file.number, block.data(), block.size()) == std::ssize(block);
  fs::remove(probe);
  if (has_room) return;
  throw UserError(
      fmt::format("there is no room left for the runs in {}; give --run-in another folder",
                  path().parent_path().string()));
}

}  // namespace redscope
